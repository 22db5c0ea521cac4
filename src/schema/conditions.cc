#include "schema/conditions.h"

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "schema/code_sets.h"
#include "schema/column_reader.h"
#include "schema/derived.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

Column WithoutOther(Column column) {
  column.other.reset();
  column.merge_rules.clear();
  return column;
}

std::vector<Code> ReadList(const SchemaNode& node, const Column& column, const Schema& schema) {
  const CodeNames names(column, schema);
  std::vector<Code> codes;
  for (const SchemaNode& item : node.OneOrMore())
    codes.push_back(names.Read(item, item.Spelling()));
  if (codes.empty()) node.Fail("this list is empty, so it would never hold.");
  std::ranges::sort(codes);
  codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
  return codes;
}

[[noreturn]] void FailCut(const SchemaNode& node, const Column& column, size_t bin, int64_t at) {
  node.Fail(Say(
      "the bound {} cuts the bin [{}, {}) of column {}, and a condition holds for whole bins.\nAdd "
      "it to that column's `bins`, or use one of the two edges.",
      FormatUnits(at, column), FormatUnits(column.bins[bin], column),
      FormatUnits(column.bins[bin + 1], column), Named(column.name)));
}

/// The codes whose numbers are all below a bound, or all at or above it.
std::vector<Code> ReadBound(const SchemaNode& node, const Column& column, bool below) {
  std::vector<Code> codes;
  if (column.binned()) {
    const int64_t bound = ReadEdge(node, column);
    for (size_t bin = 0; bin < column.bin_count(); ++bin) {
      if (column.bins[bin] < bound && bound < column.bins[bin + 1])
        FailCut(node, column, bin, bound);
      if ((column.bins[bin] < bound) == below) codes.push_back(static_cast<Code>(bin));
    }
    return codes;
  }
  const std::optional<Number> bound = ParseNumber(node.Spelling(), '.');
  if (!bound || !HasNumbers(column)) {
    node.Fail(Say("a range needs numbers, in the bound and in column {}.\nList the values instead.",
                  Named(column.name)));
  }
  for (size_t code = 0; code < column.present(); ++code) {
    const std::optional<NumberSpan> span = SpanOf(column, code);
    if (span && (span->least < bound->value()) == below) codes.push_back(static_cast<Code>(code));
  }
  return codes;
}

/// The column `name`, of another row if `node` is a table with `of`.
size_t ReadCell(const SchemaNode& node, const std::string& name, const Schema& schema,
                const Borrow& borrow) {
  const std::optional<SchemaNode> of = node.is_table() ? node.Find("of") : std::nullopt;
  if (!of) return ReadColumnName(node, name, schema);
  if (!borrow) of->Fail("only a [[forbid]] rule can name another row with `of`.");
  return borrow(*of, node, name);
}

ColumnBound ReadColumnBound(const SchemaNode& node, size_t left, bool below, Schema& schema,
                            const Borrow& borrow) {
  node.AllowKeys({"column", "of"});
  const size_t right = ReadCell(node, node.Require("column").String(), schema, borrow);
  if (right == left) node.Fail("a column cannot be compared with itself.");
  Column& a = schema.columns[left];
  Column& b = schema.columns[right];
  LendType(a, b);
  LendType(b, a);
  for (const Column* column : {&a, &b}) {
    if (column->derived) {
      node.Fail(Say("column {} is derived, and cannot be compared.\nCompare its source, {}.",
                    Named(column->name), Quoted(schema.columns[column->derived->from].name)));
    }
  }
  const auto numbers = [](const Column& column) {
    return column.numeric() || (!column.binned() && HasNumbers(column));
  };
  if (!(numbers(a) && numbers(b)) && !(a.binned() && a.type == b.type)) {
    node.Fail(Say(
        "columns {} and {} cannot be compared.\nBoth must hold numbers, or have the same `type`.",
        Quoted(a.name), Quoted(b.name)));
  }
  return {left, right, below};
}

/// The codes of a derived column's source that give one of `codes`.
ColumnCodes AtSource(const SchemaNode& node, const Derivation& derived,
                     const std::vector<Code>& codes, const Schema& schema) {
  const Column& source = schema.columns[derived.from];
  const auto holds = [&](size_t slot) {
    return std::ranges::binary_search(codes, derived.map[slot]);
  };
  ColumnCodes term{derived.from};
  for (size_t code = 0; code < source.size(); ++code) {
    const bool bin = code < source.bin_count();
    const size_t first = DerivedSlot(derived, source, code, bin ? source.bins[code] : 0);
    const size_t last = DerivedSlot(derived, source, code, bin ? source.bins[code + 1] - 1 : 0);
    for (size_t slot = first + 1; slot <= last; ++slot) {
      if (holds(slot) != holds(first)) FailCut(node, source, code, derived.edges[slot]);
    }
    if (holds(first)) term.codes.push_back(static_cast<Code>(code));
  }
  return term;
}

/// Adds a range's bounds on other columns to `rule`, and returns the codes that its others allow.
std::optional<std::vector<Code>> ReadRange(const SchemaNode& node, size_t c, Schema& schema,
                                           const Borrow& borrow, ComparingRule& rule) {
  const auto is_known = [](std::string_view key) {
    return key == "from" || key == "below" || key == "in" || key == "of";
  };
  if (node.Keys().size() == (node.Find("of") ? 1 : 0) ||
      !std::ranges::all_of(node.Keys(), is_known))
    node.Fail("a range needs `from`, `below` or both, and takes no other key but `in` and `of`.");
  std::optional<std::vector<Code>> codes;
  for (const auto& [key, bound] : node.Entries()) {
    if (key == "of") continue;
    if (bound.is_table() && key != "in") {
      rule.comparisons.push_back(ReadColumnBound(bound, c, key == "below", schema, borrow));
    } else if (bound.is_string() && key != "in" && schema.Find(bound.String())) {
      bound.Fail(Say("this bound names a column.\nWrite it as {} = {{ column = {} }}.", key,
                     Quoted(bound.String())));
    } else if (schema.columns[c].size() == 0) {
      codes.emplace();
    } else {
      const std::vector<Code> side = key == "in"
                                         ? ReadList(bound, schema.columns[c], schema)
                                         : ReadBound(bound, schema.columns[c], key == "below");
      codes = codes ? CommonCodes(*codes, side) : side;
    }
  }
  return codes;
}

void ReadCondition(const SchemaNode& node, size_t c, Schema& schema, const Borrow& borrow,
                   ComparingRule& rule) {
  if (!schema.columns[c].references.empty())
    node.Fail("a rule may not name a column with `references`.");
  ColumnCodes term{c};
  if (node.is_table()) {
    std::optional<std::vector<Code>> codes = ReadRange(node, c, schema, borrow, rule);
    if (!codes) return;
    term.codes = std::move(*codes);
  }
  const Column& column = schema.columns[c];
  if (!node.is_table() && (column.present() > 0 || column.coded()))
    term.codes = ReadList(node, column, schema);
  if (column.derived) term = AtSource(node, *column.derived, term.codes, schema);
  if (!Narrow(rule.terms, term) && column.present() > 0) {
    node.Fail(
        Say("no value of column {} meets this, so it would never hold.\nCorrect it, or remove it.",
            Named(column.name)));
  }
}

}  // namespace

size_t ReadColumnName(const SchemaNode& node, const std::string& name, const Schema& schema) {
  if (const std::optional<size_t> exact = schema.Find(name)) return *exact;
  std::vector<std::string> names(schema.columns.size());
  std::ranges::transform(schema.columns, names.begin(), &Column::name);
  if (const std::optional<size_t> index = FindName(name, names)) return *index;
  node.Fail(Say("there is no column {}.{}", Named(name), Suggest(name, names)));
}

CodeNames::CodeNames(const Column& column, const Schema& schema)
    : column_(column), encoder_(WithoutOther(column), schema.missing) {}

Code CodeNames::Read(const SchemaNode& node, const std::string& name) const {
  const std::optional<Code> code = encoder_.Encode(name);
  if (code && *code >= column_.bin_count()) {
    const auto merged = [&](const auto& entry) { return Folded(entry.first) == Folded(name); };
    if (*code == column_.present() || std::ranges::count(column_.values, name) > 0 ||
        std::ranges::none_of(column_.merge, merged)) {
      return *code;
    }
    node.Fail(Say("{0} is merged into {1}, and is never released.\nName {1} instead.", Quoted(name),
                  Quoted(column_.values[*code])));
  }
  const std::optional<int64_t> edge = ExactUnits(
      name,
      {.type = column_.edge_type(), .digits = column_.digits, .date_order = column_.date_order});
  const auto found = edge ? std::ranges::find(column_.bins, *edge) : column_.bins.end();
  const auto bin = static_cast<size_t>(found - column_.bins.begin());
  if (bin < column_.bin_count()) return static_cast<Code>(bin);
  if (const std::optional<size_t> band = FindName(name, column_.bands))
    return static_cast<Code>(*band);
  if (code || (edge && column_.bin_count() > 0)) {
    const Code nearest = edge ? encoder_.BinOf(*edge) : *code;
    node.Fail(Say("a bin of column {} is named by its lower edge, such as {}.", Named(column_.name),
                  FormatUnits(column_.bins[nearest], column_)));
  }
  node.Fail(Say("{} is not a value of column {}.{}", Quoted(name), Named(column_.name),
                Suggest(name, column_.binned() ? column_.bands : column_.values)));
}

ComparingRule ReadConditions(const SchemaNode& node, Schema& schema, const Borrow& borrow) {
  ComparingRule rule;
  std::vector<size_t> named;
  for (const auto& [name, entry] : node.Entries()) {
    // A list of tables gives conditions on one column in several rows.
    std::vector<SchemaNode> parts = entry.OneOrMore();
    if (parts.empty() || !parts[0].is_table()) parts = {entry};
    for (const SchemaNode& part : parts) {
      const size_t c = ReadCell(part, name, schema, borrow);
      if (std::ranges::count(named, c) > 0)
        part.Fail(Say("this rule names column {} twice.", Named(name)));
      named.push_back(c);
      ReadCondition(part, c, schema, borrow, rule);
    }
  }
  return rule;
}

void LendType(const Column& like, Column& column) {
  if (column.role != Role::kKeep || column.binned() || column.coded()) return;
  column.type = like.binned() ? like.type : ColumnType::kInteger;
  column.digits = like.digits;
  column.date_order = like.date_order;
}

}  // namespace twofold
