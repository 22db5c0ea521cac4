#include "schema/encoder.h"

#include <gtest/gtest.h>

#include "base/buffer.h"
#include "base/text_column.h"
#include "privacy/random/random.h"
#include "support/checks.h"
#include "support/contains.h"

namespace twofold {
namespace {

/// The code by the fast paths, with other text after the cell, which the slow path must confirm.
int CodeOf(const Encoder& encoder, const std::string& cell) {
  const std::string padded = cell + std::string(kPadding, '7');
  const std::optional<Code> code = encoder.EncodePadded({padded.data(), cell.size()});
  EXPECT_EQ(code, encoder.Encode(cell)) << cell;
  std::vector<Code> codes(1 + cell.size() % 7);
  const auto same = [&](size_t) { return std::string_view(padded.data(), cell.size()); };
  EXPECT_EQ(encoder.CodesOf(same, codes), code.has_value()) << cell;
  EXPECT_EQ(codes, std::vector(codes.size(), code.value_or(kNoCode))) << cell;
  return code ? *code : -1;
}

TEST(Encoder, MatchesVariantSpellingsWhereUnambiguous) {
  const Encoder encoder({.values = {"Sète", "ab", "AB", "1", "=x", "02"}, .nullable = true},
                        {"NA"});
  const std::vector<std::pair<std::string, int>> cases = {
      {" Sète\u00a0", 0}, {"SE\u0300TE", 0}, {"ab", 1}, {"AB ", 2}, {"Ab", -1}, {"1.00", 3},
      {"10", -1},         {"'=x", 4},        {"2", -1}, {"", 6},    {"na", 6},  {"\xff", -1}};
  for (const auto& [cell, code] : cases) EXPECT_EQ(CodeOf(encoder, cell), code) << cell;
}

TEST(Encoder, ARunOfCellsShowsOneWithoutACodeAtAnyPlace) {
  const Encoder encoder({.values = {"a", "b"}}, {});
  for (size_t odd = 0; odd < 11; ++odd) {
    for (const auto& [text, code] : {std::pair("B", Code{1}), {"c", kNoCode}}) {
      TextColumn cells;
      for (size_t i = 0; i < 11; ++i) cells.Add(i == odd ? text : "a");
      std::vector<Code> codes(11);
      std::vector<Code> expected(11);
      expected[odd] = code;
      EXPECT_EQ(encoder.CodesOf([&](size_t i) { return cells[i]; }, codes), code != kNoCode);
      EXPECT_EQ(codes, expected);
    }
  }
}

TEST(Encoder, OtherTakesUndeclaredValuesButNotMissingOnes) {
  const Encoder encoder({.values = {"a", "b"}, .other = 1}, {"?"});
  EXPECT_EQ(CodeOf(encoder, "z"), 1);
  EXPECT_EQ(CodeOf(encoder, "?"), -1);
  EXPECT_TRUE(Contains(Worded(encoder.Explain("", "s")), "nullable"));
}

TEST(Encoder, FindsEveryValueOfAnyLengthAndNoNeighbour) {
  for (const size_t longest : {8, 16, 24, 32, 50}) {
    Column column;
    for (size_t v = 0; v < 3000; ++v) {
      column.values.push_back(std::string(v % (longest - 3), 'x') + std::to_string(v));
    }
    const Encoder encoder(column, {});
    for (size_t v = 0; v < column.values.size(); ++v) {
      ASSERT_EQ(CodeOf(encoder, column.values[v]), v);
      ASSERT_EQ(CodeOf(encoder, column.values[v] + '\0'), -1);
    }
  }
}

TEST(Encoder, BinsIntegersAsASearchWould) {
  RandomStream random(TestKey(1));
  for (const std::vector<int64_t>& bins :
       {std::vector<int64_t>{-5, 0, 1, 18, 121}, {10, 999, 5000, 70000, 12345678, 999999999}}) {
    const Encoder encoder({.type = ColumnType::kInteger, .bins = bins}, {});
    for (int i = 0; i < 5000; ++i) {
      const auto value = static_cast<int64_t>(random.Below(uint64_t{2} << random.Below(34))) - 7;
      const auto bin = std::upper_bound(bins.begin() + 1, bins.end() - 1, value) - bins.begin() - 1;
      ASSERT_EQ(CodeOf(encoder, std::to_string(value)), bin) << value;
    }
    EXPECT_EQ(CodeOf(encoder, "1:"), -1);
  }
}

TEST(Encoder, AnIntegerAtAnEdgeStartsItsBin) {
  for (const int64_t edge : {1, 4095, 4096, 4097, 65'536, 1'000'001, 99'999'999}) {
    const Encoder encoder({.type = ColumnType::kInteger, .bins = {0, edge, edge + 1, edge + 2}},
                          {});
    EXPECT_EQ(CodeOf(encoder, std::to_string(edge - 1)), 0) << edge;
    EXPECT_EQ(CodeOf(encoder, std::to_string(edge)), 1) << edge;
    EXPECT_EQ(CodeOf(encoder, std::to_string(edge + 1)), 2) << edge;
    EXPECT_EQ(CodeOf(encoder, std::to_string(3 * edge + 7)), 2) << edge;
  }
}

TEST(Encoder, ANumberMayMeanMissing) {
  const Encoder encoder({.type = ColumnType::kInteger, .bins = {0, 200}, .nullable = true}, {"99"});
  EXPECT_EQ(CodeOf(encoder, "99"), 1);
  EXPECT_EQ(CodeOf(encoder, "99.0"), 1);
  EXPECT_EQ(CodeOf(encoder, "98"), 0);
}

TEST(Scalar, ReadsNumbersAsPeopleSaveThem) {
  const Column column{.type = ColumnType::kDecimal, .digits = 2};
  const std::vector<std::pair<std::string, std::string>> cases = {{"1,234.5", "1234.50"},
                                                                  {"1 234", "1234.00"},
                                                                  {"-0.001", "-0.01"},
                                                                  {"1.5E3", "1500.00"},
                                                                  {"25e-2", "0.25"},
                                                                  {".5", "0.50"},
                                                                  {"($3)", "-3.00"},
                                                                  {"\u22122 €", "-2.00"},
                                                                  {"0.29", "0.29"},
                                                                  {"1,5", ""},
                                                                  {"0,123", ""},
                                                                  {"1.2.3", ""},
                                                                  {"-", ""},
                                                                  {"1e", ""},
                                                                  {"inf", ""}};
  for (const auto& [text, expected] : cases) {
    const auto units = ParseUnits(text, column, {});
    EXPECT_EQ(units ? FormatUnits(*units, column) : "", expected) << text;
  }
  EXPECT_EQ(ParseUnits("1.234,5", column, {.decimal = ','}), 123450);
  EXPECT_EQ(ParseUnits("9e99", column, {}), kMaxUnits);
}

TEST(Scalar, ReadsDatesThatHaveOneReading) {
  const Column column{.type = ColumnType::kDate};
  const auto read = [&](std::string_view text, std::optional<DateOrder> order = {}) {
    const auto days = ParseUnits(text, column, {.date_order = order});
    return days ? FormatUnits(*days, column) : "";
  };
  for (const char* text :
       {"2024-02-29", "2024/2/29 13:05", "2024-02-29T23:59:59Z", "29.02.2024", "2/29/2024",
        "29-Feb-24", "Thursday, February 29th, 2024", "20240229", "2024年2月29日"}) {
    EXPECT_EQ(read(text), "2024-02-29") << text;
  }
  for (const char* text : {"01/02/2024", "2023-02-29", "2024-13", "2024-02-29x", "12"}) {
    EXPECT_EQ(read(text), "") << text;
  }
  EXPECT_EQ(read("2024-02"), "2024-02-15");
  EXPECT_EQ(read("2024"), "2024-07-01");
  EXPECT_EQ(read("01/02/2024", DateOrder::kDayMonthYear), "2024-02-01");
  EXPECT_EQ(read("13/02/2024", DateOrder::kMonthDayYear), "");
  EXPECT_EQ(read("930107 00:00:00", DateOrder::kYearMonthDay), "1993-01-07");
  const Column births{.type = ColumnType::kDate, .bins = {-18000, 12000}};
  EXPECT_EQ(FormatUnits(*ParseUnits("5 Jan 32", births, {}), births), "1932-01-05");
  EXPECT_TRUE(Contains(Worded(Encoder(births, {}).Explain("01/02/2024", "s")), "--date-order"));
}

}  // namespace
}  // namespace twofold
