#include <fmt/format.h>

#include <map>

#include "base/names.h"
#include "base/text.h"
#include "inspect/draft/copy_codebook.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/toml_text.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

std::string RenderMerge(const Column& column) {
  std::map<Code, std::vector<std::string>> spellings;
  for (const auto& [spelling, code] : column.merge) spellings[code].push_back(spelling);
  std::string out;
  for (const auto& [code, texts] : spellings) {
    out += TomlTexts("merge." + Quoted(column.values[code]), texts);
  }
  return out;
}

std::string RenderSuggestion(const Suggestion& suggestion) {
  std::string out = TomlComment("Read from the data: " + suggestion.finding);
  for (std::string_view keys = suggestion.keys; !keys.empty();) {
    const size_t length = keys.find('\n') + 1;
    out += fmt::format("#   {}", keys.substr(0, length));
    keys.remove_prefix(length);
  }
  return out;
}

std::string RenderColumn(const Column& column) {
  std::string out = fmt::format("name = {}\n", Quoted(column.name));
  if (!column.is_protected()) out += fmt::format("role = \"{}\"\n", Name(column.role));
  if (column.binned()) out += fmt::format("type = \"{}\"\n", TypeName(column.type));
  if (column.type == ColumnType::kDecimal) out += fmt::format("digits = {}\n", column.digits);
  if (column.date_order) out += fmt::format("date_order = \"{}\"\n", Name(*column.date_order));
  if (!column.references.empty()) {
    out += fmt::format("references = {}\n", Quoted(column.references));
  } else if (column.binned()) {
    out += TomlBins(column);
  } else if (column.coded()) {
    out += TomlTexts("values", column.values);
  }
  if (!column.special.empty()) out += TomlTexts("special", column.special);
  if (!column.merge.empty()) out += RenderMerge(column);
  if (column.other) out += fmt::format("other = {}\n", Quoted(column.values[*column.other]));
  if (column.nullable) out += "nullable = true\n";
  if (column.is_protected() && column.references.empty()) out += RenderCoding(column.coding);
  return out;
}

}  // namespace

std::string RenderSettings(const Schema& schema) {
  std::string out =
      R"(# Drafted by `twofold schema`. A schema is public, and this one was read from the data, so review it:
#  1. Each column is protected unless it has role = "keep" (published as it is) or role = "drop".
#  2. `values` should be what could occur, not what did. Add absent ones, and replace rare ones by
#     one value named in `other`.
#  3. `bins` are edges: [0, 18, 65] means 0 up to 18, and 18 up to 65. Fewer bins are more accurate.
#  4. A comment that begins "Read from the data" suggests keys. Accept them only if you know that
#     they hold for everybody, since they are published too.
#  5. When nothing here reveals anybody, set domains = "declared". Until then, each receipt says
#     that its epsilon holds only given these lists.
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
  for (size_t c = 0; c < draft.schema.columns.size(); ++c) {
    out += '\n';
    out += TomlComment(draft.remarks[c]);
    out += fmt::format("[[{}]]\n{}", heading, RenderColumn(draft.schema.columns[c]));
    for (const Suggestion& suggestion : draft.suggestions) {
      if (suggestion.column == c) out += RenderSuggestion(suggestion);
    }
  }
  return out;
}

std::string RenderDraft(const Draft& draft) {
  return RenderSettings(draft.schema) + RenderReading(draft.schema.reading) +
         RenderColumns(draft, "columns");
}

}  // namespace twofold
