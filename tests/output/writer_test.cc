#include "support/csv.h"

namespace twofold::csv_test {
namespace {

TEST(Writer, QuotesOnlyWhatNeedsIt) {
  const Rows rows = {{"a b", "x,y"}, {"5\"", " z"}, {"l\nm", ""}};
  EXPECT_EQ(Write({"p", "q"}, rows), "p,q\na b,\"x,y\"\n\"5\"\"\",\" z\"\n\"l\nm\",\n");
  EXPECT_EQ(Write({"p", "q"}, {{"a,b", "c"}}, {.delimiter = ';', .excel = true}),
            "\xEF\xBB\xBFp;q\r\na,b;c\r\n");
}

TEST(Writer, MarksARowWithoutValues) {
  EXPECT_EQ(Write({"p"}, {{""}, {"x"}}), "p\n\"\"\nx\n");
  EXPECT_EQ(Write({"p", "q"}, {{"", ""}}), "p,q\n\"\",\n");
}

TEST(Writer, EscapesFormulasAndNotNumbers) {
  for (const std::string cell : {"=1+1", "@SUM(A1)", "+A1", "-2+3", "-e1"}) {
    EXPECT_EQ(Write({"p"}, {{cell}}), "p\n'" + cell + "\n");
    EXPECT_EQ(Write({"p"}, {{cell}}, {.escape_formulas = false}), "p\n" + cell + "\n");
  }
  EXPECT_EQ(Write({"p"}, {{"\t=1"}}), "p\n\"'\t=1\"\n");
  for (const std::string cell : {"-3", "+2.5", "-1e-5", "-", "--", "a=b"}) {
    EXPECT_EQ(Write({"p"}, {{cell}}), "p\n" + cell + "\n");
  }
}

TEST(Writer, WritesLabelsThatReadBackUnderTheirSchema) {
  const std::string long_label(100, 'x');
  const Schema schema{
      .columns = {{.name = "=p", .values = {"a,b", "=c", long_label}, .nullable = true}}};
  MemoryFile file;
  Notes notes;
  const auto writer =
      CsvWriter({.columns = {{.column = schema.columns[0]}}, .missing = "NA"}, {}, file, notes);
  OutputBlock block;
  block.codes = {.rows = 5, .columns = {{0, 1, 2, 3, 1}}};
  writer->Render(block);
  writer->Append(block);
  writer->Finish();
  EXPECT_EQ(file.bytes, "'=p\n\"a,b\"\n'=c\n" + long_label + "\nNA\n'=c\n");
  EXPECT_TRUE(Has(notes.text, "3 cells"));
  const Table table = Read(file.bytes, {}, &schema);
  EXPECT_EQ(table.names, Row{"=p"});
  EXPECT_EQ(table.rows[1], Row{"=c"});
}

}  // namespace
}  // namespace twofold::csv_test
