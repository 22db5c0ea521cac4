#include "inspect/audit/discovery.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text_index.h"
#include "boundary/discovery/census.h"
#include "boundary/discovery/noisy_counts.h"
#include "steps/domains/find_domains.h"
#include "steps/tally/margins.h"
#include "support/checks.h"
#include "support/contains.h"
#include "support/text_table.h"

namespace twofold {
namespace {

/// The probability of a draw of `least` or more, from the definition.
long double TailOf(const Gaussian& noise, int64_t least) {
  long double tail = 0;
  long double all = 0;
  const auto far = static_cast<int64_t>(20 * std::sqrt(noise.variance())) + 20;
  for (int64_t y = -far; y <= far; ++y) {
    const long double weight = std::exp(-static_cast<long double>(y * y) / (2 * noise.variance()));
    all += weight;
    if (y >= least) tail += weight;
  }
  return tail / all;
}

TEST(Threshold, IsTheLeastThatTheDiscreteTailAllows) {
  for (const long double rho : {100.0L, 3.0L, 1.0L, 0.1L, 1e-3L, 1e-6L}) {
    for (const long double delta : {1e-2L, 1e-9L, 1e-32L}) {
      const Gaussian noise = Gaussian::Costing(rho);
      const auto beyond = static_cast<int64_t>(noise.Beyond(delta));
      EXPECT_LE(TailOf(noise, beyond), delta) << rho << " " << delta;
      if (beyond > 1) {
        EXPECT_GT(TailOf(noise, beyond - 1), 0.97 * delta) << rho << " " << delta;
      }
    }
  }
}

Census CensusOf(const TextTable& table, size_t threads, size_t block_rows,
                size_t* readings = nullptr) {
  const TableSource source = SourceOf(table, "t", block_rows);
  CensusOptions options{.threads = threads};
  for (size_t c = 0; c < table[0].size(); ++c) options.columns.push_back({c, {}, 2000});
  Monitor quiet;
  const auto open = [&] {
    if (readings != nullptr) ++*readings;
    return source.open(nullptr);
  };
  return TakeCensus(open, options, quiet);
}

std::map<std::string, uint64_t> ValuesOf(const ColumnCensus& census) {
  std::map<std::string, uint64_t> values;
  for (const auto& [text, value] : census.values) values[text] = value.people;
  return values;
}

TEST(Census, HoldsExactlyTheValuesAboveItsFloorWhateverItForgot) {
  // Among ids that overflow the memory, values of 1 to 60 people come once early, and so are
  // forgotten before the others come at the end.
  constexpr size_t kRows = 250'000;
  TextTable table = {{"c"}};
  for (size_t row = 0; row < kRows; ++row) table.push_back({fmt::format("id{}", row)});
  for (size_t people = 1; people <= 60; ++people) {
    for (size_t i = 0; i < people; ++i)
      table[i == 0 ? people : kRows - 61 * i - people] = {fmt::format("v{}", people)};
  }
  std::map<std::string, uint64_t> exact;
  for (size_t row = 1; row <= kRows; ++row) ++exact[table[row][0]];
  std::erase_if(exact, [](const auto& value) { return value.second <= kRows / 8192; });
  for (const size_t threads : {1, 3}) {
    size_t readings = 0;
    const ColumnCensus census = CensusOf(table, threads, 1000 * threads, &readings).columns[0];
    EXPECT_EQ(census.floor, kRows / 8192);
    EXPECT_EQ(ValuesOf(census), exact);
    EXPECT_EQ(census.shape.kinds()[static_cast<size_t>(CellKind::kText)], kRows);
    EXPECT_EQ(readings, 2) << threads;
  }
}

TEST(Census, ReadsAColumnOfIdsOnce) {
  TextTable table = {{"c"}};
  for (size_t row = 0; row < 150'000; ++row) table.push_back({std::to_string(row)});
  size_t readings = 0;
  EXPECT_TRUE(CensusOf(table, 2, 5000, &readings).columns[0].values.empty());
  EXPECT_EQ(readings, 1);
}

TEST(Discovery, StaysWithinItsBudgetAndNamesNoLoneValue) {
  TextTable table = {{"word", "age", "moment", "price"}};
  for (uint64_t row = 0; row < 4000; ++row) {
    const uint64_t noise = Scatter(row);
    table.push_back(
        {row % 3 == 0 ? fmt::format("lone{}", row) : "common", std::to_string(noise % 90),
         fmt::format("{}/{}/2020 9:{:02}", noise % 28 + 1, noise / 31 % 12 + 1, noise / 999 % 60),
         fmt::format("{}.{}", noise % 5000, noise / 7 % 10)});
  }
  const Census census = CensusOf(table, 1, 1000);
  std::vector<OpenColumn> open;
  for (const std::string& name : table[0]) open.push_back({.column = {name}});
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const long double rho = ColumnCounts::kMostShare * 0.05L * open.size();
    NoisyCounts counts(census.columns, Account(rho, 1e-9, ColumnCounts::kValueRounds * open.size()),
                       TestKey(seed));
    const Domains found = FindDomains(counts, open, {.people = census.rows});
    EXPECT_LE(counts.account().spent(), rho);
    EXPECT_EQ(found.columns[0].column.values, (std::vector<std::string>{"common", "Other"}));
    EXPECT_EQ(found.columns[1].column.type, ColumnType::kInteger);
    EXPECT_EQ(found.columns[2].column.type, ColumnType::kTimestamp);
    EXPECT_EQ(found.columns[2].column.date_order, DateOrder::kDayMonthYear);
    EXPECT_EQ(found.columns[3].column.digits, 1);
  }
}

TEST(Discovery, ItsCountsAreAveragedWithTheLaterTablesByPrecision) {
  const Schema schema{
      .columns = {{.name = "c", .values = {"a", "b"}, .found = {{50, 8}, {50, 8}}}}};
  // Less the noise of its total, a cell of this table has a variance of 8 too.
  NoisyTables tables{.cells = {{70, 30}}};
  tables.strategy = {{{{0}, Gaussian::Costing(1.0L / 16)}}, {SingleRuns(2)}};
  const Share share = ColumnsFromTables(schema, tables, 100)[0][0];
  EXPECT_NEAR(share.value, 0.6, 1e-4);
  EXPECT_NEAR(share.StandardError(), 0.02, 1e-4);
}

TEST(Discovery, RefusesAQuestionBeyondItsBudget) {
  NoisyCounts counts({{Shape(2000)}}, Account(1), TestKey(1));
  counts.AskMarks(0, 0.5);
  EXPECT_THROW(counts.AskMarks(0, 0.2), std::logic_error);
}

std::string FailuresOf(const CountsMaker& make) {
  return fmt::format("{}", fmt::join(TestDiscovery(1e-3, make, 1e-9, TestKey(1)).failures, " "));
}

TEST(DiscoveryAudit, PassesTheRealCode) { EXPECT_EQ(FailuresOf(MakeNoisyCounts), ""); }

TEST(DiscoveryAudit, CatchesNarrowNoiseALowThresholdAndAPersonWhoCountsTwice) {
  EXPECT_TRUE(Contains(FailuresOf([](auto census, long double rho, double delta, const Key& key) {
                         return MakeNoisyCounts(std::move(census), 1.1L * rho, delta, key);
                       }),
                       "narrower"));
  EXPECT_TRUE(Contains(FailuresOf([](auto census, long double rho, double delta, const Key& key) {
                         return MakeNoisyCounts(std::move(census), rho, 1.5 * delta, key);
                       }),
                       "more often"));
  EXPECT_TRUE(Contains(FailuresOf([](auto census, long double rho, double delta, const Key& key) {
                         census[0].shape += Shape(census[0].shape);
                         return MakeNoisyCounts(std::move(census), rho, delta, key);
                       }),
                       "moves a table"));
}

}  // namespace
}  // namespace twofold
