#include <map>

#include "output/tables/shuffle.h"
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

/// Collects the first column.
struct Collector : TableWriter {
  explicit Collector(Row& into) : cells(into) {}
  void Append(const OutputBlock& block) override {
    for (size_t r = 0; r < block.rows(); ++r) cells.emplace_back(block.text[0][r]);
  }
  void Finish() override {}
  Row& cells;
};

/// The numbers below `count` in shuffled order, each in a row of `padding` more bytes.
Row Shuffle(size_t count, size_t padding, size_t block_rows, uint64_t seed) {
  Rows rows;
  for (size_t r = 0; r < count; ++r) rows.push_back({std::to_string(r), std::string(padding, 'x')});
  Row order;
  const TableSink sink = [&](const OutputLayout&) { return std::make_unique<Collector>(order); };
  WriteRows(rows, block_rows, *Shuffled(sink, TestKey(seed))(TextLayout({"n", "padding"})));
  return order;
}

TEST(Shuffle, GivesEveryOrderEqually) {
  constexpr size_t kDraws = 6000;
  std::map<Row, double> shares;
  for (size_t seed = 0; seed < kDraws; ++seed) shares[Shuffle(3, 0, 2, seed)] += 1.0 / kDraws;
  ASSERT_EQ(shares.size(), 6);
  for (const auto& [order, share] : shares) EXPECT_NEAR(share, 1.0 / 6, Tolerance(6, kDraws));
}

TEST(Shuffle, KeepsEveryRowAndDependsOnNeitherBlocksNorSpooling) {
  constexpr size_t kShuffled = 100'000;
  Row order = Shuffle(kShuffled, 0, 1000, 1);
  EXPECT_EQ(order, Shuffle(kShuffled, 200, 777, 1));
  // In a uniform order, disjoint pairs of neighbours ascend independently, half of the time.
  double ascents = 0;
  for (size_t i = 0; i < kShuffled; i += 2)
    ascents += std::stoi(order[i]) < std::stoi(order[i + 1]) ? 1 : 0;
  EXPECT_NEAR(2 * ascents / kShuffled, 0.5, Tolerance(1, kShuffled / 2.0));
  std::ranges::sort(order);
  EXPECT_EQ(std::unique(order.begin(), order.end()) - order.begin(), kShuffled);
}

}  // namespace
}  // namespace twofold::csv_test
