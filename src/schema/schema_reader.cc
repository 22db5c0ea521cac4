#include "schema/schema_reader.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "base/text.h"
#include "schema/encoder.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

void ReadValues(const SchemaNode& node, const Schema& schema, Column& column) {
  const std::vector<SchemaNode> items = node.Items();
  if (items.size() > kMaxValues) {
    node.Fail("a column may have at most 10,000 values.\nGroup them, or use bins.");
  }
  std::unordered_set<std::string> missing = {""};
  for (const std::string& spelling : schema.missing) missing.insert(Normalized(spelling));
  std::unordered_set<std::string> seen;
  for (const SchemaNode& item : items) {
    const std::string& value = column.values.emplace_back(item.Spelling());
    if (missing.contains(Normalized(value))) {
      item.Fail(fmt::format(
          "{} means missing.\nRemove it from `values`, and set `nullable = true`.", Quoted(value)));
    }
    if (!seen.insert(Normalized(value)).second) {
      item.Fail(fmt::format("{} is in `values` twice.", Quoted(value)));
    }
  }
}

int64_t ReadEdge(const SchemaNode& node, const Column& column) {
  const std::string text = node.Spelling();
  if (column.type == ColumnType::kDate) {
    const std::optional<int64_t> days = ParseDate(text, std::nullopt);
    if (!days || FormatUnits(*days, column) != text) node.Fail("write dates as YYYY-MM-DD.");
    return *days;
  }
  const std::optional<Number> number = ParseNumber(text, '.');
  if (!number) node.Fail(fmt::format("the edge {} is not a number.", Quoted(text)));
  if (number->exponent + column.digits < 0) {
    node.Fail(
        fmt::format("the edge {} has more decimals than the column.\nSet `type = \"decimal\"` and "
                    "`digits = {}`.",
                    text, -number->exponent));
  }
  const int64_t units = number->Units(column.digits);
  if (std::abs(units) >= kMaxUnits) node.Fail("an edge may have at most 15 digits.");
  return units;
}

void ReadBins(const SchemaNode& node, Column& column) {
  for (const SchemaNode& item : node.Items()) {
    const int64_t edge = ReadEdge(item, column);
    if (!column.bins.empty() && edge <= column.bins.back()) {
      item.Fail("each edge in `bins` must be above the one before it.");
    }
    column.bins.push_back(edge);
  }
  if (column.bins.size() < 2) node.Fail("`bins` needs at least a lower and an upper edge.");
  if (column.present() > kMaxValues) node.Fail("a column may have at most 10,000 bins.");
}

void ReadMatrix(const SchemaNode& node, Column& column) {
  const auto items = [&column](const SchemaNode& list) {
    std::vector<SchemaNode> found = list.Items();
    if (found.size() != column.size()) {
      list.Fail(fmt::format("`matrix` needs {0} rows of {0} numbers, one for each value{1}.",
                            column.size(), column.nullable ? " and the last for missing" : ""));
    }
    return found;
  };
  for (const SchemaNode& row_node : items(node)) {
    std::vector<double>& row = column.matrix.emplace_back();
    for (const SchemaNode& cell : items(row_node)) {
      if (row.emplace_back(cell.Real()) <= 0) {
        cell.Fail("every entry of `matrix` must be positive: a zero would rule a true value out.");
      }
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (std::abs(sum - 1) > 1e-6) {
      row_node.Fail(
          fmt::format("row {} of `matrix` sums to {:.7g}, not to 1.", column.matrix.size(), sum));
    }
  }
}

DateOrder ReadDateOrder(const SchemaNode& node) {
  return static_cast<DateOrder>(node.Choice({"ymd", "dmy", "mdy"}));
}

void ReadDomain(const SchemaNode& node, const Schema& schema, Column& column) {
  if (const auto type = node.Find("type")) {
    column.type = static_cast<ColumnType>(type->Choice({"category", "integer", "decimal", "date"}));
  }
  const auto find = [&node](const std::string& key, bool allowed, std::string_view needs) {
    std::optional<SchemaNode> found = node.Find(key);
    if (found && !allowed) found->Fail(fmt::format("`{}` needs {}.", key, needs));
    return found;
  };
  const bool decimal = column.type == ColumnType::kDecimal;
  if (const auto digits = find("digits", decimal, "`type = \"decimal\"`")) {
    column.digits = static_cast<int>(digits->Integer(0, kMaxDigits));
  } else if (decimal) {
    column.digits = 2;
  }
  if (const auto order =
          find("date_order", column.type == ColumnType::kDate, "`type = \"date\"`")) {
    column.date_order = ReadDateOrder(*order);
  }
  if (const auto values =
          find("values", !column.binned(), "a column with no `type`; this one takes `bins`")) {
    ReadValues(*values, schema, column);
  }
  if (const auto bins =
          find("bins", column.binned(), R"(a `type`: "integer", "decimal" or "date")")) {
    ReadBins(*bins, column);
  }
  if (const auto nullable = node.Find("nullable")) column.nullable = nullable->Boolean();
  if (const auto other = find("other", !column.values.empty(), "`values`")) {
    const std::string value = other->Spelling();
    const std::optional<size_t> code = FindName(value, column.values);
    if (!code) other->Fail("`other` must be one of `values`." + Suggest(value, column.values));
    column.other = static_cast<Code>(*code);
  }
  if (const auto epsilon = find("epsilon", column.is_protected(), "a protected column")) {
    column.epsilon = epsilon->Real();
    if (*column.epsilon < 0.01 || *column.epsilon > 1000) {
      epsilon->Fail("`epsilon` must be from 0.01 to 1000.");
    }
  }
  if (const auto matrix = find("matrix", column.is_protected(), "a protected column")) {
    ReadMatrix(*matrix, column);
  }
}

Column ReadColumn(const SchemaNode& item, bool linked, const Schema& schema) {
  std::vector<std::string> keys = {"name",       "role",     "type",  "values",  "bins",  "digits",
                                   "date_order", "nullable", "other", "epsilon", "matrix"};
  if (linked) keys.emplace_back("references");
  if (!item.Find("name")) item.AllowKeys(keys);
  Column column{.name = item.Require("name").String()};
  if (Trim(column.name).empty()) item.Fail("a column's `name` may not be empty.");
  const SchemaNode node = item.About("column " + Quoted(column.name));
  node.AllowKeys(keys);
  if (const auto role = node.Find("role")) {
    column.role = static_cast<Role>(role->Choice({"protect", "keep", "drop"}));
  }
  ReadDomain(node, schema, column);
  if (const auto references = node.Find("references")) {
    column.references = references->String();
    if (column.binned() || !column.values.empty()) {
      references->Fail("a column with `references` takes its values from that table's keys.");
    }
  } else if (column.is_protected() && column.present() == 0 &&
             !(column.nullable && node.Find("values"))) {
    node.Fail(fmt::format("a protected column needs {}.\nAdd them, or set its `role`.",
                          column.binned() ? "`bins`" : "`values`, or a `type` and `bins`"));
  }
  return column;
}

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
    if (column.binned() && *code < column.present() &&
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
  if (const auto format = root.Find("format"); format && format->Integer(1, INT32_MAX) > 2) {
    format->Fail("this version reads schemas of format 1 or 2 only.\nUpgrade twofold to open it.");
  }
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
  if (const auto missing = root.Find("missing")) {
    constexpr size_t kMaxSpellings = 100;
    for (const SchemaNode& item : missing->OneOrMore()) schema.missing.push_back(item.Spelling());
    if (schema.missing.size() > kMaxSpellings)
      missing->Fail("`missing` takes at most 100 spellings.");
  }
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
