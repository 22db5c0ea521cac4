#include "inspect/traps/trap_watch.h"

#include <gtest/gtest.h>

#include "base/text_index.h"
#include "schema/schema_io.h"
#include "support/contains.h"
#include "support/text_table.h"

namespace twofold {
namespace {

/// The warnings about a table whose rows are `cells(row, noise)`: a kept cell, and whether the
/// person smokes.
template <typename Cells>
std::string Warnings(const std::string& kept, size_t rows, Cells cells, bool shuffled = false) {
  TextTable table = {{kept, "smoker"}};
  for (size_t row = 0; row < rows; ++row) {
    const auto [cell, smokes] = cells(row, Scatter(row * 1000 + rows));
    table.push_back({std::to_string(cell), smokes ? "yes" : "no"});
  }
  const Schema schema{.columns = {{.name = kept, .role = Role::kKeep},
                                  {.name = "smoker", .values = {"no", "yes"}}}};
  const auto reader = SourceOf(table).open(nullptr);
  const RawEncoder encoder(schema, reader->info());
  TrapWatch watch(/*refuse_ids=*/true);
  watch.Start(schema, reader->info(), encoder);
  CellBlock block;
  for (size_t index = 0; reader->Next(block); ++index)
    watch.Observe(index, block, encoder.Encode(block));
  Transcript said;
  watch.Report(shuffled, said);
  return said.warnings;
}

TEST(TrapWatch, SeesASortedFileOfAnySize) {
  for (const size_t rows : {40, 30000}) {
    const auto sorted = [rows](size_t row, uint64_t) { return std::pair(0, row > rows / 2); };
    EXPECT_TRUE(Contains(Warnings("k", rows, sorted), "\"smoker\", so a row's place"));
    EXPECT_EQ(Warnings("k", rows, sorted, /*shuffled=*/true), "");
  }
}

TEST(TrapWatch, SeesTwinsAmongCodesAndAmongMeasurements) {
  const auto code = [](size_t, uint64_t noise) { return std::pair(noise % 3, noise % 3 == 1); };
  EXPECT_TRUE(
      Contains(Warnings("k", 100, code), "\"k\" all but determines the protected \"smoker\""));
  const auto level = [](size_t, uint64_t n) { return std::pair(n % 999999, n % 999999 > 700000); };
  EXPECT_TRUE(Contains(Warnings("k", 500, level), "determines"));
}

TEST(TrapWatch, SeesOneKeptValueThatMarksAProtectedOne) {
  // One in 30 has the weight 0 and smokes. So does one in `others` of the rest.
  const auto weights = [](uint64_t others) {
    return [others](size_t, uint64_t n) {
      const bool marked = n % 30 == 0;
      return std::pair(marked ? 0 : 1 + n / 30 % 90, marked || n / 9000 % others == 0);
    };
  };
  for (const size_t rows : {1000, 30000}) {
    EXPECT_TRUE(Contains(Warnings("k", rows, weights(50)),
                         "a value of the kept column \"k\" all but determines the protected"));
    EXPECT_EQ(Warnings("k", rows, weights(2)), "");
  }
}

TEST(TrapWatch, IsQuietOnManyKeptValuesBesideARareProtectedOne) {
  for (size_t rows = 50; rows < 9000; rows += 250) {
    const auto apart = [](size_t, uint64_t n) { return std::pair(n % 400, n / 400 % 12 == 0); };
    EXPECT_EQ(Warnings("k", rows, apart), "") << rows;
  }
}

TEST(TrapWatch, IsQuietOnRelatedColumnsInRandomOrder) {
  for (size_t rows = 1; rows < 400; rows += 3) {
    const auto related = [](size_t, uint64_t n) {
      return std::pair(n % 4, n / 4 % 10 < 3 + n % 4);
    };
    EXPECT_EQ(Warnings("k", rows, related), "") << rows;
  }
}

}  // namespace
}  // namespace twofold
