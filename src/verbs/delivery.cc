#include "verbs/delivery.h"

#include <map>
#include <utility>

#include "formats/file_format.h"
#include "formats/sha256.h"
#include "output/public_page/public_page.h"
#include "output/tables/table_file.h"
#include "steps/receipt/recipe.h"
#include "steps/receipt/summary.h"
#include "verbs/linked_files.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

std::string OutputName(const fs::path& path) {
  return path == "-" ? "standard output" : path.string();
}

/// What a recipient knows an output by: its name, without the publisher's folders.
std::string PublicName(const std::optional<fs::path>& path) {
  if (!path || IsStream(*path)) return "";
  return (path->has_filename() ? *path : path->parent_path()).filename().string();
}

/// What a ledger calls a key. It tells nothing of the key.
std::string LedgerNameOf(const StoredKey* stored) {
  return stored != nullptr ? ToHex(stored->key.Derive("ledger").bytes()).substr(0, 16) : "";
}

std::vector<std::string> NamesWith(const Schema& schema, Role role) {
  std::vector<std::string> names;
  for (const Column& column : schema.columns) {
    if (column.role == role) names.push_back(column.name);
  }
  return names;
}

}  // namespace

OutputSet& Delivery::outputs() {
  return outputs_ ? *outputs_ : outputs_.emplace(job_.input_files(), job_.On("force"));
}

StagedFile* Delivery::Stage(std::string_view name, bool secret) {
  const auto path = name == "receipt" ? receipt_path() : job_.Path(name);
  return path ? &outputs().Stage(*path, secret) : nullptr;
}

void Delivery::Store(std::string_view kind, const std::function<std::string()>& make) {
  file_kind = kind;
  StagedFile* staged = Stage("output");
  file = make();
  if (staged != nullptr) staged->Write(file);
}

TableSink Delivery::Hold(Frame& frame) const {
  if (job_.Path("data") || job_.Path("table")) return FrameSink(frame);
  return WithCodes(FrameSink(frame), frame.codebook, job_.monitor());
}

TableSink Delivery::Sink() {
  const WriteOptions options = job_.writing();
  outputs().KeepChecksums();
  const auto path = job_.Path("output");
  return Counting(
      "", path ? FileSink(*path, options, outputs(), job_.monitor()) : Hold(table.emplace()));
}

LinkedSink Delivery::Sinks() {
  const WriteOptions options = job_.writing();
  outputs().KeepChecksums();
  LinkedSink sinks = [this](const DatabaseTable& one) { return Hold(tables[one.name]); };
  if (const auto path = job_.Path("output")) {
    const fs::path input = job_.Path("data").value_or("");
    sinks = LinkedFileSink(*path, input, options, outputs(), job_.monitor());
  }
  return [this, sinks](const DatabaseTable& one) { return Counting(one.name + ".", sinks(one)); };
}

TableSink Delivery::Counting(std::string prefix, TableSink sink) {
  return job_.Has("html") ? counts_.Watching(std::move(prefix), std::move(sink)) : std::move(sink);
}

void Delivery::ChooseLanguage(std::string_view tag) {
  if (job_.Has("html")) {
    language_.emplace(tag, Language::Use::kPage, job_.Path("sentences"), job_.monitor());
  } else if (job_.Has("sentences")) {
    FailUsage("{} has no effect without {}.", Option("sentences"), Option("html"));
  }
}

PublishedFiles Delivery::published_files() const {
  const auto output = job_.Path("output");
  PublishedFiles files{PublicName(output), PublicName(receipt_path()), parts_};
  if (!parts_.empty() && receipt_path().value_or("").parent_path() / "" == *output / "")
    files.receipt = files.table + "/" + files.receipt;
  return files;
}

std::optional<fs::path> Delivery::receipt_path() const {
  const auto output = job_.Path("output");
  return job_.Has("receipt") || !output ? job_.Path("receipt") : ReceiptBeside(*output);
}

std::string Delivery::output_name() const {
  return OutputName(job_.Path("output").value_or("memory"));
}

void Delivery::Admit(double least, double most) {
  const auto path = job_.Path("ledger");
  if (!path && job_.Has("cap")) FailUsage("{} needs {}.", Option("cap"), Option("ledger"));
  if (!path) return;
  if (!ledger_) ledger_.emplace(*path, job_.Number("cap"), job_.monitor());
  ledger_->Admit(least, most, LedgerNameOf(job_.key()));
}

void Delivery::Charge(const Plan& plan, std::string noise) {
  if (!ledger_) return;
  ledger_->Add({.title = plan.schema.title,
                .output = job_.Has("output") ? output_name() : "",
                .sha256 = Checksum(),
                .trust = std::string(Name(plan.budget.trust)),
                .unit = plan.unit(),
                .epsilon = plan.epsilon,
                .delta = plan.budget.delta.value_or(0),
                .key = LedgerNameOf(job_.key()),
                .noise = std::move(noise),
                .by_id = job_.Has("id"),
                .protected_columns = NamesWith(plan.schema, Role::kProtect),
                .kept_columns = NamesWith(plan.schema, Role::kKeep)});
  summary += ledger_->Summary();
}

void Delivery::Finish(Released& released, StagedFile* receipt_file, StagedFile* page) {
  Json& json = receipt.emplace(std::move(released.receipt));
  if (job_.Has("output")) json["sha256"] = Checksum();
  AddWriting(job_.writing(), json.at("recipe"));
  summary = Summarize(json);
  if (ledger_) {
    Charge(*released.tally.plan, released.noise);
    json["ledger"] = ledger_->Totals();
  }
  // The long parts go last, for whoever reads the file.
  for (const char* part : {"columns", "pairs", "recipe"}) {
    Json moved = std::move(json.at(part));
    json.erase(part);
    json[part] = std::move(moved);
  }
  if (receipt_file != nullptr) {
    receipt_file->Write(FormatJson(json));
    closing =
        fmt::format("Wrote {} and its receipt, {}.\n", output_name(), OutputName(*receipt_path()));
  }
  if (page != nullptr) {
    page->Write(PublicPage(json, released.tally, counts_, published_files(), language_.value()));
    closing += fmt::format("Publish it with its page, {}.\n", OutputName(*job_.Path("html")));
  }
}

void Delivery::Commit() {
  bool charged = false;
  try {
    outputs().Commit([&] {
      if (figures) job_.context().show_figures(*this);
      if (ledger_) ledger_->Write();
      charged = ledger_.has_value();
    });
  } catch (...) {
    if (charged && !outputs().sent()) ledger_->Retract();
    throw;
  }
}

std::string Delivery::Checksum() {
  const auto output = job_.Path("output");
  if (!output || !checksum_.empty()) return checksum_;
  std::map<fs::path, std::string> staged = outputs().Checksums();
  if (staged.contains(*output)) return checksum_ = staged[*output];
  for (const auto& other :
       {receipt_path(), job_.Path("tally"), job_.Path("html"), job_.Path("schema-out")})
    staged.erase(other.value_or(""));
  std::map<std::string, std::string> listing;
  for (const auto& [path, checksum] : staged) listing[path.filename()] = checksum;
  for (const auto& part : listing) parts_.push_back(part.first);
  return checksum_ = Sha256::OfListing(listing);
}

}  // namespace twofold
