#include "schema/schema_reader.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "schema/column_reader.h"
#include "schema/encoder.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

std::vector<Code> ReadCodes(const SchemaNode& node, const Column& column, const Schema& schema) {
  Column strict = column;
  strict.other.reset();
  const Encoder encoder(strict, schema.missing);
  std::vector<Code> codes;
  for (const SchemaNode& item : node.OneOrMore()) {
    const std::string text = item.Spelling();
    const std::optional<Code> code = encoder.Encode(text);
    if (!code) {
      item.Fail(fmt::format("{} is not a value of column {}.{}", Quoted(text), Quoted(column.name),
                            Suggest(text, column.values)));
    }
    if (column.binned() && *code < column.bin_count() &&
        ReadEdge(item, column) != column.bins[*code]) {
      item.Fail(fmt::format("a bin of column {} is named by its lower edge, such as {}.",
                            Quoted(column.name), FormatUnits(column.bins[*code], column)));
    }
    codes.push_back(*code);
  }
  if (codes.empty()) node.Fail("this list is empty, so the rule would never apply.");
  std::ranges::sort(codes);
  codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
  return codes;
}

ForbidRule ReadRule(const SchemaNode& node, const Schema& schema,
                    const std::vector<std::string>& names) {
  ForbidRule rule;
  bool everything = true;
  for (const std::string& name : node.Keys()) {
    const SchemaNode term = node.Require(name);
    const std::optional<size_t> index = FindName(name, names);
    if (!index)
      term.Fail(fmt::format("there is no column {}.{}", Quoted(name), Suggest(name, names)));
    if (std::ranges::count(rule.terms, *index, &ForbidRule::Term::column) > 0) {
      term.Fail(fmt::format("this rule names column {} twice.", Quoted(name)));
    }
    const Column& column = schema.columns[*index];
    if (!column.references.empty()) term.Fail("a rule may not name a column with `references`.");
    rule.terms.push_back({*index, {}});
    if (column.coded()) rule.terms.back().codes = ReadCodes(term, column, schema);
    everything &= rule.terms.back().codes.size() == column.size();
  }
  std::ranges::sort(rule.terms, {}, &ForbidRule::Term::column);
  if (const auto problem = RuleProblem(rule, schema)) node.Fail(*problem);
  if (everything) node.Fail("this rule forbids every row.");
  return rule;
}

char ReadDelimiter(const SchemaNode& node) {
  const std::string text = node.String();
  if (text == "tab") return '\t';
  if (text.size() != 1 || text.find_first_of(std::string_view("\"\r\n\0", 4)) == 0) {
    node.Fail("`delimiter` takes one ASCII character other than a quote or a line end.");
  }
  return text[0];
}

ReadOptions ReadReading(const SchemaNode& node) {
  node.AllowKeys({"encoding", "delimiter", "decimal", "date_order", "skip_rows", "sheet"});
  ReadOptions reading;
  if (const auto encoding = node.Find("encoding")) reading.encoding = encoding->String();
  if (const auto delimiter = node.Find("delimiter")) reading.delimiter = ReadDelimiter(*delimiter);
  if (const auto mark = node.Find("decimal")) {
    reading.decimal = mark->Choice({".", ","}) == 0 ? '.' : ',';
  }
  if (const auto order = node.Find("date_order")) reading.date_order = ReadDateOrder(*order);
  if (const auto rows = node.Find("skip_rows")) reading.skip_rows = rows->Integer(0, INT32_MAX);
  if (const auto sheet = node.Find("sheet")) reading.sheet = sheet->String();
  return reading;
}

}  // namespace

std::optional<std::string> RuleProblem(const ForbidRule& rule, const Schema& schema) {
  bool protects = false;
  for (const ForbidRule::Term& term : rule.terms) {
    const Column& column = schema.columns[term.column];
    if (column.role == Role::kDrop) {
      return fmt::format("a [[forbid]] rule names the dropped column {}.\nRemove the rule.",
                         Quoted(column.name));
    }
    if (!column.coded()) {
      return fmt::format(
          "a [[forbid]] rule names the kept column {}, which has no `values` or `bins`.\nAdd them.",
          Quoted(column.name));
    }
    protects |= column.is_protected();
  }
  if (protects) return std::nullopt;
  return "a [[forbid]] rule names no protected column, and kept cells are never changed.\n"
         "Remove the rule.";
}

void ReadSettings(const SchemaNode& root, Schema& schema) {
  if (const auto format = root.Find("format")) {
    schema.format = static_cast<int>(format->Integer(1, INT32_MAX));
    if (schema.format > 2) {
      format->Fail(
          "this version reads schemas of format 1 or 2 only.\nUpgrade twofold to open it.");
    }
  }
  RequireFormat2For(root, {"title", "description"}, schema);
  if (const auto title = root.Find("title")) schema.title = title->String();
  if (const auto text = root.Find("description")) schema.description = text->String();
  if (const auto focus = root.Find("focus")) {
    for (const SchemaNode& table : focus->Items()) {
      std::vector<std::string>& names = schema.focus.emplace_back();
      for (const SchemaNode& name : table.OneOrMore()) names.push_back(name.String());
      if (names.size() == 2 || names.size() == 3) continue;
      table.Fail(
          "each table in `focus` is a list of two or three columns.\nWrite it as `focus = "
          "[[\"age\", \"job\"]]`.");
    }
  }
  if (const auto header = root.Find("header")) schema.header = header->Boolean();
  if (const auto missing = root.Find("missing")) schema.missing = ReadMissing(*missing);
  if (const auto domains = root.Find("domains")) {
    schema.read_from_data = domains->Choice({"declared", "read-from-data"}) == 1;
  }
  if (const auto reading = root.Find("reading")) schema.reading = ReadReading(*reading);
}

void ReadColumns(const SchemaNode& table, bool linked, Schema& schema) {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  if (const auto columns = table.Find("columns")) {
    for (const SchemaNode& item : columns->Items()) {
      names.push_back(schema.columns.emplace_back(ReadColumn(item, linked, schema)).name);
      if (!seen.insert(Normalized(names.back())).second) {
        item.Fail(fmt::format("column {} is declared twice.", Quoted(names.back())));
      }
    }
  }
  if (const auto rules = table.Find("forbid")) {
    for (const SchemaNode& item : rules->Items()) {
      schema.forbid.push_back(ReadRule(item, schema, names));
    }
  }
}

}  // namespace twofold
