// Whole pipelines on several threads, small enough to run under ThreadSanitizer.

#include <algorithm>
#include <array>
#include <tuple>

#include "boundary/protect/linked_people.h"
#include "boundary/protect/protect.h"
#include "boundary/protect/table_people.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/prepare/prepare.h"
#include "inspect/traps/trap_watch.h"
#include "schema/schema_io.h"
#include "steps/collect/collect.h"
#include "steps/publish/linked_rows.h"
#include "steps/publish/publish.h"
#include "steps/publish/report_lines.h"
#include "steps/publish/table_rows.h"
#include "steps/reports/shuffle.h"
#include "steps/tally/tally_io.h"
#include "support/csv.h"
#include "support/plans.h"
#include "support/text_table.h"

namespace twofold {
namespace {

constexpr size_t kThreads = 4;
/// More than two batches of reports, so that threads meet in every step.
constexpr size_t kPeople = 34'000;

constexpr std::string_view kTable = R"(
columns = [
  { name = "row", role = "keep" },
  { name = "town", role = "keep" },
  { name = "job", values = ["a", "b", "c"] },
  { name = "age", type = "integer", bins = [0, 30, 90] },
]
)";

constexpr std::string_view kLinked = R"(
unit = "people"
[[tables]]
name = "people"
key = ["id"]
columns = [{ name = "sex", values = ["f", "m"] }]
[[tables]]
name = "visits"
parent = { table = "people", columns = ["id"], max_rows = 2 }
columns = [{ name = "kind", values = ["a", "b"] }]
)";

TableSource CsvSource(std::string_view bytes) {
  return {[bytes](const Schema* schema) {
    return CsvReader(std::make_unique<MemoryBytes>(bytes), "t.csv", {}, schema,
                     [](const Place&, const Phrase&) {});
  }};
}

/// Equal texts have equal digests, and unequal ones make a short message.
std::string DigestOf(std::string_view text) { return ToHex(Hasher().Add(text).Finish().bytes()); }

class Pipelines : public testing::Test {
 protected:
  Pipelines() {
    RandomStream random(TestKey(1));
    for (size_t row = 0; row < kPeople; ++row) {
      const uint64_t job = random.Below(3);
      table += fmt::format("{},{},{},{}\n", row, random.Below(2) == 0 ? "North" : "South",
                           "abc"[job], 20 * job + random.Below(30));
    }
  }

  TableSink SinkTo(csv_test::MemoryFile& file) {
    return [this, &file](const OutputLayout& layout) { return CsvWriter(layout, {}, file, quiet); };
  }

  Sealed ProtectTable(const Keying& keying, bool shuffle, size_t threads) {
    TrapWatch traps(/*refuse_ids=*/true);
    TablePeople people(CsvSource(table), shuffle, traps);
    return Protect(people, plan, keying, threads, quiet);
  }

  std::string PublishTable(Sealed sealed, bool shuffle, size_t threads) {
    csv_test::MemoryFile file;
    TableRows rows(SinkTo(file));
    std::ignore = Publish(std::move(sealed), rows, {.shuffle = shuffle, .threads = threads}, quiet);
    return file.bytes;
  }

  /// Expects every person's kept cells once, and in their order unless they are `shuffled`.
  void ExpectEverybody(const std::string& released, bool shuffled) const {
    const auto kept = [](std::string_view csv) {
      std::vector<std::string_view> cells;
      for (; !csv.empty(); csv.remove_prefix(csv.find('\n') + 1)) {
        cells.push_back(csv.substr(0, csv.find(',', csv.find(',') + 1)));
      }
      return cells;
    };
    std::vector<std::string_view> given = kept(table);
    std::vector<std::string_view> found = kept(released);
    EXPECT_EQ(found == given, !shuffled);
    std::ranges::sort(given);
    std::ranges::sort(found);
    EXPECT_TRUE(found == given);
  }

  std::string table = "row,town,job,age\n";
  std::shared_ptr<const Plan> plan = SharedPlan(ParseSchema(kTable, "t.toml"), {.epsilon = 3});
  Keying keyed{.key = TestKey(2)};
  Monitor quiet;
};

TEST_F(Pipelines, AKeyedTableIsTheSameOnAnyNumberOfThreads) {
  for (const bool shuffle : {false, true}) {
    const auto release = [&](size_t threads) {
      return PublishTable(ProtectTable(keyed, shuffle, threads), shuffle, threads);
    };
    const std::string released = release(kThreads);
    ExpectEverybody(released, shuffle);
    EXPECT_EQ(DigestOf(released), DigestOf(release(1)));
  }
}

TEST_F(Pipelines, WithoutAKeyEverybodyIsPublishedOnce) {
  for (const bool shuffle : {false, true}) {
    ExpectEverybody(PublishTable(ProtectTable({}, shuffle, kThreads), shuffle, kThreads), shuffle);
  }
}

TEST_F(Pipelines, ACollectionIsTheSameOnAnyNumberOfThreads) {
  const auto collect = [&](size_t threads) {
    std::string lines;
    Sealed reported = ProtectTable({.key = keyed.key, .id = "row"}, true, threads);
    ShufflePeople(reported, threads, quiet);
    PublishReports(reported, threads, [&](std::string_view more) { lines += more; }, quiet);
    const ReportSources sources = {ReportBytes(lines, "reports")};
    const Tally tally = TallySources(sources, plan, {.threads = threads}, quiet);
    EXPECT_EQ(tally.rows(), kPeople);
    Sealed sealed = Collect(sources, plan, {.threads = threads}, quiet);
    sealed.key = TestKey(3);
    const std::string released = PublishTable(std::move(sealed), false, threads);
    ExpectEverybody(released, true);
    return std::vector{DigestOf(lines), TallyToJson(tally).dump(), DigestOf(released)};
  };
  EXPECT_EQ(collect(kThreads), collect(1));
}

TEST_F(Pipelines, KeyedLinkedTablesAreTheSameOnAnyNumberOfThreads) {
  // Linked tables have smaller batches.
  constexpr size_t kPatients = 9000;
  std::string people = "id,sex\n";
  std::string visits = "id,kind\n";
  for (size_t id = 0; id < kPatients; ++id) {
    people += fmt::format("{},{}\n", id, "fm"[id % 2]);
    for (size_t visit = 0; visit < id % 3; ++visit) {
      visits += fmt::format("{},{}\n", id, "ab"[(id + visit) % 2]);
    }
  }
  const LinkedInput input{"tables", {{"people", CsvSource(people)}, {"visits", CsvSource(visits)}}};
  const auto release = [&](size_t threads) {
    const LinkedSchema schema =
        PrepareLinked(input, ParseLinkedSchema(kLinked, "t.toml"), {}, {}, threads, quiet);
    const Record record = RecordOf(schema, Trust::kNobody);
    TrapWatch traps(/*refuse_ids=*/true);
    LinkedPeople patients(schema, record, input, traps);
    std::array<csv_test::MemoryFile, 2> files;
    LinkedRows rows(schema, record, {SinkTo(files[0]), SinkTo(files[1])});
    std::ignore =
        Publish(Protect(patients, SharedPlan(record.schema, {.epsilon = 4}), keyed, threads, quiet),
                rows, {.threads = threads}, quiet);
    EXPECT_EQ(std::ranges::count(files[0].bytes, '\n'), 1 + kPatients);
    EXPECT_GT(std::ranges::count(files[1].bytes, '\n'), kPatients / 2);
    return std::vector{DigestOf(files[0].bytes), DigestOf(files[1].bytes)};
  };
  EXPECT_EQ(release(kThreads), release(1));
}

TEST_F(Pipelines, AnEvaluationIsTheSameOnAnyNumberOfThreads) {
  const std::string released = PublishTable(ProtectTable(keyed, false, kThreads), false, kThreads);
  const auto evaluate = [&](size_t threads) {
    return Evaluate(CsvSource(table), CsvSource(released),
                    {.schema = plan->schema, .quasi = {"age"}, .threads = threads}, quiet);
  };
  EXPECT_EQ(evaluate(kThreads), evaluate(1));
}

}  // namespace
}  // namespace twofold
