// A replicate is the release of a release: the same mechanism, run on the published table. That is
// post-processing, so it spends nothing, and it errs against the release as the release errs
// against the original.

#include <algorithm>
#include <tuple>

#include "base/message.h"
#include "base/text.h"
#include "formats/compression.h"
#include "formats/file_format.h"
#include "output/tables/table_file.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/interval.h"
#include "steps/receipt/recipe.h"
#include "verbs/as_original.h"
#include "verbs/delivery.h"
#include "verbs/linked_files.h"
#include "verbs/published_table.h"
#include "verbs/release_linked.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCopies = 999;

/// Shows which replicate is being made. What a release would warn of is in the receipt already.
class CopyProgress : public Monitor {
 public:
  CopyProgress(Monitor& monitor, size_t count) : monitor_(monitor), count_(count) {}
  void Progress(std::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) override {
    monitor_.Progress("Replicating", made, count_);
  }
  size_t made = 0;

 private:
  Monitor& monitor_;
  size_t count_;
};

/// "01.csv", "02.csv" and so on for "public.csv"; "01" and "02" for a folder.
std::vector<std::string> CopyNames(const fs::path& table, size_t count) {
  std::string ending = table.extension().string();
  if (CompressionOf(table) != Compression::kNone)
    ending.insert(0, table.stem().extension().string());
  if (ending.empty()) ending = ".csv";
  if (fs::is_directory(table)) ending.clear();
  std::vector<std::string> names(count);
  for (size_t i = 0; i < count; ++i)
    names[i] = fmt::format("{:0{}}{}", i + 1, count < 100 ? 2 : 3, ending);
  return names;
}

/// Replicates of two releases in one folder would give wrong intervals without a word.
void RefuseStaleCopies(const fs::path& folder, const std::vector<std::string>& names) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename().string();
    const std::string number = name.substr(0, name.find('.'));
    if (number.size() < 2 || number.size() > 3 || !std::ranges::all_of(number, IsDigit)) continue;
    if (!entry.is_directory() && std::ranges::count(names, name) > 0) continue;
    FailUsage(
        "{} looks like an earlier replicate, which this run would not replace.\nRemove the "
        "earlier ones, or choose another folder.",
        entry.path().string());
  }
}

/// The published table or tables, with what makes one replicate of them.
class Replicator {
 public:
  Replicator(const Job& job, Recipe recipe, Monitor& monitor)
      : recipe_(std::move(recipe)), threads_(job.threads()), monitor_(monitor) {
    // Replicates on the disk have the table's format, and so can hold its codes for missing.
    const fs::path like = job.Has("output") ? job.Path("table").value_or("") : "";
    if (!recipe_.linked) {
      table_ = AsOriginal(job.Table("table", "the table", {}, like), recipe_);
      return;
    }
    tables_ = job.LinkedTables("table", "the frames", {}, like);
    for (auto& [name, table] : tables_.tables) table = AsOriginal(table, recipe_);
  }

  /// Returns the replicate's receipt, as the next does.
  [[nodiscard]] Json Write(const fs::path& path, const fs::path& published) const {
    OutputSet outputs({}, /*force=*/false);
    const WriteOptions& writing = recipe_.writing;
    Json receipt = recipe_.linked
                       ? Make(LinkedFileSink(path, published, writing, outputs, monitor_))
                       : Make(FileSink(path, writing, outputs, monitor_));
    outputs.Commit();
    return receipt;
  }

  [[nodiscard]] Json Hold(const Delivery& delivery, Result& copy) const {
    if (!recipe_.linked) return Make(delivery.Hold(copy.table.emplace()));
    return Make([&](const DatabaseTable& table) { return delivery.Hold(copy.tables[table.name]); });
  }

 private:
  [[nodiscard]] Json Make(const LinkedSink& sink) const {
    const LinkedOptions options{
        .budget = recipe_.budget, .schema = recipe_.linked, .threads = threads_};
    return ReleaseLinked(tables_, sink, options, monitor_).receipt;
  }

  [[nodiscard]] Json Make(const TableSink& sink) const {
    const TableOptions options{.budget = recipe_.budget,
                               .schema = recipe_.schema,
                               .plan = recipe_.plan,
                               .shuffle = recipe_.shuffled,
                               .published = true,
                               .threads = threads_};
    return (recipe_.schema && recipe_.schema->unit ? ReleaseUnits(table_, sink, options, monitor_)
                                                   : ReleaseTable(table_, sink, options, monitor_))
        .receipt;
  }

  Recipe recipe_;
  size_t threads_;
  Monitor& monitor_;
  TableSource table_;
  LinkedInput tables_;
};

void CheckFirstCopy(const Json& copy, const Json& receipt, const std::string& source,
                    Monitor& monitor) {
  if (copy.at("plan") != receipt.at("plan")) {
    Warn(
        monitor,
        "{} gives another plan than the one that it names, so the intervals may be wrong.\nUse the "
        "receipt as it was published, and the version of twofold that wrote it.",
        source);
  }
}

void WarnOfUnmeasured(const Json& pairs, Monitor& monitor) {
  const GradeCounts counts(pairs);
  if (counts.not_measured == 0) return;
  Warn(monitor,
       "{} of {} of columns {} not measured: {}.\nThe release could not have shown a relation "
       "there, so an interval may miss it, and one that holds zero does not mean that there is "
       "none.",
       counts.not_measured, Counted(counts.total(), "pair"),
       counts.not_measured == 1 ? "is" : "are", NamePairs(pairs, kNotMeasured));
}

}  // namespace

void ReplicateVerb(const Job& job, Delivery& result) {
  const size_t count = job.Count("count").value_or(kDefaultReplicates);
  if (count < 1 || count > kMostCopies)
    FailUsage("{} must be from 1 to {}.", Option("count"), kMostCopies);
  const std::optional<fs::path> table = job.Path("table");
  if (table && IsStream(*table))
    FailUsage("the table must be a file, since it is read many times.");
  if (table && !fs::exists(*table)) FailInput("{} does not exist.", table->string());
  const auto stored = job.ReceiptOf("table");
  if (!stored) {
    FailUsage("the table's receipt is {}.\nGive it with {}.", table ? "not beside it" : "needed",
              Option("receipt"));
  }
  const Json& receipt = stored->first;
  const std::string& source = stored->second;
  Recipe recipe = RecipeOf(receipt, source);
  if (Preset::Of(recipe.budget.method).restore == Preset::Restore::kReport) {
    FailInput(In(source),
              "method uniform publishes the reports as they are, and replicates cannot tell its "
              "error.\nCorrect your tables with the matrices in the receipt.");
  }
  ReadStored(receipt, "receipt", source, [&] {
    std::ignore = WholeNumber(receipt.at("rows"), INT64_MAX);
    std::ignore = receipt.at("plan").get<std::string>();
    RequirePublished(job, receipt, source, recipe);
    WarnOfUnmeasured(receipt.at("pairs"), job.monitor());
  });

  const std::optional<fs::path> output = job.Path("output");
  const std::vector<std::string> names =
      CopyNames(table.value_or(recipe.linked ? "." : "table.csv"), count);
  const fs::path folder = output ? result.outputs().StageFolder(*output) : fs::path();
  if (output) RefuseStaleCopies(*output, names);
  CopyProgress progress(job.monitor(), count);
  const Replicator replicator(job, std::move(recipe), progress);
  result.copies.resize(output ? 0 : count);
  for (size_t& i = progress.made; i < count; ++i) {
    const Json copy = output ? replicator.Write(folder / names[i], table.value_or(""))
                             : replicator.Hold(result, result.copies[i]);
    if (i == 0) CheckFirstCopy(copy, receipt, source, job.monitor());
  }
  result.receipt = receipt;
  result.closing = fmt::format(
      "Wrote {} to {}. This spent nothing.\nCompute your statistic q on the table, and q_i on each "
      "replicate. Its 95% interval is\nq ± t·√(mean of d² + 3·(mean of d)²), with d = q_i − q and "
      "Student's t for {}.\n",
      Counted(count, "replicate"), result.output_name(),
      Counted(count, "degree of freedom", "degrees of freedom"));
}

}  // namespace twofold
