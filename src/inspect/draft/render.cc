#include <fmt/format.h>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/draft/draft.h"
#include "schema/schema_io.h"
#include "schema/toml_text.h"

namespace twofold {
namespace {

std::string RenderSuggestion(const Suggestion& suggestion) {
  std::string out = TomlComment("Read from the data: " + suggestion.finding);
  for (std::string_view keys = suggestion.keys; !keys.empty();) {
    const size_t length = keys.find('\n') + 1;
    out += fmt::format("#   {}", keys.substr(0, length));
    keys.remove_prefix(length);
  }
  return out;
}

/// A column of WholeSchemaToJson, as its owner would type it.
std::string RenderColumn(Json column) {
  if (column.value("role", "") == "protect") column.erase("role");
  return TomlEntries(column);
}

/// A schema or one of its tables, whose columns and rules are under `heading`.
std::string RenderTable(Json table, std::string_view heading, std::string_view between) {
  std::string below;
  for (const char* part : {"tables", "columns", "forbid"}) {
    for (const Json& item : table.value(part, Json::array())) {
      if (item.contains("time_of") && part == std::string_view("columns")) continue;
      below += fmt::format("\n[[{}{}]]\n", heading, part);
      below += part == std::string_view("tables")    ? RenderTable(item, "tables.", "")
               : part == std::string_view("columns") ? RenderColumn(item)
                                                     : TomlEntries(item);
    }
    table.erase(part);
  }
  return fmt::format("{}{}{}", TomlEntries(table), between, below);
}

}  // namespace

std::string RenderSettings(const Schema& schema) {
  std::string out =
      R"(# Drafted by `twofold schema`. A schema is public, and this one was read from the data, so review it:
#  1. Each column is protected unless it has role = "keep" (published as it is) or role = "drop".
#  2. `values` should be what could occur, not what did. Rare ones were left out, and count as the
#     value named in `other`. Add those that you would have listed without looking.
#  3. `bins` are edges: [0, 18, 65] means 0 up to 18, and 18 up to 65. Fewer bins are more accurate.
#  4. A comment that begins "Read from the data" suggests keys. Accept them only if you know that
#     they hold for everybody, since they are published too.
#  5. When nothing here reveals anybody, set domains = "declared". Until then, `release` refuses it.
format = 2
)";
  out += fmt::format("domains = \"{}\"\n", schema.read_from_data ? "read-from-data" : "declared");
  if (!schema.header) out += "header = false\n";
  if (!schema.missing.empty()) out += TomlTexts("missing", schema.missing);
  return out;
}

std::string RenderReading(const ReadOptions& reading) {
  std::string out;
  const auto add = [&out](std::string_view key, std::string_view text) {
    out += fmt::format("{} = {}\n", key, Quoted(text));
  };
  if (reading.encoding) add("encoding", *reading.encoding);
  if (reading.delimiter) add("delimiter", {&*reading.delimiter, 1});
  if (reading.decimal) add("decimal", {&*reading.decimal, 1});
  if (reading.date_order) add("date_order", Name(*reading.date_order));
  if (reading.skip_rows) out += fmt::format("skip_rows = {}\n", *reading.skip_rows);
  if (reading.sheet) add("sheet", *reading.sheet);
  return out.empty() ? out : "\n# How the file is read. Flags override this.\n[reading]\n" + out;
}

std::string RenderColumns(const Draft& draft, std::string_view heading) {
  std::string out;
  Json columns = WholeSchemaToJson(draft.schema).at("columns");
  for (size_t c = 0; c < draft.remarks.size(); ++c) {
    if (const std::string& table = draft.schema.columns[c].references; !table.empty()) {
      columns[c].erase("values");
      columns[c]["references"] = table;
    }
    out += '\n';
    out += TomlComment(draft.remarks[c]);
    out += fmt::format("[[{}]]\n{}", heading, RenderColumn(std::move(columns[c])));
    for (const Suggestion& suggestion : draft.suggestions) {
      if (suggestion.column == c) out += RenderSuggestion(suggestion);
    }
  }
  return out;
}

std::string RenderFound(Json schema, const ReadOptions& reading) {
  schema["domains"] = "declared";
  schema.erase("discovery");
  if (schema.value("header", true)) schema.erase("header");
  if (schema.at("missing").empty()) schema.erase("missing");
  return "# Saved by `twofold release`. That release's epsilon covers what it found, so this "
         "schema is\n"
         "# public, and later releases may use it at no cost.\n" +
         RenderTable(std::move(schema), "", RenderReading(reading));
}

std::string RenderDraft(const Draft& draft) {
  return RenderSettings(draft.schema) + RenderReading(draft.schema.reading) + draft.unit +
         RenderColumns(draft, "columns");
}

}  // namespace twofold
