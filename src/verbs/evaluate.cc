#include "inspect/evaluate/evaluate.h"

#include "base/text.h"
#include "formats/file_format.h"
#include "inspect/evaluate/evaluate_linked.h"
#include "schema/unit.h"
#include "steps/receipt/recipe.h"
#include "steps/receipt/released_tables.h"
#include "verbs/delivery.h"
#include "verbs/linked_files.h"
#include "verbs/schema_of_release.h"

namespace twofold {
namespace {

/// What the release's receipt tells of it.
struct Provenance {
  /// What was spent, as a sentence.
  std::string budget;
  ReadOptions reading;
  std::optional<bool> shuffled;
  /// Set only if it describes this release.
  std::optional<Json> receipt;
  std::optional<Recipe> recipe;
};

Json Compare(const Job& job, const Provenance& provenance) {
  const ReadOptions& of_release = provenance.reading;
  EvaluateOptions options{.roles = job.roles(),
                          .quasi = job.Names("quasi"),
                          .sensitive = job.Text("sensitive"),
                          .threads = job.Count("threads"),
                          .shuffled = provenance.shuffled,
                          .receipt = provenance.receipt ? &*provenance.receipt : nullptr};
  const Recipe recipe = provenance.recipe.value_or(Recipe());
  if (job.IsLinked("original")) {
    const std::optional<LinkedSchema> schema =
        SchemaOfRelease(job.linked_schema(), recipe, options);
    const LinkedInput original = job.LinkedTables("original", "the original", job.reading());
    const LinkedInput released = job.LinkedTables("released", "the release", of_release);
    return EvaluateLinked(original, released, schema, job.Text("unit"), options, job.monitor());
  }
  options.schema = SchemaOfRelease(job.schema(), recipe, options);
  // The flags come first, then the schema, and then the receipt.
  Unit unit = job.unit();
  const bool is_declared = options.schema && options.schema->unit;
  if (unit.id.empty() && !is_declared && recipe.schema && recipe.schema->unit)
    unit = *recipe.schema->unit;
  Schema none;
  ApplyUnit(unit, options.schema ? *options.schema : none);
  const TableSource original = job.Table("original", "the original", job.reading());
  const TableSource released = job.Table("released", "the release", of_release);
  return is_declared || !unit.id.empty()
             ? EvaluateUnits(original, released, unit, options, job.monitor())
             : Evaluate(original, released, options, job.monitor());
}

std::string UnitInWords(const Json& receipt) {
  // Before version 2.0, `unit` was absent or named a column.
  if (receipt.contains("max_rows") && !receipt.contains("unit_id")) return "person";
  const std::string unit = receipt.value("unit", "person");
  const bool is_table = receipt.contains("tables") && receipt["tables"].at(0).at("name") == unit;
  return is_table ? "row of " + Quoted(unit) : unit;
}

std::string BudgetText(const Json& receipt) {
  return fmt::format("{} spent ε = {} per {}, {}, with the method {}.",
                     receipt.contains("title") ? Quoted(receipt["title"].get<std::string>()) : "It",
                     receipt.at("epsilon_per_person").get<double>(), UnitInWords(receipt),
                     receipt.contains("delta") ? fmt::format("trusting a curator at δ = {}",
                                                             receipt["delta"].get<double>())
                                               : "trusting nobody",
                     receipt.at("method").get<std::string>());
}

Provenance ReadProvenance(const Job& job) {
  const auto stored = job.ReceiptOf("released");
  if (!stored) return {"Its budget is not known without its receipt."};
  const Json& receipt = stored->first;
  return ReadStored(receipt, "receipt", stored->second, [&]() -> Provenance {
    const auto path = job.Path("released");
    const bool is_file = path && !IsStream(*path) && std::filesystem::exists(*path);
    if (is_file && !MatchesChecksum(*path, receipt))
      return {fmt::format("Its budget is not known: {} describes another file.", stored->second)};
    Provenance provenance{.budget = BudgetText(receipt)};
    provenance.receipt.emplace(receipt);
    if (receipt.contains("recipe")) provenance.recipe = RecipeOf(receipt, stored->second);
    if (is_file && receipt.contains("recipe"))
      provenance.reading.delimiter = WritingOfRecipe(receipt["recipe"]).delimiter;
    // Rows may have been sorted since, unless a checksum or the caller vouches for them.
    const bool vouched = (is_file && receipt.contains("sha256")) || job.Has("receipt");
    if (vouched && receipt.contains("shuffled"))
      provenance.shuffled = receipt.at("shuffled").get<bool>();
    return provenance;
  });
}

Provenance ProvenanceOf(const Job& job) {
  try {
    return ReadProvenance(job);
  } catch (const Error& error) {
    // A receipt that nobody asked for does not stop the comparison.
    if (job.Has("receipt") || error.kind() != ErrorKind::kInput) throw;
    return {"Its budget is not known: the receipt beside it cannot be read."};
  }
}

/// Names the files and the budget.
std::string Subject(const Job& job, const std::string& budget) {
  const auto name = [&](std::string_view table) {
    const auto path = job.Path(table);
    return path ? InputName(*path) : "a table in memory";
  };
  return fmt::format("The original is {}, and the release is {}. {}", name("original"),
                     name("released"), budget);
}

}  // namespace

void EvaluateVerb(const Job& job, Delivery& result) {
  const bool prints_page = job.Path("html") == "-" && !job.context().in_memory;
  if (job.On("force") && !job.Has("html")) {
    FailUsage("{} has no effect without {}.", Option("force"), Option("html"));
  }
  if (job.On("json") && prints_page) {
    FailUsage("{} and {} cannot both go to standard output.", Option("json"), Option("html"));
  }
  if (job.Path("original") == "-" && job.Path("released") == "-") {
    FailUsage("only one of the tables can come from standard input.");
  }
  StagedFile* page = result.Stage("html", /*secret=*/true);
  const Provenance provenance = ProvenanceOf(job);
  const std::string subject = Subject(job, provenance.budget);
  Json evaluation = Compare(job, provenance);
  if (provenance.receipt)
    evaluation["receipt_lost_values"] = DescribeLostValues(*provenance.receipt);
  if (page != nullptr) page->Write(EvaluationPage(evaluation, subject));
  if (!prints_page) result.figures = {evaluation, EvaluationText(evaluation, subject)};
}

}  // namespace twofold
