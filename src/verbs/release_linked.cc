#include "verbs/release_linked.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/names.h"
#include "base/progress_only.h"
#include "base/text.h"
#include "inspect/draft/prepare.h"
#include "inspect/draft/public_tables.h"
#include "privacy/boundary/flatten.h"
#include "privacy/boundary/randomize.h"
#include "schema/schema_io.h"
#include "steps/fit/agree.h"
#include "steps/plan/kept_domains.h"
#include "steps/publish/learn.h"
#include "steps/publish/linked_rows.h"
#include "steps/receipt/linked_receipt.h"
#include "steps/restore/regrow.h"

namespace twofold {
namespace {

void CheckLinkedOptions(const Budget& budget, const Keying& keying) {
  CheckBudget(budget);
  if (budget.column_epsilon) {
    FailUsage(
        "--column-epsilon cannot cover a person with several rows: their cells are as many as "
        "their rows, and that number is private.\nGive --epsilon, for a person with all their "
        "rows.");
  }
  if (budget.method != Method::kJoint) {
    FailUsage(
        "--method {} treats each column alone, so it cannot tie a person's rows together.\nLeave "
        "--method out.",
        Name(budget.method));
  }
  if (keying.id) {
    FailUsage(
        "--id cannot repeat the report of a person with several rows: it rests on a row picked at "
        "random, and a wave picks again.\n--key alone repeats a whole run.");
  }
}

void NoteLeftOut(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor) {
  std::vector<std::string> named = schema.left_out;
  for (const PrivateTable& table : schema.tables) named.push_back(table.name);
  for (const PublicTable& table : schema.public_tables) named.push_back(table.name);
  for (const std::string& name : input.names()) {
    if (FindName(name, named)) continue;
    monitor.Note(
        fmt::format("table {} is not in {}, and is left out.", Quoted(name), schema.source));
  }
}

/// What the steps after the privacy boundary may know of an input.
struct PastBoundary {
  std::vector<TableShape> shapes;
  /// For the random choices of those steps. It tells nothing of the noise in the reports.
  Key after;
};

/// Randomizes the records in a secret uniform order.
void StoreReports(const Flattened& people, const Key& key, ReportStore& store, Monitor& monitor) {
  const Plan& plan = *store.plan();
  const CodeBatch& records = people.records.codes();
  RandomStream random(key);
  std::vector<uint32_t> order(records.rows);
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(std::span(order));
  const size_t step = std::min<size_t>(BatchRows(plan), 4096);
  for (size_t first = 0; first < order.size(); first += step) {
    const auto part = std::span(order).subspan(first, std::min(step, order.size() - first));
    CodeBatch codes{part.size(), std::vector<std::vector<Code>>(records.columns.size())};
    TextColumns kept(records.columns.size());
    for (size_t c = 0; c < kept.size(); ++c) {
      const Role role = plan.schema.columns[c].role;
      for (const uint32_t person : part) {
        if (role == Role::kProtect) codes.columns[c].push_back(records.columns[c][person]);
        if (role == Role::kKeep) kept[c].Add(people.kept[c][person]);
      }
    }
    Reports reports = Randomize(RawBatch(std::move(codes)), plan, random);
    reports.kept = std::move(kept);
    store.Add(reports);
    monitor.Progress("Randomizing", first, order.size());
  }
}

PastBoundary RandomizePeople(const LinkedSchema& schema, const Record& record,
                             const LinkedInput& input, const std::optional<Key>& key,
                             ReportStore& store, Monitor& monitor) {
  // The same random bits on changed data would reveal both, so a key's bits follow from the data.
  std::optional<Key> digest;
  if (key) {
    RandomStream unused(Key::Fresh());
    ProgressOnly quiet(monitor);
    digest = Flatten(schema, record, input, key, unused, quiet).digest;
  }
  const Key run = key ? Hasher(*key)
                            .Add("linked run")
                            .Add(store.plan()->id)
                            .Add(ToHex(digest->bytes()))
                            .Finish()
                      : Key::Fresh();
  RandomStream picks(run.Derive("pick"));
  Flattened people = Flatten(schema, record, input, key, picks, monitor);
  if (digest && digest->bytes() != people.digest.bytes()) {
    FailInput("{}: a table changed while it was read.", input.source);
  }
  StoreReports(people, run.Derive("randomize"), store, monitor);
  return {std::move(people.shapes), run.Derive("restore")};
}

Released ReleasePeople(const LinkedSchema& schema, const LinkedInput& input,
                       const std::vector<TableSink>& sinks, const Budget& budget,
                       const Keying& keying, size_t threads, Monitor& monitor) {
  const Record record = RecordOf(schema);
  ReportStore store(std::make_shared<const Plan>(MakePlan(record.schema, budget)));
  const auto [shapes, after] = RandomizePeople(schema, record, input, keying.key, store, monitor);

  // Only reports and public inputs are used from here on.
  const Notation& notation = shapes[0].info.notation;
  const std::string asked = store.plan()->id;
  store.Recode(WithKeptDomains(store, notation, after, threads), notation);
  Tally tally = TallyReports(store, EmptyTally(store.plan()), threads, monitor);
  const Model model = Learn(tally, store, after, threads, monitor, [&](Model& fitted) {
    AgreeOnRows(schema, record, EstimateColumns(*tally.plan, tally.Total()), fitted);
  });
  const Regrower regrower(schema, record, model);
  TreeWriter writer(schema, shapes, sinks, after.Derive("write"));
  RandomStream draws(after.Derive("draws"));
  Coverage coverage;
  Reports reports;
  for (size_t batch = 0, written = 0; batch < store.batches(); ++batch) {
    store.Read(batch, reports);
    coverage.Add(*model.plan, reports);
    regrower.Regrow(reports, draws, [&](size_t table, size_t person, std::span<const Code> codes) {
      writer.Add(table, codes, reports.kept, person);
      if (++written % 4096 == 0) monitor.Progress("Restoring", batch, store.batches());
    });
  }
  writer.Finish();

  Json receipt = MakeReceipt(model, coverage, /*shuffled=*/true, keying.randomness());
  receipt["plan"] = asked;
  DescribeLinks(schema, record, receipt);
  if (const std::optional<std::string> warning = NoiseWarning(receipt)) monitor.Warn(*warning);
  return {std::move(receipt), std::move(tally)};
}

}  // namespace

Released ReleaseLinked(const LinkedInput& given, const LinkedSink& sink,
                       const LinkedOptions& options, Monitor& monitor) {
  CheckLinkedOptions(options.budget, options.keying);
  const LinkedInput input = Repeatable(given);
  const LinkedSchema schema =
      PrepareLinked(input, options.schema, options.unit, options.roles, options.threads, monitor);
  WarnOfDomains(schema.tables[0].schema, !options.schema, monitor);
  NoteLeftOut(schema, input, monitor);
  std::vector<TableSink> sinks;
  sinks.reserve(schema.tables.size());
  for (size_t t = 0; t < schema.tables.size(); ++t) sinks.push_back(sink(KeysOfPrivate(schema, t)));
  for (size_t p = 0; p < schema.public_tables.size(); ++p) {
    CopyTable(input.at(schema.public_tables[p].name), schema.PublicReading(),
              sink(KeysOfPublic(schema, p, input)), monitor);
  }
  return ReleasePeople(schema, input, sinks, options.budget, options.keying, options.threads,
                       monitor);
}

Released ReleaseByPerson(const TableSource& source, const TableSink& sink,
                         const TableOptions& options, const Grouping& grouping, Monitor& monitor) {
  CheckLinkedOptions(options.budget, options.keying);
  const LinkedSchema schema =
      PrepareByPerson(source, options.schema, grouping, options.roles, options.threads, monitor);
  WarnOfDomains(schema.tables[0].schema, !options.schema, monitor);
  return ReleasePeople(schema, InputByPerson(source, schema), {nullptr, sink}, options.budget,
                       options.keying, options.threads, monitor);
}

}  // namespace twofold
