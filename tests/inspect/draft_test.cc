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

using Texts = std::vector<std::string>;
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
    EXPECT_EQ(column.special, codes);
    const Column plain = DraftOf("c", 400, usual);
    EXPECT_TRUE(plain.special.empty());
    EXPECT_LE(column.bins.back() - column.bins.front(),
              1.2 * (plain.bins.back() - plain.bins.front()));
  }
  EXPECT_TRUE(DraftOf("c", 2000, Between(-5, 99)).special.empty());
}

TEST(Draft, DoesNotTakeWhatSomebodyTypedForACode) {
  for (const char* slip : {"about forty, I would guess", "me@example.org", "07700-900123"}) {
    EXPECT_EQ(DraftOf("c", 300, With(300, {slip}, Between(18, 90))).role, Role::kDrop) << slip;
  }
}

TEST(Draft, ListsNumbersThatAreLabelsAndMonthsThatBinsWouldRespell) {
  const auto scattered = [](auto, auto n) { return std::to_string(1000 + Scatter(n % 40) % 8000); };
  EXPECT_FALSE(DraftOf("c", 400, scattered).binned());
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
  EXPECT_EQ(first("born", 1921, 80), "192");
  EXPECT_EQ(first("dob", 1921, 20), "192");
  EXPECT_EQ(first("expires", 2021, 20), "202");
}

TEST(Draft, KeepsShortCodesThatDifferInCaseApart) {
  EXPECT_EQ(DraftOf("c", 90, With(30, {"aa"}, From({"AA", "Aa"}))).values.size(), 3);
  EXPECT_EQ(DraftOf("c", 90, From({"AABB", "AaBb", "aabb", "none"})).values.size(), 4);
  EXPECT_EQ(DraftOf("c", 90, From({"Yes", "YES", "No", "no"})).values.size(), 2);
  EXPECT_EQ(DraftOf("c", 90, With(45, {"m"}, From({"F", "M"}))).values, (Texts{"F", "M"}));
  EXPECT_EQ(
      DraftOf("c", 90, With(9, {"Le\u00a0Mans", "LE  MANS"}, From({"Le Mans", "Pau"}))).values,
      (Texts{"Le Mans", "Pau"}));
}

TEST(Draft, NeverListsTypedAnswersNamesOrAddresses) {
  const Cell nothing = From({""});
  const std::vector<std::pair<std::string, Cell>> cases = {
      {"q7", With(60, {"cat", "too far", "my back", "bus", "cost"}, nothing)},
      {"why_other", With(9, {"cat", "too far", "my back"}, nothing)},
      {"Comments", From({"We left after the flood", "None"})},
      {"Last Name", From({"Okor", "Lind", "Vasa"})},
      {"seen_by", From({"Dr. Okor", "Dr Lind"})},
      {"address", From({"1 Mill Lane", "22 Low Road"})},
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
  const Cell labels = With(300, {"Native Hawaiian or Pacific Islander"},
                           From({"White", "Black or African American"}));
  EXPECT_FALSE(DraftOf("race", 300, labels).other);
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
  const std::vector<int64_t> bins = ChooseBins(ages, ColumnType::kInteger);
  EXPECT_EQ(bins.front(), 15);
  EXPECT_EQ(bins.back(), 70);
}

TEST(Bins, AscendAndEncloseAllButAFewOfAnySample) {
  for (uint64_t seed = 0; seed < 400; ++seed) {
    std::vector<int64_t> sample(1 + Scatter(seed) % 300);
    for (size_t i = 0; i < sample.size(); ++i) {
      const uint64_t noise = Scatter(seed * 1000 + i);
      sample[i] = static_cast<int64_t>((noise >> 8) % (uint64_t{2} << noise % (1 + seed % 16))) - 9;
    }
    const auto bins = ChooseBins(sample, seed % 3 == 0 ? ColumnType::kDate : ColumnType::kInteger);
    ASSERT_TRUE(bins.size() >= 2 && bins.size() <= 30) << seed;
    const auto outside = [&](int64_t value) {
      return value < bins.front() || value >= bins.back();
    };
    ASSERT_LE(std::ranges::count_if(sample, outside), sample.size() < 20 ? 0 : 6) << seed;
  }
}

TEST(Bins, StayWithinNaturalBounds) {
  const auto bounds = [](const Cell& cell) {
    const Column column = DraftOf("c", 300, cell);
    return std::pair(column.bins.front(), column.bins.back() - 1);
  };
  using Bounds = std::pair<int64_t, int64_t>;
  EXPECT_EQ(bounds(Between(1, 31)), Bounds(1, 31));
  EXPECT_EQ(bounds(With(300, {"100"}, Between(0, 97))), Bounds(0, 100));
  EXPECT_EQ(bounds(With(10, {"<35", ">935"}, Between(36, 934))), Bounds(35, 935));
  EXPECT_EQ(bounds(Between(2, 9000)).first, 1);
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
