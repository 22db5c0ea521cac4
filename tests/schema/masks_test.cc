#include "schema/masks.h"

#include "schema/code_sets.h"
#include "support/plans.h"

namespace twofold {
namespace {

bool AllHold(const std::vector<ColumnCodes>& terms, const std::vector<Code>& row) {
  return std::ranges::all_of(terms, [&](const ColumnCodes& term) {
    return std::ranges::count(term.codes, row[term.column]) > 0;
  });
}

/// The rows that the masks lead to from `turn` on. None of them may be a dead end.
size_t RowsReached(const Schema& schema, const Masks& masks, const std::vector<size_t>& order,
                   size_t turn, std::vector<Code>& row) {
  if (turn == order.size()) {
    for (const ForbidRule& rule : schema.forbid) EXPECT_FALSE(AllHold(rule.terms, row));
    return 1;
  }
  size_t rows = 0;
  const auto size = static_cast<Code>(schema.columns[order[turn]].size());
  for (Code v = 0; v < size; ++v) {
    const auto forbids = [&](const Masks::Mask& mask) {
      return std::ranges::count(mask.codes, v) > 0 && AllHold(mask.conditions, row);
    };
    row[order[turn]] = v;
    if (std::ranges::none_of(masks.Of(order[turn]), forbids))
      rows += RowsReached(schema, masks, order, turn + 1, row);
  }
  EXPECT_GT(rows, 0U);
  return rows;
}

size_t RowsAllowed(const Schema& schema, const std::vector<size_t>& rules) {
  size_t allowed = 0;
  for (size_t cell = 0; cell < 2 * 3 * 3 * 4; ++cell) {
    const std::vector<Code> row = {Code(cell % 2), Code(cell / 2 % 3), Code(cell / 6 % 3),
                                   Code(cell / 18)};
    allowed +=
        std::ranges::none_of(rules, [&](size_t r) { return AllHold(schema.forbid[r].terms, row); });
  }
  return allowed;
}

TEST(Masks, LeadToExactlyTheAllowedRowsOrNameRulesThatAllowNone) {
  RandomStream random(TestKey(1));
  size_t contradictions = 0;
  for (int run = 0; run < 500; ++run) {
    Schema schema = SchemaOfSizes({2, 3, 3, 4});
    std::vector<size_t> all;
    for (size_t left = 1 + random.Below(12); left > 0; --left) {
      all.push_back(all.size());
      ForbidRule& rule = schema.forbid.emplace_back();
      for (size_t c = 0; c < 4; ++c) {
        if (random.Below(2) == 0 && (c < 3 || !rule.terms.empty())) continue;
        std::vector<Code> codes = OtherCodes({}, schema.columns[c].size());
        for (size_t drop = 1 + random.Below(codes.size() - 1); drop > 0; --drop)
          codes.erase(codes.begin() + static_cast<ptrdiff_t>(random.Below(codes.size())));
        rule.terms.push_back({c, codes});
      }
    }
    const std::vector<size_t> order = DrawOrder(schema);
    const Masks masks(schema, order);
    std::vector<Code> row(4);
    if (masks.contradiction()) {
      ++contradictions;
      EXPECT_EQ(RowsAllowed(schema, masks.contradiction()->rules), 0U);
    } else {
      EXPECT_EQ(RowsReached(schema, masks, order, 0, row), RowsAllowed(schema, all));
    }
  }
  EXPECT_GT(contradictions, 20U);
  EXPECT_LT(contradictions, 400U);
}

TEST(DrawOrder, PutsAConditionBeforeWhatItGovernsAndOtherwiseLargeColumnsFirst) {
  Schema schema = SchemaOfSizes({3, 2, 9, 4, 3, 5});
  schema.columns[2].applies_if = {{1, {0}}, {5, {0}}};
  schema.columns[5].role = Role::kKeep;
  EXPECT_EQ(DrawOrder(schema), (std::vector<size_t>{1, 2, 3, 0, 4}));
}

}  // namespace
}  // namespace twofold
