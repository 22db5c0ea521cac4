#include "inspect/draft/draft.h"

#include <gtest/gtest.h>

#include <functional>

#include "base/json.h"
#include "base/text_index.h"
#include "schema/encoder.h"
#include "schema/schema_io.h"
#include "support/checks.h"
#include "support/contains.h"
#include "support/text_table.h"

namespace twofold {
namespace {

using Texts = std::vector<std::string>;
using Cell = std::function<std::string(uint64_t row, uint64_t noise)>;

TextTable Make(const std::string& name, size_t rows, const Cell& cell) {
  TextTable table = {{name, "flag"}};
  for (size_t row = 0; row < rows; ++row)
    table.push_back({cell(row, Scatter(row)), row % 2 ? "y" : "n"});
  return table;
}

/// Every draft must read back as itself, and have a place for every cell.
Column DraftOf(const std::string& name, size_t rows, const Cell& cell, const Roles& roles = {},
               size_t min_count = 10) {
  const TextTable table = Make(name, rows, cell);
  Transcript said;
  const Draft draft = DraftSchema(SourceOf(table), roles, 2, said, {.min_count = min_count});
  EXPECT_EQ(SchemaToJson(ParseSchema(RenderDraft(draft), "d")), SchemaToJson(draft.schema));
  const Column& column = draft.schema.columns[0];
  EXPECT_EQ(Contains(said.notes, name + "\": dropped"), column.role == Role::kDrop);
  if (column.is_protected()) {
    const Encoder encoder(column, draft.schema.missing);
    for (size_t row = 1; row <= rows; ++row) EXPECT_TRUE(encoder.Encode(table[row][0]));
  }
  return column;
}

Cell From(const std::vector<std::string>& cells) {
  return [=](uint64_t row, uint64_t) { return cells[row % cells.size()]; };
}

Cell Between(int least, int most) {
  return [=](uint64_t, uint64_t noise) {
    return std::to_string(least + static_cast<int>(noise % (most - least + 1)));
  };
}

/// One row in `every` has one of `odd` instead.
Cell With(uint64_t every, const Texts& odd, const Cell& usual) {
  return [=](uint64_t row, uint64_t noise) {
    return row % every == 0 ? odd[row / every % odd.size()] : usual(row, noise);
  };
}

/// Days of the `years` from `first` on, given to `format` as year, its last digits, month and day.
Cell Days(int first, int years, const std::string& format) {
  return [=](uint64_t, uint64_t noise) {
    const uint64_t year = first + noise % years;
    return fmt::format(fmt::runtime(format), year, year % 100, noise / 101 % 12 + 1,
                       noise / 9973 % 28 + 1);
  };
}

TEST(Draft, SetsCodesApartFromNumbersAndDates) {
  const std::vector<std::pair<Texts, Cell>> cases = {
      {{"999"}, Between(18, 90)},
      {{"97", "98", "99"}, Between(0, 60)},
      {{"-9", "-8", "-1"}, Between(0, 80)},
      {{"9999"}, Between(100, 90000)},
      {{"<0.5", "N", "don't know"}, Between(1, 900)},
      {{"9999-12-31"}, Days(2010, 9, "{0}-{2:02}-{3:02}")},
      {{"1900-01-01", "0000-00-00"}, Days(2010, 9, "{0}-{2:02}-{3:02}")},
  };
  for (const auto& [codes, usual] : cases) {
    const Column column = DraftOf("c", 400, With(10, codes, usual));
    EXPECT_TRUE(std::ranges::is_permutation(column.special, codes)) << codes[0];
    const Column plain = DraftOf("c", 400, usual);
    EXPECT_TRUE(plain.special.empty());
    EXPECT_LE(column.bins.back() - column.bins.front(),
              1.2 * (plain.bins.back() - plain.bins.front()));
  }
  EXPECT_TRUE(DraftOf("c", 2000, Between(-5, 99)).special.empty());
}

TEST(Draft, DoesNotTakeWhatSomebodyTypedForACode) {
  for (const char* slip : {"about forty, I would guess", "me@example.org", "07700-900123"}) {
    const Column column = DraftOf("c", 300, With(300, {slip}, Between(18, 90)));
    EXPECT_TRUE(column.special.empty() && column.other == column.present()) << slip;
  }
}

TEST(Draft, ListsNumbersThatAreLabelsAndMonthsThatBinsWouldRespell) {
  const auto scattered = [](auto, auto n) { return std::to_string(1000 + Scatter(n % 40) % 8000); };
  EXPECT_FALSE(DraftOf("c", 400, scattered).binned());
  // Municipalities are numbered within their provinces.
  const auto nested = [](auto, auto n) { return std::to_string(1001 + n % 9 * 100 + n / 9 % 12); };
  EXPECT_EQ(DraftOf("c", 4000, nested).values.size(), 108);
  EXPECT_TRUE(DraftOf("c", 4000, Between(100'000'000, 900'000'000)).binned());
  const auto round = [](auto, auto n) { return std::to_string(Scatter(n % 40) % 800 * 100 + 100); };
  EXPECT_TRUE(DraftOf("c", 400, round).binned());
  EXPECT_EQ(DraftOf("c", 900, Days(2015, 3, "{0}{2:02}")).values.size(), 36);
  EXPECT_EQ(DraftOf("c", 900, Days(2015, 3, "{0}-{2:02}")).type, ColumnType::kMonth);
}

TEST(Draft, GivesTwoDigitYearsTheirCentury) {
  const auto first = [](const std::string& name, int from, int years) {
    const Column column = DraftOf(name, 400, Days(from, years, "{3}.{2}.{1:02}"));
    return FormatUnits(column.bins.front(), column).substr(0, 3);
  };
  EXPECT_EQ(first("born", 1951, 50), "195");
  EXPECT_EQ(first("dob", 1961, 20), "196");
  EXPECT_EQ(first("expires", 2021, 20), "202");
}

TEST(Draft, KeepsShortCodesThatDifferInCaseApart) {
  EXPECT_EQ(DraftOf("c", 90, With(4, {"aa"}, From({"AA", "Aa", "Aa"}))).values.size(), 3);
  EXPECT_EQ(DraftOf("c", 90, From({"AABB", "AaBb", "aabb", "none"})).values.size(), 4);
  EXPECT_EQ(DraftOf("c", 90, From({"Yes", "YES", "No", "no"})).values.size(), 2);
  EXPECT_EQ(DraftOf("c", 90, With(45, {"m"}, From({"F", "M"})), {}, 1).values, (Texts{"F", "M"}));
  EXPECT_EQ(DraftOf("c", 90, With(9, {"Le\u00a0Mans", "LE  MANS"}, From({"Le Mans", "Pau"})), {}, 1)
                .values,
            (Texts{"Le Mans", "Pau"}));
}

TEST(Draft, NeverListsRareAnswersNamesOrAddresses) {
  const Cell nothing = From({""});
  const std::vector<std::pair<std::string, Cell>> cases = {
      {"q7", With(60, {"cat", "too far", "my back", "bus", "cost"}, nothing)},
      {"Last Name", From({"Okor", "Lind", "Vasa"})},
      {"c", From({"192.0.2.1", "192.0.2.77:80"})},
      {"c", From({"2001:db8::1", "00-1B-44-11-3A-B7", "https://example.org/me"})},
  };
  for (const auto& [name, cell] : cases)
    EXPECT_EQ(DraftOf(name, 300, cell).role, Role::kDrop) << name;
  const Column mixed = DraftOf(
      "why", 300,
      With(100, {"I nurse my aunt on Fridays", "cat", "me@example.org"}, From({"Cost", "Time"})));
  EXPECT_EQ(mixed.values, (Texts{"Cost", "Time", "Other"}));
  EXPECT_EQ(mixed.other, 2);

  EXPECT_EQ(DraftOf("country_name", 300, From({"Chad", "Peru"})).values.size(), 2);
  EXPECT_EQ(DraftOf("race_other", 300, From({"No", "Yes"})).values.size(), 2);
}

TEST(Draft, SortsValuesAndMergesSpellings) {
  const Column column =
      DraftOf("c", 90, From({"10th", "Yes", "9th", "yes ", "Yes", "?", "", "a\"\n"}));
  EXPECT_EQ(column.values, (Texts{"9th", "10th", "?", "a\"", "Yes"}));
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
  EXPECT_EQ(pay.bins.back(), 9'000'000);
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
      {"record_id", serial},
      {"c", [](auto row, auto) { return fmt::format("u{}@example.org", row % 9); }},
      {"c", [](auto, auto noise) { return fmt::format("I said {} to them", noise); }},
      {"patient_nbr", [](auto, auto noise) { return std::to_string(noise % 100 * 37); }},
  };
  for (const auto& [name, cell] : cases) EXPECT_EQ(DraftOf(name, 500, cell).role, Role::kDrop);
  EXPECT_TRUE(DraftOf("id", 500, serial, {.protect = {"id"}, .rest = Role::kKeep}).binned());
  EXPECT_EQ(DraftOf("c", 500, serial, {.keep = {"c"}}).size(), 0);
  const Cell kind = [](auto, auto noise) { return std::to_string(noise % 26); };
  EXPECT_EQ(DraftOf("type_id", 900, kind).values.size(), 26);
}

TEST(Draft, DoesNotDependOnThreadsOrBlocks) {
  const TextTable table =
      Make("x", 40000, [](auto, auto noise) { return std::to_string(noise % 999983); });
  Monitor quiet;
  EXPECT_EQ(RenderDraft(DraftSchema(SourceOf(table, "t", 40000), {}, 1, quiet)),
            RenderDraft(DraftSchema(SourceOf(table, "t", 333), {}, 3, quiet)));
}

TEST(Bins, AscendAndLeaveOutFewerThanMinCountAtEitherEnd) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    std::vector<int64_t> numbers(40 + Scatter(seed) % 300);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const uint64_t noise = Scatter(seed * 1000 + i);
      numbers[i] =
          static_cast<int64_t>((noise >> 8) % (uint64_t{64} << noise % (1 + seed % 24))) - 19;
    }
    const Column column =
        DraftOf("c", numbers.size(), [&](auto row, auto) { return std::to_string(numbers[row]); });
    ASSERT_TRUE(column.bins.size() >= 2 && column.bins.size() <= 30) << seed;
    const auto below = [&](int64_t edge) {
      return std::ranges::count_if(numbers, [&](int64_t number) { return number < edge; });
    };
    ASSERT_LT(below(column.bins.front()), 10) << seed;
    ASSERT_LT(std::ssize(numbers) - below(column.bins.back()), 10) << seed;
  }
}

TEST(Bins, HaveNoEdgeThatOnePersonOrOneHouseholdMoves) {
  const Cell usual = [](auto, auto noise) {
    return fmt::format("{}.{:02}", 20000 + noise % 30000, noise / 7 % 100);
  };
  const Column one = DraftOf("c", 600, With(100, {"873412.57"}, usual));
  EXPECT_EQ(one.bins, DraftOf("c", 600, With(100, {"91234.11"}, usual)).bins);
  // A larger household has enough rows, and its amount is still no code and no edge.
  const Column large = DraftOf("c", 600, With(40, {"873412.57"}, usual));
  EXPECT_TRUE(large.special.empty());
  for (const int64_t edge : large.bins) EXPECT_EQ(edge % 10'000, 0);
}

TEST(Draft, FindsTimestampsDurationsAndPartialDates) {
  const Column moment = DraftOf("c", 600, Days(2020, 2, "{3:02}MAY{0}:09:{3:02}:00"));
  EXPECT_EQ(moment.type, ColumnType::kTimestamp);
  EXPECT_TRUE(moment.time_bins.front() >= 9 * 60 && moment.time_bins.back() <= 10 * 60);
  EXPECT_EQ(DraftOf("c", 600, Days(2020, 2, "{3}:{2:02}:00")).type, ColumnType::kDuration);
  const Cell years = With(2, {"1994", "1996-06"}, Days(1990, 9, "{0}-{2:02}-{3:02}"));
  EXPECT_EQ(DraftOf("c", 600, years).type, ColumnType::kDate);
  EXPECT_TRUE(DraftOf("c", 600, years).special.empty());
}

TEST(Bins, StayWithinNaturalBounds) {
  const auto bounds = [](const Cell& cell) {
    const Column column = DraftOf("c", 300, cell, {}, 1);
    return std::pair(column.bins.front(), column.bins.back() - 1);
  };
  using Bounds = std::pair<int64_t, int64_t>;
  EXPECT_EQ(bounds(Between(1, 31)), Bounds(1, 31));
  EXPECT_EQ(bounds(With(300, {"100"}, Between(0, 97))), Bounds(0, 100));
}

TEST(Bins, LeaveOutAnOutlierAndAGap) {
  EXPECT_LE(DraftOf("c", 300, With(300, {"48000000"}, Between(8000, 90000))).bins.back(), 100'000);
  const Column bedtime = DraftOf("c", 300, [](auto, auto noise) {
    return fmt::format("{:02}:{:02}", (21 + noise % 5) % 24, noise / 7 % 60);
  });
  ASSERT_EQ(bedtime.type, ColumnType::kTime);
  const auto gap = std::ranges::find(bedtime.bins, 2 * 60);
  ASSERT_NE(gap, bedtime.bins.end());
  EXPECT_EQ(gap[1], 21 * 60);
  EXPECT_LE(bedtime.bins.back(), 24 * 60);
}

}  // namespace
}  // namespace twofold
