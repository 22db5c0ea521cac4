#include "schema/linked/row_schema.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/code_sets.h"
#include "schema/masks.h"
#include "schema/row_rules.h"
#include "schema/structure.h"

namespace twofold {
namespace {

class RowSchemaMaker {
 public:
  RowSchemaMaker(const LinkedSchema& linked, size_t t, RowSchema& made)
      : linked_(linked),
        table_(linked.tables[t]),
        parent_(linked.tables[table_.parent()].schema),
        made_(made),
        wide_(made.schema) {}

  void Make() {
    const size_t own = table_.schema.columns.size();
    wide_ = table_.schema;
    for (size_t c = 0; c < own; ++c) made_.cells.push_back({Of::kOwn, c});
    made_.later = own;
    made_.cells.push_back({Of::kOwn, own});
    wide_.columns.push_back(
        {.name = "the place of the row", .role = Role::kKeep, .values = {"first", "later"}});
    MoveOwnRules();
    for (const RowRule& rule : table_.schema.row_rules) AddRule(rule);
    AddFirst();
    if (table_.order_by) AddOrder(*table_.order_by);
    StateImpliedRules(wide_);
    for (const size_t c : SequenceOrder(table_)) {
      for (const Of of : {Of::kFirst, Of::kPrevious, Of::kOwn}) {
        const size_t place = std::ranges::find(made_.cells, RowCell{of, c}) - made_.cells.begin();
        if (place < made_.cells.size()) made_.order.push_back(place);
      }
    }
    for (Column& copy : std::span(wide_.columns).subspan(own)) copy.role = Role::kKeep;
    RefuseContradiction();
  }

 private:
  /// In one file, a shared column is the parent's, whichever row it is asked of.
  size_t PlaceOf(RowCell cell) {
    if (linked_.one_file && parent_.columns[cell.column].published()) cell.of = Of::kParent;
    const size_t place = std::ranges::find(made_.cells, cell) - made_.cells.begin();
    if (place < made_.cells.size()) return place;
    Column copy = (cell.of == Of::kParent ? parent_ : table_.schema).columns[cell.column];
    if (linked_.one_file && cell.of == Of::kParent &&
        table_.schema.columns[cell.column].published()) {
      FailInput(In(linked_.source),
                "a rule asks for column {} of the parent, and that is not among the `shared` "
                "ones.\nAdd it there, or use `of = \"first\"`.",
                Named(copy.name));
    }
    if (copy.since) copy.since = PlaceOf({cell.of, *copy.since});
    if (cell.of != Of::kParent) copy.name = NameInRow(copy.name, cell.of);
    copy.applies_if.clear();
    copy.time_of.reset();
    copy.required = copy.weight = false;
    wide_.columns.push_back(std::move(copy));
    made_.cells.push_back(cell);
    return made_.cells.size() - 1;
  }

  template <typename CellOf>
  ComparingRule Moved(const ComparingRule& rule, CellOf cell_of) {
    ComparingRule moved;
    for (const auto& [c, codes] : rule.terms) Narrow(moved.terms, {PlaceOf(cell_of(c)), codes});
    for (const auto [left, right, below] : rule.comparisons)
      moved.comparisons.push_back({PlaceOf(cell_of(left)), PlaceOf(cell_of(right)), below});
    return moved;
  }

  void MoveOwnRules() {
    const auto own = [](size_t c) { return RowCell{Of::kOwn, c}; };
    for (ForbidRule& rule : wide_.forbid) rule.terms = Moved({rule.terms}, own).terms;
    for (ComparingRule& rule : wide_.comparing) rule = Moved(rule, own);
    for (size_t c = 0; c < made_.later; ++c) {
      const Column& column = table_.schema.columns[c];
      std::vector<ColumnCodes> conditions;
      std::optional<size_t> since;
      if (column.published()) conditions = Moved({column.applies_if}, own).terms;
      if (column.published() && column.since) since = PlaceOf(own(*column.since));
      wide_.columns[c].applies_if = std::move(conditions);
      wide_.columns[c].since = since;
    }
  }

  void Forbid(ComparingRule rule) {
    if (rule.comparisons.empty()) {
      wide_.forbid.push_back({std::move(rule.terms)});
    } else {
      wide_.comparing.push_back(std::move(rule));
    }
  }

  void AddRule(const RowRule& given) {
    bool between_rows = false;
    ComparingRule rule = Moved(given.rule, [&](size_t c) {
      between_rows |= given.cells[c].of == Of::kFirst || given.cells[c].of == Of::kPrevious;
      return given.cells[c];
    });
    if (const auto problem = RuleProblem(rule, wide_))
      FailInput(In(linked_.source), "{}", *problem);
    if (between_rows) Narrow(rule.terms, {made_.later, {1}});
    Forbid(std::move(rule));
  }

  void AddFirst() {
    std::vector<ColumnCodes> conditions = table_.schema.sequence.first;
    if (conditions.empty()) return;
    for (const auto& [c, codes] : conditions)
      Forbid({{{c, OtherCodes(codes, wide_.columns[c].size())}, {made_.later, {0}}}});
    conditions.push_back({made_.later, {1}});
    Forbid({std::move(conditions)});
  }

  void AddOrder(size_t c) {
    const Column& column = table_.schema.columns[c];
    const size_t ordered = column.binned() ? column.bin_count() : column.present();
    if (ordered < column.size())
      Forbid({{{c, OtherCodes(OtherCodes({}, ordered), column.size())}}});
    const size_t previous = PlaceOf({Of::kPrevious, c});
    if (AscendsInNumbers(column))
      return Forbid({{{made_.later, {1}}}, {{previous, c, /*below=*/false}}});
    const std::vector<size_t> ranks = RanksOf(column);
    for (size_t v = 0; v < ordered; ++v) {
      std::vector<Code> not_before;
      for (size_t u = 0; u < ordered; ++u) {
        if (ranks[u] >= ranks[v]) not_before.push_back(static_cast<Code>(u));
      }
      Forbid(
          {{{c, {static_cast<Code>(v)}}, {made_.later, {1}}, {previous, std::move(not_before)}}});
    }
  }

  void RefuseContradiction() const {
    const Masks masks(wide_, made_.order);
    const auto always = [&](const Masks::Mask& mask) {
      return mask.conditions.empty() && (mask.codes[0] == 0 || table_.max_rows() > 1);
    };
    if (!masks.contradiction() && std::ranges::none_of(masks.Of(made_.later), always)) return;
    FailInput(In(linked_.source),
              "the rules of {} contradict each other or its `first` or `order_by`: they leave no "
              "value "
              "for the first row, or none for a second.\nRemove a rule, or make it narrower.",
              linked_.one_file ? "the unit" : "table " + Quoted(table_.name));
  }

  const LinkedSchema& linked_;
  const PrivateTable& table_;
  const Schema& parent_;
  RowSchema& made_;
  Schema& wide_;
};

}  // namespace

RowSchema::RowSchema(const LinkedSchema& linked, size_t table) {
  RowSchemaMaker(linked, table, *this).Make();
}

std::vector<size_t> SequenceOrder(const PrivateTable& table) {
  std::vector<size_t> order = DrawOrder(table.schema);
  // What tells a row's place or its part in the unit comes first, since the rest depends on it.
  std::ranges::stable_partition(order, [&](size_t c) { return c == table.order_by; });
  std::ranges::stable_partition(order, [&](size_t c) { return c == table.role(); });
  return order;
}

}  // namespace twofold
