#include "schema/row_rules.h"

#include <algorithm>
#include <array>

#include "base/message.h"
#include "base/text.h"
#include "schema/conditions.h"

namespace twofold {
namespace {

constexpr std::array<const char*, 3> kOtherRows = {"parent", "first", "previous"};

bool HasOf(const SchemaNode& node) { return node.is_table() && node.Find("of"); }

/// Reads the rule as an ordinary one, for a table that has a copy of each cell of another row.
RowRule ReadRowRule(const SchemaNode& node, Schema& schema, Schema& parent) {
  Schema wide = schema;
  RowRule rule{.json = node.Dump()};
  for (size_t c = 0; c < schema.columns.size(); ++c) rule.cells.push_back({Of::kOwn, c});
  const auto owner = [&](RowCell cell) -> Schema& {
    return cell.of == Of::kParent ? parent : schema;
  };
  const auto borrow = [&](const SchemaNode& of, const SchemaNode& at, const std::string& name) {
    RowCell cell{static_cast<Of>(1 + of.Choice({kOtherRows.begin(), kOtherRows.end()}))};
    cell.column = ReadColumnName(at, name, owner(cell));
    const size_t place = std::ranges::find(rule.cells, cell) - rule.cells.begin();
    if (place < rule.cells.size()) return place;
    Column copy = owner(cell).columns[cell.column];
    if (copy.derived)
      at.Fail(Say("column {} is derived.\nName its source instead.", Named(copy.name)));
    copy.name = NameInRow(copy.name, cell.of);
    wide.columns.push_back(std::move(copy));
    rule.cells.push_back(cell);
    return place;
  };
  rule.rule = ReadConditions(node, wide, borrow);
  for (size_t c = 0; c < wide.columns.size(); ++c) {
    if (wide.columns[c].binned())
      LendType(wide.columns[c], owner(rule.cells[c]).columns[rule.cells[c].column]);
  }
  return rule;
}

}  // namespace

bool NamesOtherRow(const SchemaNode& rule) {
  for (const auto& [name, entry] : rule.Entries()) {
    for (const SchemaNode& part : entry.OneOrMore()) {
      if (!part.is_table()) continue;
      if (HasOf(part) || std::ranges::any_of(part.Entries(),
                                             [](const auto& bound) { return HasOf(bound.second); }))
        return true;
    }
  }
  return false;
}

void ReadRowRules(const SchemaNode& table, Schema& schema, Schema* parent) {
  const std::optional<SchemaNode> rules = table.Find("forbid");
  for (const SchemaNode& rule : rules ? rules->Items() : std::vector<SchemaNode>()) {
    if (!NamesOtherRow(rule)) continue;
    if (parent == nullptr)
      rule.Fail(
          "a rule with `of` compares the rows of a parent, and this table has none.\nMove it below "
          "a child table.");
    schema.row_rules.push_back(ReadRowRule(rule, schema, *parent));
  }
}

std::string NameInRow(const std::string& column, Of of) {
  return fmt::format("{} of the {} row", column, kOtherRows.at(static_cast<size_t>(of) - 1));
}

}  // namespace twofold
