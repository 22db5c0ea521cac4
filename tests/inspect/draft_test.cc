#include "inspect/draft/draft.h"

#include <gtest/gtest.h>

#include <functional>

#include "base/json.h"
#include "base/text_index.h"
#include "inspect/draft/bins.h"
#include "schema/encoder.h"
#include "schema/schema_io.h"
#include "support/checks.h"
#include "support/contains.h"
#include "support/text_table.h"

namespace twofold {
namespace {

using Cell = std::function<std::string(uint64_t row, uint64_t noise)>;

TextTable Make(const std::string& name, size_t rows, const Cell& cell) {
  TextTable table = {{name, "flag"}};
  for (size_t row = 0; row < rows; ++row)
    table.push_back({cell(row, Scatter(row)), row % 2 ? "y" : "n"});
  return table;
}

/// Every draft must read back as itself, and have a place for every cell.
Column DraftOf(const std::string& name, size_t rows, const Cell& cell, const Roles& roles = {}) {
  const TextTable table = Make(name, rows, cell);
  Transcript said;
  const Draft draft = DraftSchema(SourceOf(table), roles, 2, said);
  EXPECT_EQ(SchemaToJson(ParseSchema(RenderDraft(draft), "d")), SchemaToJson(draft.schema));
  const Column& column = draft.schema.columns[0];
  EXPECT_EQ(Contains(said.notes, "dropped"), column.role == Role::kDrop);
  if (column.is_protected()) {
    const Encoder encoder(column, draft.schema.missing);
    for (size_t row = 1; row <= rows; ++row) EXPECT_TRUE(encoder.Encode(table[row][0]));
  }
  return column;
}

Cell From(const std::vector<std::string>& cells) {
  return [=](uint64_t row, uint64_t) { return cells[row % cells.size()]; };
}

TEST(Draft, SortsValuesAndMergesSpellings) {
  const Column column =
      DraftOf("c", 90, From({"10th", "Yes", "9th", "yes ", "Yes", "?", "", "a\"\n"}));
  EXPECT_EQ(column.values, (std::vector<std::string>{"9th", "10th", "a\"", "Yes"}));
  EXPECT_TRUE(column.nullable);
  EXPECT_EQ(DraftOf("c", 90, From({"US", "NA", "FR", "DE"})).values.size(), 4);
  EXPECT_EQ(DraftOf("c", 9, From({""})).size(), 1);
}

TEST(Draft, BinsMeasurementsAndListsCodes) {
  const Column pay = DraftOf("pay", 30000, [](auto, auto noise) {
    return noise % 3 == 0 ? "0" : fmt::format("{}.{:02}", noise % 90000 + 13, noise / 7 % 100);
  });
  EXPECT_EQ(pay.digits, 2);
  EXPECT_EQ(pay.bins[1], 1);
  EXPECT_GT(pay.bins.back(), 9001300);
  const auto zip = [](auto, auto noise) { return fmt::format("{:05}", noise % 300); };
  EXPECT_EQ(DraftOf("area", 9000, zip).values.size(), 300);
  const auto date = [](auto, auto n) {
    return fmt::format("{}/{}/2020", n % 28 + 1, n / 99 % 12 + 1);
  };
  EXPECT_EQ(DraftOf("seen", 500, date).date_order, DateOrder::kDayMonthYear);
}

TEST(Draft, AsksWhereDatesOrNumbersAreAmbiguous) {
  const auto date = [](auto, auto n) {
    return fmt::format("{}/{}/2020", n % 12 + 1, n / 99 % 12 + 1);
  };
  EXPECT_TRUE(
      Contains(ErrorOf(ErrorKind::kInput, [&] { DraftOf("d", 300, date); }), "--date-order"));
  const auto number = [](auto, auto noise) { return fmt::format("{},5", noise % 99); };
  EXPECT_TRUE(
      Contains(ErrorOf(ErrorKind::kInput, [&] { DraftOf("x", 300, number); }), "--decimal"));
}

TEST(Draft, DropsIdentifiersAndFreeTextUnlessAFlagNamesThem) {
  const Cell serial = [](auto row, auto) { return std::to_string(row * 7 % 500 + 1000); };
  const std::vector<std::pair<std::string, Cell>> cases = {
      {"c", serial},
      {"c", [](auto row, auto) { return fmt::format("u{}@example.org", row % 9); }},
      {"c", [](auto row, auto) { return fmt::format("1978.{}", row + 1); }},
      {"c", [](auto, auto noise) { return fmt::format("I said {} to them", noise); }},
      {"patient_nbr", [](auto, auto noise) { return std::to_string(noise % 100 * 37); }},
  };
  for (const auto& [name, cell] : cases) EXPECT_EQ(DraftOf(name, 500, cell).role, Role::kDrop);
  EXPECT_TRUE(DraftOf("c", 500, serial, {.protect = {"c"}, .rest = Role::kKeep}).binned());
  EXPECT_EQ(DraftOf("c", 500, serial, {.keep = {"c"}}).size(), 0);
  const Cell kind = [](auto, auto noise) { return std::to_string(noise % 26); };
  EXPECT_EQ(DraftOf("type_id", 500, kind).values.size(), 26);
}

TEST(Draft, DoesNotDependOnThreadsOrBlocks) {
  const TextTable table =
      Make("x", 40000, [](auto, auto noise) { return std::to_string(noise % 999983); });
  Monitor quiet;
  EXPECT_EQ(RenderDraft(DraftSchema(SourceOf(table, "t", 40000), {}, 1, quiet)),
            RenderDraft(DraftSchema(SourceOf(table, "t", 333), {}, 3, quiet)));
}

TEST(Bins, DoNotReachFarBeyondTheValues) {
  std::vector<int64_t> ages = {18, 66};
  for (int64_t age = 28; age < 56; ++age) ages.insert(ages.end(), 3, age);
  const std::vector<int64_t> bins = ChooseBins(ages, 18, 66, /*dates=*/false);
  EXPECT_EQ(bins.front(), 15);
  EXPECT_EQ(bins.back(), 70);
}

TEST(Bins, AscendAndEncloseAnySample) {
  for (uint64_t seed = 0; seed < 400; ++seed) {
    std::vector<int64_t> sample(1 + Scatter(seed) % 300);
    for (size_t i = 0; i < sample.size(); ++i) {
      const uint64_t noise = Scatter(seed * 1000 + i);
      sample[i] = static_cast<int64_t>((noise >> 8) % (uint64_t{2} << noise % (1 + seed % 16))) - 9;
    }
    const auto [least, most] = std::ranges::minmax(sample);
    const std::vector<int64_t> bins = ChooseBins(sample, least, most, seed % 3 == 0);
    ASSERT_TRUE(bins.size() >= 2 && bins.size() <= 30) << seed;
    ASSERT_TRUE(bins.front() <= least && bins.back() > most) << seed;
  }
}

}  // namespace
}  // namespace twofold
