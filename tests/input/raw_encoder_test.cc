#include "input/raw_encoder.h"

#include <gtest/gtest.h>

#include "input/column_match.h"
#include "schema/schema_io.h"
#include "support/checks.h"
#include "support/contains.h"
#include "support/text_table.h"

namespace twofold {
namespace {

std::pair<CodeBatch, TextColumns> Read(const TextTable& table) {
  const Schema schema = ParseSchema(R"(columns = [
    {name = "sex", values = ["F", "M"]}, {name = "age", type = "integer", bins = [0, 18, 99]},
    {name = "note", role = "keep"}, {name = "id", role = "drop"}])",
                                    "s.toml");
  const auto reader = SourceOf(table).open(nullptr);
  const RawEncoder encoder(schema, reader->info());
  CellBlock block;
  reader->Next(block);
  TextColumns kept;
  encoder.Keep(block, kept);
  return {encoder.Encode(block).codes(), kept};
}

std::string Refusal(const TextTable& table) {
  const std::string message = ErrorOf(ErrorKind::kInput, [&] { Read(table); });
  EXPECT_FALSE(Contains(message, "SECRET"));
  return message;
}

TEST(RawEncoder, MatchesColumnsInAnyOrderAndKeepsNothingElse) {
  const std::string long_note(100, 'n');
  const auto [codes, kept] =
      Read({{"note", "AGE ", "sex"}, {long_note, "40", "F"}, {" x", "7", "M"}});
  EXPECT_EQ(codes.columns, (std::vector<std::vector<Code>>{{0, 1}, {1, 0}, {}, {}}));
  EXPECT_EQ(kept[2][0], long_note);
  EXPECT_EQ(kept[2][1], " x");
  EXPECT_EQ(*(kept[2][1].data() + 2), '\0');
  EXPECT_EQ(kept[0].size(), 0);
}

TEST(RawEncoder, NamesTheFirstBadCellAndNeverShowsIt) {
  EXPECT_TRUE(Contains(Refusal({{"sex", "age", "note"}, {"F", "SECRET", ""}, {"SECRET", "1", ""}}),
                       "t.csv, line 2, column \"age\""));
}

TEST(RawEncoder, ShowsAHeaderCellOnlyInARealHeader) {
  EXPECT_TRUE(Contains(Refusal({{"sex", "age", "note", "phone"}}), "\"phone\""));
  EXPECT_TRUE(Contains(Refusal({{"SECRET", "40", "note"}}), "--no-header"));
  EXPECT_TRUE(Contains(Refusal({{"sex", "age", "note", "Sex"}}), "twice"));
  EXPECT_TRUE(Contains(Refusal({{"sex", "note"}}), "no column \"age\""));
}

TEST(DistinctNames, NeverTakesANameThatAnotherColumnHas) {
  EXPECT_EQ(DistinctNames({.columns = {{"a"}, {""}, {"a"}, {"a_2"}}}),
            (std::vector<std::string>{"a", "column2", "a_3", "a_2"}));
}

}  // namespace
}  // namespace twofold
