#include <algorithm>
#include <filesystem>

#include "base/json.h"
#include "files/small_file.h"
#include "input/csv/plain_tokenizer.h"
#include "input/csv/row_cutter.h"
#include "input/csv/splitter.h"
#include "privacy/random/random.h"
#include "support/csv.h"
#include "support/instruction_sets.h"

namespace twofold::csv_test {
namespace {

std::string Draw(RandomStream& random, const Row& pieces, size_t most) {
  std::string text;
  for (size_t n = random.Below(most + 1); n > 0; --n) text += pieces[random.Below(pieces.size())];
  return text;
}

/// Rows of three cells, in every spelling that is well formed.
std::string RandomRows(RandomStream& random, const CsvDialect& dialect, size_t rows) {
  const Row line_ends = {"\n", "\r\n", "\r"};
  std::string text;
  for (size_t cell = 0; cell < 3 * rows; ++cell) {
    if (dialect.padded) text += Draw(random, {" ", "\t"}, 2);
    if (const uint64_t kind = random.Below(4); kind == 0) {
      text += "\"q" + Draw(random, {"a", "\"\"", ",", " ", "é"}, 70) + "\"";
    } else if (kind == 1) {
      text += "\"q" + Draw(random, {"a", "\"\"", "\n", "\r\n", "\r"}, 9) + "\"";
    } else if (kind == 2 || cell % 3 == 0) {
      text += "u" + Draw(random, {"a", "\"", " ", "bcdefgh"}, 9);
    }
    text += Draw(random, {" "}, 1);
    text += cell % 3 < 2 ? "," : line_ends[random.Below(3)];
  }
  return text;
}

void ExpectSameAsPlain(const std::string& text, const CsvDialect& dialect) {
  const TextSample plain = Tokenize(text, /*whole=*/true, dialect, 1, SIZE_MAX);
  const RowShape shape{.dialect = dialect, .places = {0, 1, 2}, .most_cells = 3};
  TableInfo table;
  table.columns.resize(3);
  Lookahead bytes(std::make_unique<MemoryBytes>(text));
  RowCutter cutter(bytes, dialect, 1, "t.csv");
  CellBlock block;
  size_t row = 0;
  for (uint64_t line = 1; cutter.Next(block.bytes); line = cutter.line()) {
    SplitRows(shape, table, line, block);
    for (size_t r = 0; r < block.rows; ++r, ++row) {
      ASSERT_LT(row, plain.rows.size());
      ASSERT_EQ(block.positions[r], plain.rows[row].position);
      for (size_t c = 0; c < 3; ++c) ASSERT_EQ(block.at(r, c), plain.rows[row].cells[c]);
    }
  }
  EXPECT_EQ(row, plain.rows.size());
}

TEST(Tokenizer, AgreesWithThePlainOneOnEveryInstructionSet) {
  OnEveryInstructionSet([] {
    RandomStream random(TestKey(1));
    for (size_t trial = 0; trial < 200; ++trial) {
      const CsvDialect dialect{.padded = trial % 2 == 1};
      std::string text = RandomRows(random, dialect, 1 + trial % 20);
      if (trial % 3 == 0) text.resize(text.find_last_not_of("\r\n") + 1);
      ExpectSameAsPlain(text, dialect);
    }
  });
}

TEST(Tokenizer, AgreesWithThePlainOneAcrossBlocks) {
  RandomStream random(TestKey(2));
  for (const CsvDialect dialect : {CsvDialect{}, CsvDialect{.padded = true}}) {
    ExpectSameAsPlain(RandomRows(random, dialect, 60'000), dialect);
  }
}

TEST(Tokenizer, KeepsCrlfTogetherAtTheEdgeOfABlock) {
  for (size_t shift = 0; shift < 5; ++shift) {
    ExpectSameAsPlain(Repeat("a", kBlockBytes - 7 + shift) + ",b,c\r\nd,e,f\r\n", {});
  }
}

TEST(Tokenizer, BoundsTheRowsOfABlock) {
  const Table table = Read("a,b\n" + Repeat("1,2\n", 100'000));
  EXPECT_EQ(table.rows.size(), 100'000);
  EXPECT_EQ(table.lines.back(), 100'001);
  EXPECT_LE(std::ranges::max(table.block_rows), kBlockRows);
  EXPECT_LE(table.block_rows.size(), 100'000 / kBlockRows + 2);
}

TEST(RoundTrip, AnyTableWrittenAndReadAgainIsUnchanged) {
  RandomStream random(TestKey(3));
  const Row pieces = {"a", "Zz", "7", ",", ";", "\t", "|", "\"",
                      " ", "'",  "=", "-", "#", "é",  "中"};
  const Row breaks = {"a", "\n", "\r", "\r\n", "\"", " "};
  for (size_t trial = 0; trial < 300; ++trial) {
    Row names;
    for (size_t c = 0; c <= trial % 5; ++c) {
      names.push_back("n" + Draw(random, pieces, 3) + std::to_string(c));
    }
    Rows rows(1 + random.Below(trial % 10 == 0 ? 300 : 6));
    for (Row& row : rows) {
      for (size_t c = 0; c < names.size(); ++c) {
        // Line breaks and delimiters in one cell could look like swallowed rows, which are refused.
        row.push_back(Draw(random, random.Below(8) == 0 ? breaks : pieces, trial % 7 * trial % 40));
      }
    }
    const CsvStyle style{.delimiter = ",;\t"[trial % 3],
                         .excel = trial % 4 == 0,
                         .escape_formulas = false,
                         .compression = static_cast<Compression>(trial / 3 % 3)};
    const Table table = Read(Write(names, rows, style), {.header = true});
    ASSERT_EQ(table.names, names) << trial;
    ASSERT_EQ(table.rows, rows) << trial;
  }
}

Rows ExpectedRows(const Json& json, const Row& names) {
  Rows rows;
  for (const Json& item : json) {
    Row& row = rows.emplace_back();
    for (size_t c = 0; c < item.size(); ++c)
      row.push_back(item.is_array() ? item[c] : item[names[c]]);
  }
  if (json[0].is_array()) {
    EXPECT_EQ(rows[0], names);
    rows.erase(rows.begin());
  }
  return rows;
}

TEST(Conformance, PublicSuitesParseToTheirExpectedCells) {
  const char* data = std::getenv("TWOFOLD_DATA");
  if (data == nullptr) GTEST_SKIP() << "TWOFOLD_DATA does not name the folder of public data sets";
  size_t files = 0;
  const std::filesystem::path suites = std::filesystem::path(data) / "csv-conformance";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(suites)) {
    if (entry.path().extension() != ".csv") continue;
    ++files;
    const std::string name = entry.path().stem();
    SCOPED_TRACE(name);
    const std::string text = ReadSmallFile(entry, kBlockBytes);
    if (name == "bad-unescaped-quote") {
      EXPECT_EQ(Read(text).rows[0][1], "This \"quotes\" must be escaped");
    } else if (name.starts_with("bad-") || name == "all-empty" || name == "header-no-rows") {
      Refusal(text);
    } else {
      const Table table = Read(text);
      const auto expected = entry.path().parent_path().parent_path() / "json" / (name + ".json");
      EXPECT_EQ(table.rows,
                ExpectedRows(ParseJson(ReadSmallFile(expected, kBlockBytes), name), table.names));
    }
  }
  EXPECT_GT(files, 30);
}

}  // namespace
}  // namespace twofold::csv_test
