#include "schema/column_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/message.h"
#include "base/text.h"
#include "schema/coding.h"
#include "schema/merge_rules.h"
#include "schema/scalar.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// The spellings that a column has given a meaning so far, and the key that gave it.
class Meanings {
 public:
  Meanings(const Schema& schema, const Column& column) {
    keys_.emplace("", "missing");
    for (const std::string& text : schema.missing) keys_.emplace(Normalized(text), "missing");
    for (const std::string& text : column.missing) keys_.emplace(Normalized(text), "missing");
  }

  std::string Add(const SchemaNode& item, std::string_view key) {
    std::string text = item.Spelling();
    const auto [known, added] = keys_.emplace(Normalized(text), key);
    if (added) return text;
    if (known->second == "missing") {
      item.Fail(Say("{} means missing.\nRemove it from `{}`, and set `nullable = true`.",
                    Quoted(text), key));
    }
    if (known->second == key) item.Fail(Say("{} is in `{}` twice.", Quoted(text), key));
    item.Fail(Say("{} is in `{}` and in `{}`.\nRemove it from one of them.", Quoted(text),
                  known->second, key));
  }

 private:
  std::unordered_map<std::string, std::string_view> keys_;
};

/// The value of `key`, which is an error unless it is `allowed`.
std::optional<SchemaNode> FindIf(const SchemaNode& node, const std::string& key, bool allowed,
                                 std::string_view needs) {
  std::optional<SchemaNode> found = node.Find(key);
  if (found && !allowed) found->Fail(Say("`{}` needs {}.", key, needs));
  return found;
}

void ReadType(const SchemaNode& node, Column& column) {
  if (const auto type = node.Find("type")) {
    column.type = static_cast<ColumnType>(type->Choice(
        {"category", "integer", "decimal", "date", "month", "time", "timestamp", "duration"}));
  }
  const bool decimal = column.type == ColumnType::kDecimal;
  if (const auto digits = FindIf(node, "digits", decimal, "`type = \"decimal\"`")) {
    column.digits = static_cast<int>(digits->Integer(0, kMaxDigits));
  } else if (decimal) {
    column.digits = 2;
  }
  const bool dated = column.type == ColumnType::kDate || column.type == ColumnType::kMonth ||
                     column.type == ColumnType::kTimestamp;
  if (const auto order = FindIf(node, "date_order", dated, "`type = \"date\"`")) {
    column.date_order = ReadDateOrder(*order);
  }
  if (FindIf(node, "since", column.binned(), "a `type`, such as \"date\"")) column.since = 0;
}

void ReadCategory(const SchemaNode& node, Meanings& meanings, Column& column) {
  if (const auto values = FindIf(node, "values", !column.binned(),
                                 "a column with no `type`; this one takes `bins`")) {
    const std::vector<SchemaNode> items = values->Items();
    if (items.size() > kMaxValues) {
      values->Fail("a column may have at most 10,000 values.\nGroup them, or use bins.");
    }
    for (const SchemaNode& item : items) column.values.push_back(meanings.Add(item, "values"));
  }
  const auto code_of = [&](const SchemaNode& at, const std::string& value, std::string_view what) {
    const std::optional<size_t> code = FindName(value, column.values);
    if (!code) {
      at.Fail(Say("{} must be one of `values`.{}", what, Suggest(value, column.values)));
    }
    return static_cast<Code>(*code);
  };
  if (const auto other =
          FindIf(node, "other", !column.values.empty() || node.Find("bins"), "`values` or `bins`");
      other && !column.binned()) {
    column.other = code_of(*other, other->Spelling(), "`other`");
  }
  if (const auto merge = FindIf(node, "merge", !column.values.empty(), "`values`")) {
    for (const auto& [value, cells] : merge->Entries()) {
      const Code code = code_of(cells, value, Quoted(value) + ", which `merge` leads to,");
      for (const SchemaNode& item : cells.OneOrMore()) {
        if (item.is_table()) {
          ReadMergeRule(item, code, column);
        } else if (item.Spelling() != column.values[code]) {
          column.merge.emplace_back(meanings.Add(item, "merge"), code);
        }
      }
    }
    std::ranges::sort(column.merge);
  }
}

void ReadSpecial(const SchemaNode& node, const Schema& schema, Meanings& meanings, Column& column) {
  constexpr size_t kMostSpecial = 100;
  const std::vector<SchemaNode> items = node.OneOrMore();
  if (items.size() > kMostSpecial || column.bin_count() + items.size() > kMaxValues) {
    node.Fail("`special` takes at most 100 codes, and 10,000 together with the bins.");
  }
  for (const SchemaNode& item : items) {
    const std::optional<int64_t> units = ExactUnits(item.Spelling(), column);
    const bool taken =
        units && std::ranges::count(ReservedUnits(column, schema.missing), *units) > 0;
    column.special.push_back(meanings.Add(item, "special"));
    if (taken) item.Fail("this number is in `special` or `missing` already.\nRemove one of them.");
  }
}

void RefuseEmptyBins(const SchemaNode& node, const Schema& schema, const Column& column) {
  const std::vector<int64_t> reserved = ReservedUnits(column, schema.missing);
  for (size_t bin = 0; bin < column.bin_count(); ++bin) {
    const int64_t low = column.bins[bin];
    const int64_t high = column.bins[bin + 1];
    if (std::ranges::lower_bound(reserved, high) - std::ranges::lower_bound(reserved, low) <
        high - low) {
      continue;
    }
    node.Fail(Say(
        "every value of the bin {} is special or missing.\nRemove one of its edges from `bins`.",
        DescribeCode(column, static_cast<Code>(bin))));
  }
}

void ReadBinned(const SchemaNode& node, const Schema& schema, Meanings& meanings, Column& column) {
  const auto bins =
      FindIf(node, "bins", column.binned(), R"(a `type`, such as "integer", "decimal" or "date")");
  if (bins) column.bins = ReadEdges(*bins, column);
  const bool timed = column.edge_type() == ColumnType::kTimestamp;
  if (const auto times = FindIf(node, "time_bins", timed, "`type = \"timestamp\"`, and no `since`"))
    column.time_bins = ReadEdges(*times, {.type = ColumnType::kTime});
  const std::string_view needs = "a `type` and `bins`";
  if (const auto special = FindIf(node, "special", bins.has_value(), needs)) {
    ReadSpecial(*special, schema, meanings, column);
  }
  if (bins && schema.format > 1) RefuseEmptyBins(*bins, schema, column);
  if (const auto bands = FindIf(node, "bands", bins.has_value(), needs)) {
    for (const SchemaNode& item : BandsOf(*bands, column.bin_count())) {
      column.bands.push_back(meanings.Add(item, "bands"));
    }
  }
  const bool stepped = column.numeric() || column.since || column.type == ColumnType::kTime ||
                       column.type == ColumnType::kDuration;
  if (const auto step = FindIf(node, "round_to", bins && stepped && column.bands.empty(),
                               "`bins` of numbers or times, and no `bands`")) {
    const auto units =
        column.edge_type() == ColumnType::kDuration
            ? ReadEdge(*step, column)
            : ExactUnits(step->Spelling(), {.type = ColumnType::kDecimal, .digits = column.digits});
    if (units.value_or(0) <= 0) {
      step->Fail("`round_to` must be a positive number with no more decimals than the column.");
    }
    column.round_to = *units;
  }
}

/// Among bins, `other` is a special code, the lower edge of a bin, or "" for missing.
void ReadOtherOfBins(const SchemaNode& node, Column& column) {
  const std::string text = node.Spelling();
  std::optional<size_t> code = FindName(text, column.special);
  if (code) *code += column.bin_count();
  if (text.empty() && column.nullable) code = column.present();
  const std::optional<int64_t> edge = column.since ? std::nullopt : ExactUnits(text, column);
  for (size_t bin = 0; !code && bin < column.bin_count(); ++bin) {
    if (column.bins[bin] == edge) code = bin;
  }
  if (!code) {
    node.Fail(
        "`other` must be one of `special`, the lower edge of a bin, or \"\" in a column that is "
        "`nullable`.");
  }
  column.other = static_cast<Code>(*code);
}

void ReadWeight(const SchemaNode& node, const Schema& schema, Column& column) {
  column.weight = node.Boolean();
  if (!column.weight) return;
  const bool number = column.numeric() || (!column.is_protected() && !column.binned());
  if (!number || column.since || !column.bands.empty()) {
    node.Fail("a weight is an \"integer\" or a \"decimal\", without `bands` or `since`.");
  }
  if (!column.bins.empty() && column.bins[0] < 0) {
    node.Fail("a weight is not negative.\nBegin its `bins` at 0 or above.");
  }
  if (const auto other = std::ranges::find_if(schema.columns, &Column::weight);
      other != schema.columns.end()) {
    node.Fail(Say("column {} is the weight already, and a table has one.\nRemove one `weight`.",
                  Named(other->name)));
  }
}

void ReadMatrix(const SchemaNode& node, Column& column) {
  const auto items = [&column](const SchemaNode& list) {
    std::vector<SchemaNode> found = list.Items();
    if (found.size() != column.size()) {
      list.Fail(Say("`matrix` needs {0} rows of {0} numbers, one for each value{1}.", column.size(),
                    column.nullable ? " and the last for missing" : ""));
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
      row_node.Fail(Say("row {} of `matrix` sums to {:.7g}, not to 1.", column.matrix.size(), sum));
    }
  }
}

void CheckDerivedKeys(const SchemaNode& node, const Column& column) {
  constexpr std::array<std::string_view, 11> kKeys = {"name",  "role", "label",   "from",
                                                      "map",   "bins", "bands",   "values",
                                                      "other", "type", "nullable"};
  for (const auto& [key, entry] : node.Entries()) {
    if (std::ranges::count(kKeys, key) + std::ranges::count(kCodingKeys, key) > 0) continue;
    entry.Fail(
        Say("a derived column takes no `{}`.\nSet it on the column that `from` names.", key));
  }
  if (column.role == Role::kKeep) {
    node.Fail(
        "a derived column is computed from released cells, and cannot be kept.\nRemove its "
        "`role`.");
  }
}

void ReadDomain(const SchemaNode& node, const Schema& schema, Column& column) {
  ReadType(node, column);
  if (const auto missing = node.Find("missing")) column.missing = ReadMissing(*missing);
  Meanings meanings(schema, column);
  ReadCategory(node, meanings, column);
  ReadBinned(node, schema, meanings, column);
  if (const auto nullable = node.Find("nullable")) column.nullable = nullable->Boolean();
  if (const auto other = node.Find("other"); other && column.binned())
    ReadOtherOfBins(*other, column);
  if (const auto as_other =
          FindIf(node, "missing_as_other",
                 column.other && !column.nullable && !node.Find("applies_if") && !column.since,
                 "`other`, in a column that cannot be missing")) {
    column.missing_as_other = as_other->Boolean();
  }
  if (const auto weight = node.Find("weight")) ReadWeight(*weight, schema, column);
  if (const auto epsilon = FindIf(node, "epsilon", column.is_protected(), "a protected column")) {
    column.epsilon = epsilon->Real();
    if (*column.epsilon < 0.01 || *column.epsilon > 1000) {
      epsilon->Fail("`epsilon` must be from 0.01 to 1000.");
    }
  }
  if (const auto matrix = FindIf(node, "matrix", column.is_protected(), "a protected column")) {
    ReadMatrix(*matrix, column);
  }
}

}  // namespace

Column ReadColumn(const SchemaNode& item, bool linked, const Schema& schema) {
  std::vector<std::string> keys = {
      "name",     "role",      "type",    "values",          "bins",       "digits",  "date_order",
      "nullable", "other",     "epsilon", "matrix",          "label",      "special", "missing",
      "round_to", "bands",     "weight",  "merge",           "applies_if", "since",   "from",
      "map",      "time_bins", "time_of", "missing_as_other"};
  keys.insert(keys.end(), kCodingKeys.begin(), kCodingKeys.end());
  if (linked) keys.emplace_back("references");
  if (!item.Find("name")) item.AllowKeys(keys);
  Column column{.name = item.Require("name").String()};
  if (Trim(column.name).empty()) item.Fail("a column's `name` may not be empty.");
  const SchemaNode node = item.InColumn(column.name);
  node.AllowKeys(keys);
  if (const auto label = node.Find("label")) column.label = label->String();
  if (const auto role = node.Find("role")) {
    column.role = static_cast<Role>(role->Choice({"protect", "keep", "drop"}));
  }
  if (node.Find("from")) {
    CheckDerivedKeys(node, column);
    column.role = Role::kDrop;
    return column;
  }
  FindIf(node, "map", false, "`from`, the column that is mapped");
  ReadDomain(node, schema, column);
  if (const auto references = node.Find("references")) {
    column.references = references->String();
    if (column.binned() || !column.values.empty()) {
      references->Fail("a column with `references` takes its values from that table's keys.");
    }
  } else if (column.is_protected() && column.present() == 0 &&
             !(column.nullable && node.Find("values"))) {
    column.open = true;
    const auto needs_codes = [&](const char* key) { return node.Find(key).has_value(); };
    if (std::ranges::any_of(std::array{"values", "since", "matrix", "epsilon", "codes"},
                            needs_codes)) {
      node.Fail(Say("a protected column needs {}.\nAdd them, or set its `role`.",
                    column.binned() ? "`bins`" : "`values`, or a `type` and `bins`"));
    }
  }
  return column;
}

int64_t ReadEdge(const SchemaNode& node, const Column& column) {
  const std::string text = node.Spelling();
  const ColumnType type = column.edge_type();
  if (type == ColumnType::kDuration) {
    if (const std::optional<int64_t> seconds = ParseDuration(text)) return *seconds;
    node.Fail(R"(write lengths of time as "H:MM" or "H:MM:SS", such as "48:00" for two days.)");
  }
  if (type >= ColumnType::kDate) {
    const std::optional<int64_t> units = ParseUnits(text, {.type = type}, {});
    const std::string written = units ? FormatEdge(*units, column) : "";
    // TOML's own dates and times have a day and seconds.
    const char* tail = type == ColumnType::kMonth ? "-01" : type == ColumnType::kTime ? ":00" : "";
    const bool whole = type != ColumnType::kTimestamp || units.value_or(0) % kSecondsInDay == 0;
    if (units && whole && (text == written || text == written + tail)) return *units;
    node.Fail(type == ColumnType::kDate || type == ColumnType::kTimestamp
                  ? "write dates as YYYY-MM-DD."
              : type == ColumnType::kMonth ? "write months as \"YYYY-MM\"."
                                           : "write times as \"HH:MM\", up to \"24:00\".");
  }
  const std::optional<Number> number = ParseNumber(text, '.');
  if (!number) {
    node.Fail(Say("the edge {} is not a number.{}", Quoted(text),
                  column.since ? "\nWith `since`, the bins are of the difference." : ""));
  }
  if (number->exponent + column.digits < 0) {
    if (!column.numeric()) node.Fail("a difference is in whole days, months or minutes.");
    node.Fail(
        Say("the edge {} has more decimals than the column.\nSet `type = \"decimal\"` and "
            "`digits = {}`.",
            text, -number->exponent));
  }
  const int64_t units = number->Units(column.digits);
  if (std::abs(units) >= kMaxUnits) node.Fail("an edge may have at most 15 digits.");
  return units;
}

std::vector<int64_t> ReadEdges(const SchemaNode& node, const Column& column) {
  std::vector<int64_t> edges;
  for (const SchemaNode& item : node.Items()) {
    const int64_t edge = ReadEdge(item, column);
    if (!edges.empty() && edge <= edges.back()) {
      item.Fail("each edge in `bins` must be above the one before it.");
    }
    edges.push_back(edge);
  }
  if (edges.size() < 2) node.Fail("`bins` needs at least a lower and an upper edge.");
  if (edges.size() - 1 > kMaxValues) node.Fail("a column may have at most 10,000 bins.");
  return edges;
}

std::vector<SchemaNode> BandsOf(const SchemaNode& node, size_t bins) {
  std::vector<SchemaNode> items = node.Items();
  if (items.size() != bins) {
    node.Fail(Say("`bands` needs one name for each bin, so {} and not {}.", bins, items.size()));
  }
  return items;
}

DateOrder ReadDateOrder(const SchemaNode& node) {
  return static_cast<DateOrder>(node.Choice({"ymd", "dmy", "mdy"}));
}

std::vector<std::string> ReadMissing(const SchemaNode& node) {
  constexpr size_t kMaxSpellings = 100;
  std::vector<std::string> missing;
  for (const SchemaNode& item : node.OneOrMore()) missing.push_back(item.Spelling());
  if (missing.size() > kMaxSpellings) node.Fail("`missing` takes at most 100 spellings.");
  return missing;
}

}  // namespace twofold
