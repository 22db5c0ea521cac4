#include "verbs/published_table.h"

#include "base/progress_only.h"
#include "inspect/prepare/prepare.h"
#include "verbs/cells_hash.h"
#include "verbs/linked_files.h"

namespace twofold {
namespace {

std::string HashOfTable(const Job& job, const Recipe& recipe) {
  CellsHash cells;
  ProgressOnly quiet(job.monitor());
  if (!recipe.linked) {
    const Schema& schema = recipe.plan ? recipe.plan->schema : *recipe.schema;
    cells.Read(job.Table("table", "the table", {}), schema, recipe.writing, quiet);
    return cells.Hex();
  }
  const LinkedInput tables = job.LinkedTables("table", "the frames", {});
  const LinkedSchema schema = PrepareLinked(tables, recipe.linked, {}, {}, 1, quiet);
  for (const PrivateTable& table : schema.tables)
    cells.Read(tables.at(table.name), table.schema, recipe.writing, quiet);
  return cells.Hex();
}

}  // namespace

void RequirePublished(const Job& job, const Json& receipt, const std::string& source,
                      const Recipe& recipe) {
  const std::optional<std::filesystem::path> path = job.Path("table");
  const bool has_checksum = path && receipt.contains("sha256");
  if (has_checksum && MatchesChecksum(*path, receipt)) return;
  const std::string name = path ? path->string() : "this";
  if (!receipt.contains(kCellsHash)) {
    if (has_checksum) {
      FailInput(
          "{} is not the table that {} describes: its checksum differs.\nGive the table exactly as "
          "it was published.",
          name, source);
    }
    FailInput("{} has no hash of the cells, so nothing shows that this table is the release.\n{}",
              source,
              receipt.contains("sha256")
                  ? "Give the path of the published file, whose checksum it has."
                  : "Its publisher can get a receipt with one by restoring the reports again, or "
                    "by repeating the release with its key.");
  }
  // A recipient cannot change the schema, as a reader would advise.
  Phrase cause = "its cells differ.";
  try {
    if (receipt.at(kCellsHash).get<std::string>() == HashOfTable(job, recipe)) return;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInput) throw;
    cause = AsPhrase({error.message().place, error.message().cause});
  }
  FailInput(
      "{} is not the table that {} describes: {}\nGive the whole release, and never the original, "
      "with its names and cells as they were published. Read codes such as 01 as text, take only "
      "the release's own spelling for missing, and recode inside your statistic.",
      name, source, cause);
}

}  // namespace twofold
