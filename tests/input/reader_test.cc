#include "formats/limits.h"
#include "support/csv.h"

namespace twofold::csv_test {
namespace {

const Row kNames = {"sex", "town", "age"};
const Rows kRows = {{"F", "Sète", "31"}, {"M", "Nîmes", "47"}, {"F", "Nîmes", "52"}};
const std::string kHeader = "sex,town,age\n";
const std::string kBody = "F,Sète,31\nM,Nîmes,47\nF,Nîmes,52\n";

Schema People() {
  return {.columns = {{.name = "sex", .values = {"F", "M"}},
                      {.name = "town", .values = {"Nîmes", "Sète"}},
                      {.name = "age", .type = ColumnType::kInteger, .bins = {0, 50, 100}}}};
}

std::string Replace(std::string_view text, char from, std::string_view to) {
  std::string replaced;
  for (const char& c : text) replaced += c == from ? to : std::string_view(&c, 1);
  return replaced;
}

TEST(Reader, GivesTheCleanTableHoweverItWasSaved) {
  const std::string clean = kHeader + kBody;
  const Schema schema = People();
  for (const std::string& text : {
           clean,
           "\xEF\xBB\xBF" + clean,
           clean.substr(0, clean.size() - 1),
           clean + "\x1A",
           Replace(clean, '\n', "\r\n"),
           Replace(clean, '\n', "\r"),
           Replace(clean, '\n', "\r\r\n"),
           Replace(clean, '\n', "\n,,\n \n"),
           Replace(clean, '\n', ",\n"),
           kHeader + Replace(kBody, '\n', ",\n"),
           "sex,town,age,,\n" + kBody,
           "," + Replace(clean, '\n', "\n,"),
           Replace(clean, ',', ";"),
           Replace(clean, ',', "\t"),
           Replace(clean, ',', "|"),
           Replace(clean, ',', ", "),
           Replace(clean, ',', "  | "),
           "sep=:\n" + Replace(clean, ',', ":"),
           clean + "Total,,130\n",
           clean + ",,\nSource: a survey,,\nAll rights reserved",
           clean + "# end\n",
           "Health survey\n\n" + clean,
           "Health survey,,\nWave 3,,\n,,\n" + clean,
           "Survey, wave 3\n" + clean,
           "Survey, wave 3, final\n\n" + clean,
           "# made by a 5\" tool, in May, at noon, twice\n# x\n" + clean,
       }) {
    SCOPED_TRACE(text);
    for (const Schema* given : {static_cast<const Schema*>(nullptr), &schema}) {
      const Table table = Read(text, {}, given);
      EXPECT_EQ(table.names, kNames);
      EXPECT_EQ(table.rows, kRows);
    }
  }
}

TEST(Reader, SaysWhatItDetectedAndNothingOfAPlainFile) {
  EXPECT_EQ(Read(kHeader + kBody).notes, "");
  const Table table = Read("Title\nname;height\nAl;1,75\n;\nBo;1,6\n");
  for (const char* part : {"semicolons", "decimal commas", "line 2", "1 row without"}) {
    EXPECT_TRUE(Has(table.notes, part));
  }
  EXPECT_EQ(table.lines, (std::vector<uint64_t>{3, 5}));
}

TEST(Reader, LeavesSpacesThatAreNotTheFilesHabit) {
  EXPECT_EQ(Read("a,b,c\n1, x ,2\n3,y,4\n").rows[0][1], " x ");
  EXPECT_EQ(Read("a, b\n1, \" x, y\"\n").rows[0][1], " x, y");
}

TEST(Reader, AsksWhenTwoSeparatorsFit) {
  EXPECT_TRUE(Has(Refusal("a,b;c\n1,2;3\n"), "--delimiter"));
  EXPECT_EQ(Read("a,b;c\n1,2;3\n", {.delimiter = ';'}).names, (Row{"a,b", "c"}));
}

TEST(Reader, DetectsTheOrderOfDatesOnlyOnEvidence) {
  EXPECT_EQ(Read("d\n01/02/2020\n13/02/2020\n").notation.date_order, DateOrder::kDayMonthYear);
  EXPECT_EQ(Read("d\n01/02/2020\n02/13/2020\n").notation.date_order, DateOrder::kMonthDayYear);
  EXPECT_EQ(Read("d\n01/02/2020\n03/04/2020\n").notation.date_order, std::nullopt);
  EXPECT_EQ(Read("d\n13/02/2020\n02/13/2020\n").notation.date_order, std::nullopt);
}

TEST(Header, IsNeverAPerson) {
  for (const std::string& text : {kBody, "Title\n" + kBody, std::string("a@x.org,Al\nb@x.org,Bo\n"),
                                  "X,SECRET,99\n" + kBody, "#1,Sète,20\n" + kBody}) {
    const std::string message = Refusal(text);
    EXPECT_TRUE(Has(message, "--no-header"));
    EXPECT_FALSE(Has(message, "SECRET"));
  }
  EXPECT_TRUE(Has(Refusal("F,refused\n" + Repeat("F,30\nM,40\n", 5)), "--no-header"));
  EXPECT_EQ(Read(kBody, {.header = false}).rows, kRows);
  EXPECT_EQ(Read("id,2019,2020\nx,1,2\n", {.header = true}).names, (Row{"id", "2019", "2020"}));
}

TEST(Header, MayShareAWordWithItsColumn) {
  EXPECT_EQ(Read("smoker,age,sex\n" + Repeat("smoker,30,F\nnever,40,M\n", 5)).rows.size(), 10);
}

TEST(Header, IsCheckedAgainstTheSchema) {
  Schema schema = People();
  EXPECT_EQ(Read(kBody, {}, &schema).rows, kRows);
  EXPECT_FALSE(Has(Refusal("F,SECRET,20\n" + kBody, {}, &schema), "SECRET"));
  EXPECT_TRUE(Has(Refusal("Sète,F,20\nSète,M,30\n", {}, &schema), "--no-header"));
  EXPECT_TRUE(Has(Refusal(kBody + kHeader + kBody, {}, &schema), "above the header on line 4"));
  schema.header = false;
  EXPECT_EQ(Read("|a comment\n" + kBody, {}, &schema).rows, kRows);
}

TEST(Header, PassesOverASecondOneButNotARarePerson) {
  const std::string body = Repeat(kBody, 10);
  const Table table = Read(kHeader + "Your sex?,Your town?,Your age?\n" + body);
  EXPECT_EQ(table.names, kNames);
  EXPECT_EQ(table.rows.size(), 30);
  EXPECT_TRUE(Has(table.notes, "line 2"));
  EXPECT_EQ(Read(kHeader + "X,Paris,99\n" + body).rows.size(), 31);
  EXPECT_EQ(Read(kHeader + "F,Paris,refused\n" + body).rows.size(), 31);
  EXPECT_EQ(Read(kHeader + "a,b,c\n" + body, {.header = true}).rows.size(), 31);
}

TEST(Header, PassesOverUnits) {
  EXPECT_EQ(Read(kHeader + ",,years\n" + Repeat(kBody, 3)).rows.size(), 9);
}

TEST(Footer, IsNotedAndIsNeverARowCutShortOrACommonValue) {
  EXPECT_TRUE(Has(Read(kHeader + kBody + "Total,,130\n").notes, "line 5"));
  EXPECT_TRUE(Has(Refusal(kHeader + kBody + "Not sai"), "line 5"));
  EXPECT_EQ(Read("loss,age\nTotal,30\nPartial,40\nTotal,50\n").rows.size(), 3);
}

TEST(Footer, IsFoundWhereverABlockEnds) {
  const std::string footer = "Total,,130\n,,\nSource: " + Repeat("a survey ", 20) + ",,\n";
  // Short rows fill a block by their number, and long ones by their bytes.
  for (const std::string& row : {std::string("F,Sète,3\n"), "F," + Repeat("x", 1019) + ",3\n"}) {
    const size_t full = Read(kHeader + Repeat(row, 2 * kBlockRows)).block_rows[0];
    for (size_t people = full - 20; people < full + 20; ++people) {
      const Table table =
          Read((kHeader + Repeat(row, people)).append(footer).append(people % 2, '\x1A'));
      ASSERT_EQ(table.rows.size(), people);
      ASSERT_EQ(table.lines.back(), people + 1);
      ASSERT_TRUE(Has(table.notes, "line " + std::to_string(people + 2) + ":"));
    }
  }
}

TEST(Header, SkipRowsIgnoresQuotes) {
  const Table table = Read("\"open\nx,y,z\n" + kHeader + kBody, {.skip_rows = 2});
  EXPECT_EQ(table.rows, kRows);
  EXPECT_EQ(table.lines[0], 4);
}

TEST(Header, NamesAnIndexColumnAndRefusesRepeats) {
  EXPECT_EQ(Read(",a\n0,x\n1,y\n").names, (Row{"column1", "a"}));
  EXPECT_TRUE(Has(Refusal("a,b,a\n1,2,3\n"), "columns 1 and 3"));
}

TEST(Reader, RefusesMalformedRowsByLineWithoutShowingThem) {
  for (const size_t repeats : {1, 40'000}) {
    const std::string before = kHeader + Repeat(kBody, repeats);
    for (const char* row : {"F,SECRET\n", "F,Sète,3,SECRET\n", "F,Sète,3,\n", "F,\"SECRET,3\n",
                            "F,\"SEC\"RET,3\n", "F,SECRET\xE9,3\n"}) {
      const std::string message = Refusal(std::string(before).append(row).append(kBody));
      EXPECT_TRUE(Has(message, "line " + std::to_string(3 * repeats + 2)));
      EXPECT_FALSE(Has(message, "SEC"));
    }
  }
}

TEST(Reader, RefusesATableWithoutRows) {
  EXPECT_TRUE(Has(Refusal(""), "empty"));
  EXPECT_TRUE(Has(Refusal(kHeader + "\n,,\n"), "no rows"));
}

TEST(Reader, RefusesAValueUnderNoName) {
  EXPECT_TRUE(Has(Refusal("a,b,\n1,2,3\n" + Repeat("1,2,\n", 9)), "line 2, column 3"));
  EXPECT_TRUE(Has(Refusal("a,b,\n" + Repeat("1,2,\n", 2000) + "1,2,3\n"), "line 2002, column 3"));
}

TEST(Reader, RefusesRowsSwallowedByStrayQuotes) {
  for (const char* rows : {"\"F,Sète,31\nM\",Sète,31\n", "F,\"Sète,31\r\nF,Sète,9\r\nM,Sète\",31\n",
                           "F,Sète,\"31\n\nM,Sète,31\"\n"}) {
    const std::string message = Refusal((kHeader + kBody).append(rows).append(kBody));
    EXPECT_TRUE(Has(message, "line 5"));
    EXPECT_TRUE(Has(message, "look like rows"));
  }
  EXPECT_TRUE(Has(Refusal("sex,town,\"age\nF,Sète,31\"\n" + kBody, {.header = true}), "like rows"));
  EXPECT_EQ(Read("id,address\n1,\"12 Main St\nSpringfield, IL\"\n").rows.size(), 1);
}

TEST(Reader, TakesABlankRowForAPersonWhereTheSchemaAllowsOne) {
  Schema schema = People();
  EXPECT_EQ(Read(kHeader + ",,\n" + kBody, {}, &schema).rows.size(), 3);
  for (Column& column : schema.columns) column.nullable = true;
  EXPECT_EQ(Read(kHeader + ",,\n\n" + kBody, {}, &schema).rows.size(), 4);
}

TEST(Limits, HoldAtTheirEdges) {
  const std::string cell(kMaxCellBytes, 'x');
  EXPECT_EQ(Read("a,b\n1," + cell + "\n").rows[0][1].size(), kMaxCellBytes);
  EXPECT_TRUE(Has(Refusal("a,b\n1," + cell + "x\n"), "longer than 4 MB"));
  const std::string long_row = "\"" + std::string(kMaxRowBytes, 'x');
  EXPECT_TRUE(Has(Refusal(kHeader + kBody + long_row), "line 5: the row is longer"));

  std::string names = "c";
  for (size_t c = 1; c < kMaxColumns; ++c) names += ",c" + std::to_string(c);
  const std::string row = "\n1" + Repeat(",1", kMaxColumns - 1);
  EXPECT_EQ(Read(names + row).names.size(), kMaxColumns);
  EXPECT_TRUE(Has(Refusal(names + ",z" + row), "50,000 columns"));
  EXPECT_TRUE(Has(Refusal(kHeader + Repeat(kBody, 400) + Repeat(",", kBlockBytes)), "50,000"));
}

}  // namespace
}  // namespace twofold::csv_test
