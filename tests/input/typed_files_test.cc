#include <unistd.h>

#include <fstream>

#include "files/small_file.h"
#include "input/table_file.h"
#include "input/typed/sqlite.h"
#include "output/tables/table_file.h"
#include "output/tables/typed_writers.h"
#include "privacy/random/random.h"
#include "support/csv.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;
using csv_test::Has;
using csv_test::Row;
using csv_test::Rows;

class Scratch {
 public:
  Scratch() { fs::create_directories(folder_); }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  fs::path operator/(const std::string& name) const { return folder_ / name; }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("typed-test-" + std::to_string(getpid()));
};

Rows ReadAll(const TableSource& source) {
  const auto reader = source.open(nullptr);
  Rows rows;
  for (CellBlock block; reader->Next(block);) {
    for (size_t r = 0; r < block.rows; ++r) {
      Row& row = rows.emplace_back();
      for (size_t c = 0; c < block.columns; ++c) row.emplace_back(block.at(r, c));
    }
  }
  return rows;
}

OutputLayout Layout(const std::vector<std::pair<std::string, Storage>>& columns) {
  OutputLayout layout;
  for (const auto& [name, storage] : columns) {
    layout.columns.push_back(
        {.column = {.name = name, .role = Role::kKeep},
         .index = layout.columns.size(),
         .declared = {.name = name, .storage = storage, .dialect = Dialect::kArrow}});
  }
  return layout;
}

class TypedFile : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "parquet" && !TWOFOLD_HAS_PARQUET) GTEST_SKIP() << "built without Arrow";
  }

  void Write(const OutputLayout& layout, const Rows& rows) {
    OutputSet outputs({}, /*force=*/true);
    csv_test::WriteRows(rows, 999, *FileSink(path, {}, outputs, monitor)(layout));
    outputs.Commit();
  }
  TableSource Source() { return FileSource(path, {}, monitor); }

  Scratch scratch;
  fs::path path = scratch / ("t." + GetParam());
  Monitor monitor;
};

const OutputLayout kEveryType = Layout({{"id", Storage::kInteger},
                                        {"text", Storage::kText},
                                        {"real", Storage::kReal},
                                        {"day", Storage::kDate},
                                        {"moment", Storage::kTimestamp},
                                        {"truth", Storage::kBoolean}});

Rows RandomRows(size_t count) {
  const std::vector<Row> choices = {
      {"a", "007", "=1+1", "<&>\"'", "北京", "two\nlines", "_x0041_", "\a", " padded", ".a"},
      {"0.1", "-2.5", "3", "1e+30", "0.000001", "0.30000000000000004"},
      {"2024-02-29", "1959-12-31", "1970-01-01", "1850-06-01"},
      {"2024-02-29 13:05:00", "1969-12-31 23:59:59.25", "2000-01-01"},
      {"true", "false"}};
  RandomStream random(TestKey(7));
  Rows rows;
  for (size_t r = 0; r < count; ++r) {
    Row& row = rows.emplace_back(1, std::to_string(static_cast<int64_t>(r * r) - 5));
    for (const Row& values : choices) {
      row.push_back(random.Below(8) == 0 ? "" : values[random.Below(values.size())]);
    }
  }
  return rows;
}

TEST_P(TypedFile, WhatIsWrittenIsReadAgain) {
  const Rows rows = RandomRows(20'000);  // More than a block.
  Write(kEveryType, rows);
  const Rows again = ReadAll(Source());
  ASSERT_EQ(again.size(), rows.size());
  for (size_t r = 0; r < rows.size(); ++r) ASSERT_EQ(again[r], rows[r]);
}

TEST_P(TypedFile, AReaderMayBeAbandoned) {
  Write(Layout({{"n", Storage::kInteger}}), Rows(60'000, {"1"}));
  CellBlock block;
  ASSERT_TRUE(Source().open(nullptr)->Next(block));
  EXPECT_LT(block.rows, 60'000U);
}

TEST_P(TypedFile, TheSameRowsGiveTheSameBytes) {
  Write(kEveryType, RandomRows(50));
  const std::string first = ReadSmallFile(path, 1 << 20);
  Write(kEveryType, RandomRows(50));
  EXPECT_EQ(ReadSmallFile(path, 1 << 20), first);
}

TEST_P(TypedFile, AFileCutShortIsAnInputError) {
  Write(kEveryType, RandomRows(2000));
  for (size_t size = fs::file_size(path) * 9 / 10; size > 0; size = size * 2 / 3) {
    fs::resize_file(path, size);
    EXPECT_TRUE(Has(ErrorOf(ErrorKind::kInput, [&] { ReadAll(Source()); }), path.string())) << size;
  }
}

TEST_P(TypedFile, ChangedBytesAreReadOrRefusedWithoutShowingACell) {
  Rows rows(40, {"1", "SECRET"});
  Write(Layout({{"id", Storage::kInteger}, {"text", Storage::kText}}), rows);
  const std::string whole = ReadSmallFile(path, 1 << 20);
  RandomStream random(TestKey(3));
  size_t refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string bytes = whole;
    for (int i = 0; i < 4; ++i)
      bytes[16 + random.Below(bytes.size() - 16)] = static_cast<char>(random.Below(256));
    std::ofstream(path, std::ios::binary) << bytes;
    try {
      ReadAll(Source());
    } catch (const Error& error) {
      ++refused;
      EXPECT_EQ(error.kind(), ErrorKind::kInput) << error.what();
      EXPECT_FALSE(Has(error.what(), "SECRET"));
    }
  }
  EXPECT_GT(refused, 0U);
}

TEST_P(TypedFile, OptionsForTextAreRefused) {
  Write(kEveryType, RandomRows(5));
  OutputSet outputs({}, /*force=*/true);
  ErrorOf(ErrorKind::kUsage, [&] { return FileSource(path, {.delimiter = ';'}, monitor); });
  ErrorOf(ErrorKind::kUsage, [&] { return FileSink(path, {.excel = true}, outputs, monitor); });
}

INSTANTIATE_TEST_SUITE_P(Formats, TypedFile,
                         testing::Values("parquet", "dta", "sav", "zsav", "sqlite", "xlsx"),
                         [](const auto& test) { return test.param; });

TEST(Worksheet, RefusesTheRowAfterItsLast) {
  const Scratch scratch;
  Monitor monitor;
  OutputSet outputs({}, /*force=*/false);
  const auto writer = FileSink(scratch / "t.xlsx", {}, outputs, monitor)(OutputLayout());
  OutputBlock block;
  block.codes.rows = 1'048'575;
  writer->Append(block);
  block.codes.rows = 1;
  EXPECT_TRUE(Has(ErrorOf(ErrorKind::kInput, [&] { writer->Append(block); }), "1,048,575 rows"));
}

TEST(Database, KeepsTablesKeysAndReferences) {
  const Scratch scratch;
  const fs::path path = scratch / "shop.db";
  {
    OutputSet outputs({}, /*force=*/false);
    const DatabaseWriter database(outputs.Stage(path), "shop.db");
    const auto orders = database.Sink({"order", {"id"}, {{{"who"}, "PEOPLE"}, {{"gone"}, "x"}}})(
        Layout({{"id", Storage::kInteger}, {"who", Storage::kInteger}}));
    const auto people = database.Sink({"people", {"a\"b"}})(Layout({{"a\"b", Storage::kInteger}}));
    csv_test::WriteRows({{"1", "7"}, {"2", "7"}}, 1, *orders);
    csv_test::WriteRows({{"7"}}, 1, *people);
    outputs.Commit();
  }
  ASSERT_TRUE(IsDatabase(path));
  const std::vector<DatabaseTable> tables = ListTables(path);
  ASSERT_EQ(tables.size(), 2U);
  EXPECT_EQ(tables[0].primary_key, Row{"id"});
  ASSERT_EQ(tables[0].foreign_keys.size(), 1U);
  EXPECT_EQ(tables[0].foreign_keys[0].parent, "people");
  EXPECT_EQ(tables[0].foreign_keys[0].parent_columns, Row{"a\"b"});
  EXPECT_EQ(ReadAll(DatabaseSource(path, "order")), (Rows{{"1", "7"}, {"2", "7"}}));
  EXPECT_TRUE(
      Has(ErrorOf(ErrorKind::kInput, [&] { ReadAll(DatabaseSource(path, {})); }), "--sheet"));
}

}  // namespace
}  // namespace twofold
