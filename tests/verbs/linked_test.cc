#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "boundary/protect/exact_counts.h"
#include "boundary/protect/randomize.h"
#include "boundary/protect/read_units.h"
#include "inspect/prepare/prepare.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/records.h"
#include "steps/fit/agree.h"
#include "steps/plan/make_plan.h"
#include "support/checks.h"
#include "support/text_table.h"

namespace twofold {
namespace {

constexpr std::string_view kTiny = R"(
unit = "people"
[[tables]]
name = "people"
key = ["id"]
columns = [{ name = "sex", values = ["f", "m"] }]
[[tables]]
name = "visits"
key = ["visit"]
parent = { table = "people", columns = ["id"], max_rows = 2 }
columns = [{ name = "kind", values = ["a", "b"] }]
[[tables]]
name = "drugs"
parent = { table = "visits", columns = ["visit"], max_rows = 1 }
)";

struct Visit {
  Code kind;
  size_t drugs;
};
struct Person {
  Code sex;
  std::vector<Visit> visits;
};

/// Everybody with up to three visits, which is one above the bound, of up to two drugs each.
std::vector<Person> Everybody() {
  std::vector<Person> people = {{0, {}}, {1, {}}};
  for (size_t i = 0; people[i].visits.size() < 3; ++i) {
    for (size_t visit = 0; visit < 6; ++visit) {
      Person next = people[i];
      next.visits.push_back({static_cast<Code>(visit % 2), visit / 2});
      people.push_back(next);
    }
  }
  return people;
}

LinkedInput InputOf(const std::vector<Person>& people) {
  TextTable unit = {{"id", "sex"}};
  TextTable visits = {{"visit", "id", "kind"}};
  TextTable drugs = {{"visit"}};
  for (const Person& person : people) {
    unit.push_back({std::to_string(unit.size()), person.sex == 0 ? "f" : "m"});
    for (const Visit& visit : person.visits) {
      visits.push_back(
          {std::to_string(visits.size()), unit.back()[0], visit.kind == 0 ? "a" : "b"});
      drugs.resize(drugs.size() + visit.drugs, {visits.back()[0]});
    }
  }
  return {"tiny",
          {{"people", SourceOf(unit)}, {"visits", SourceOf(visits)}, {"drugs", SourceOf(drugs)}}};
}

/// A flat record, with 0 for the columns that are dropped.
using Row = std::vector<Code>;
/// A question and the set of codes reported for it, as bits.
using Answer = std::pair<size_t, uint64_t>;
using Report = std::vector<Answer>;
using Law = std::map<Report, long double>;

class LinkedTest : public testing::Test {
 protected:
  /// By the definition: each of the first two visits is as likely to be picked, and counts are
  /// clamped.
  [[nodiscard]] std::map<Row, double> DefinedRecords(const Person& person) const {
    std::map<Row, double> records;
    const size_t visits = std::min<size_t>(person.visits.size(), 2);
    for (size_t i = 0; i < std::max<size_t>(visits, 1); ++i) {
      Row row(record_.schema.columns.size());
      const auto set = [&](const std::string& name, size_t code) {
        row[*record_.schema.Find(name)] = code;
      };
      const auto set_field = [&](const std::string& name, auto of_visit) {
        const size_t value = visits == 0 ? 0 : of_visit(person.visits[i]);
        set(name, visits == 0 ? 2 : value);
        set("place(" + name + ")", visits == 0 ? 4 : 2 * i + value);
        set("previous(" + name + ")", visits == 0 ? 6
                                      : i == 0    ? value
                                                  : 2 + 2 * of_visit(person.visits[0]) + value);
      };
      set("people.sex", person.sex);
      set("count(visits)", visits);
      set_field("visits.kind", [](const Visit& visit) { return size_t{visit.kind}; });
      set_field("count(drugs)",
                [](const Visit& visit) { return std::min<size_t>(visit.drugs, 1); });
      records[row] += 1.0 / static_cast<double>(std::max<size_t>(visits, 1));
    }
    return records;
  }

  /// Adds every report of a form that begins with `start`, asking `left` more questions from
  /// `next`.
  static void Enumerate(const Plan& plan, const Form& form, const Row& row, size_t next,
                        size_t left, const Report& start, long double chance, Law& law) {
    if (left == 0) {
      law[start] += chance;
      return;
    }
    const size_t remaining = form.questions.size() - next;
    const long double asked = static_cast<long double>(left) / remaining;
    if (left < remaining)
      Enumerate(plan, form, row, next + 1, left, start, chance * (1 - asked), law);
    const Question& question = plan.questions[form.questions[next]];
    size_t truth = 0;
    for (const size_t c : question.columns) truth = truth * plan.schema.columns[c].size() + row[c];
    std::array<std::vector<uint64_t>, 2> sets;
    for (uint64_t set = 0; set < uint64_t{1} << question.channel.size; ++set) {
      if (std::cmp_equal(std::popcount(set), question.channel.width))
        sets[set >> truth & 1].push_back(set);
    }
    const long double hit = static_cast<long double>(question.channel.threshold) / kCertain;
    for (const bool inside : {false, true}) {
      for (const uint64_t set : sets[inside]) {
        Report report = start;
        report.emplace_back(form.questions[next], set);
        Enumerate(plan, form, row, next + 1, left - 1, report,
                  chance * asked * (inside ? hit : 1 - hit) / sets[inside].size(), law);
      }
    }
  }

  /// The exact distribution of a person's report.
  [[nodiscard]] Law LawOf(const Person& person, const Plan& plan) const {
    long double total = 0;
    for (const Form& form : plan.forms) total += form.weight;
    Law law;
    for (const auto& [row, chance] : DefinedRecords(person)) {
      for (const Form& form : plan.forms)
        Enumerate(plan, form, row, 0, form.ask, {}, chance * form.weight / total, law);
    }
    return law;
  }

  /// The logarithm of the greatest likelihood ratio between any two of `people`.
  [[nodiscard]] long double WorstLoss(const std::vector<Person>& people, const Plan& plan) const {
    std::map<Report, std::vector<long double>> chances;
    for (const Person& person : people) {
      for (const auto& [report, chance] : LawOf(person, plan)) chances[report].push_back(chance);
    }
    long double worst = 0;
    for (const auto& [report, each] : chances) {
      EXPECT_EQ(each.size(), people.size()) << "a report is impossible for somebody";
      worst = std::max(worst, std::log(std::ranges::max(each) / std::ranges::min(each)));
    }
    return worst;
  }

  /// Questions on more than two columns have too many reports to enumerate.
  [[nodiscard]] Plan PlanAt(double epsilon) const {
    return MakePlan(record_.schema, {.epsilon = epsilon, .question_columns = 2});
  }

  RawBatch Flat(const std::vector<Person>& people, RandomStream& random, uint32_t copies = 1) {
    std::vector<uint32_t> all(people.size());
    std::iota(all.begin(), all.end(), 0);
    const RawUnits units = ReadUnits(schema_, record_, InputOf(people), nullptr, monitor_);
    return RawBatch(RecordsOf(schema_, record_, units.rows, all, copies, random));
  }

  static constexpr size_t kCopies = 40'000;

  /// The widest gap between how often the real flattening and randomizer give `actual` a report,
  /// and its probability for `claimed`.
  double WorstGap(const Person& actual, const Person& claimed, const Plan& plan) {
    RandomStream random(TestKey(1));
    const Reports reports = Randomize(Flat(std::vector(kCopies, actual), random), plan, random);
    std::vector<Report> sent(kCopies);
    for (size_t q = 0; q < plan.questions.size(); ++q) {
      const size_t width = plan.questions[q].channel.width;
      for (size_t i = 0; i < reports.answers[q].rows.size(); ++i) {
        uint64_t set = 0;
        for (size_t j = 0; j < width; ++j)
          set |= uint64_t{1} << reports.answers[q].codes[i * width + j];
        sent[reports.answers[q].rows[i]].emplace_back(q, set);
      }
    }
    Law gaps = LawOf(claimed, plan);
    for (const Report& report : sent) gaps.at(report) -= 1.0L / kCopies;
    long double worst = 0;
    for (const auto& [report, gap] : gaps) worst = std::max(worst, std::abs(gap));
    return static_cast<double>(worst);
  }

  Monitor monitor_;
  LinkedSchema schema_ = PrepareLinked(InputOf({}), ParseLinkedSchema(kTiny, "tiny.toml"),
                                       std::nullopt, {}, 1, monitor_);
  Record record_ = RecordOf(schema_, Trust::kCurator);
  Person childless_{0, {}};
  Person fullest_{0, {{0, 1}, {1, 1}}};
  Person above_the_bound_{1, {{0, 0}, {1, 2}, {1, 1}}};
};

TEST_F(LinkedTest, AnyTwoPeopleDifferByAtMostEpsilon) {
  for (const double epsilon : {0.5, 2.0, 4.0, 12.0, 40.0}) {
    const Plan plan = PlanAt(epsilon);
    EXPECT_LE(plan.epsilon, epsilon);
    EXPECT_LE(WorstLoss(Everybody(), plan), plan.epsilon + 1e-15L) << epsilon;
  }
}

TEST_F(LinkedTest, NoChildrenAgainstTheMostAndMoreReachesTheBound) {
  for (const Person& other : {fullest_, above_the_bound_}) {
    EXPECT_NEAR(WorstLoss({childless_, other}, PlanAt(2)), 2, 1e-6);
  }
}

TEST_F(LinkedTest, TheExactCheckCatchesAnOverspentQuestion) {
  Plan plan = PlanAt(2);
  plan.questions.back().channel.threshold += kCertain / 1000;
  EXPECT_GT(WorstLoss(Everybody(), plan), plan.epsilon + 1e-3);
}

TEST_F(LinkedTest, ACuratorCountsEverybodysRecordsWithTheWeightsOfTheDefinition) {
  const std::vector<Person> people = Everybody();
  RandomStream random(TestKey(2));
  const RawBatch records = Flat(people, random, kRecordsOfUnit);
  for (size_t i = 0; i < people.size(); ++i) {
    std::map<Row, double> seen;
    for (size_t copy = 0; copy < kRecordsOfUnit; ++copy) {
      Row row;
      for (const auto& codes : records.codes().columns)
        row.push_back(codes.empty() ? 0 : codes[i * kRecordsOfUnit + copy]);
      ++seen[row];
    }
    for (auto& [row, weight] : seen) weight /= kRecordsOfUnit;
    EXPECT_EQ(seen, DefinedRecords(people[i])) << i;
  }
}

TEST_F(LinkedTest, AnyTwoPeopleMoveTheWeightedTablesByAtMostRho) {
  const Plan plan = MakePlan(record_.schema, {.epsilon = 1, .trust = Trust::kCurator});
  const Strategy strategy = StrategyFor(plan, 10'000);
  RandomStream random(TestKey(3));
  std::set<std::vector<double>> in_sigmas;
  for (const Person& person : Everybody()) {
    if (person.visits.size() > 2) continue;
    ExactCounts counts(plan);
    counts.Add(Flat({person}, random, kRecordsOfUnit),
               {1, std::vector<Row>(plan.schema.columns.size())});
    ASSERT_EQ(counts.rows(), 1U);
    std::vector<double> cells;
    for (size_t t = 0; t < strategy.tables.size(); ++t) {
      for (const int64_t cell : strategy.Statistic(strategy.tables[t], counts.tables()[t]))
        cells.push_back(static_cast<double>(cell) / std::sqrt(strategy.tables[t].noise.variance()));
    }
    in_sigmas.insert(std::move(cells));
  }
  double worst = 0;
  for (const std::vector<double>& one : in_sigmas) {
    for (const std::vector<double>& other : in_sigmas) {
      const auto square = [](double a, double b) { return (a - b) * (a - b) / 2; };
      worst = std::max(worst, std::inner_product(one.begin(), one.end(), other.begin(), 0.0,
                                                 std::plus(), square));
    }
  }
  EXPECT_LE(worst, TablesRho(plan));
  EXPECT_GT(worst, 0.7 * TablesRho(plan));
}

TEST_F(LinkedTest, RealReportsFollowTheExactLaw) {
  for (const Plan& plan : {PlanAt(2), PlanAt(40)}) {
    for (const Person& person : {childless_, fullest_, above_the_bound_}) {
      const auto cells = static_cast<double>(12 * LawOf(person, plan).size());
      EXPECT_LT(WorstGap(person, person, plan), Tolerance(cells, kCopies));
    }
  }
}

TEST_F(LinkedTest, TheCheckCatchesAPickOfTheFirstRowOnly) {
  Person truncated = above_the_bound_;
  truncated.visits[1] = truncated.visits[0];
  const Plan plan = PlanAt(40);
  const auto cells = static_cast<double>(12 * LawOf(truncated, plan).size());
  EXPECT_GT(WorstGap(truncated, above_the_bound_, plan), Tolerance(cells, kCopies));
}

TEST(CountBins, EveryCountLiesInItsBinOrIsClamped) {
  for (const size_t least : {0, 1, 7}) {
    for (const size_t most : {7, 24, 25, 40, 1000}) {
      const PrivateTable table{.count = CountBins(least, most)};
      const std::vector<int64_t>& edges = table.count.bins;
      ASSERT_EQ(std::pair(table.min_rows(), table.max_rows()), std::pair(least, most));
      EXPECT_EQ(edges[1], edges[0] + 1);
      EXPECT_LE(edges.size(), 32);
      for (size_t rows = least; rows <= most + 2; ++rows) {
        const auto clamped = static_cast<int64_t>(std::min(rows, most));
        const Code bin = CountCode(table, rows);
        EXPECT_TRUE(edges.at(bin) <= clamped && clamped < edges.at(bin + 1)) << rows;
      }
    }
  }
}

TEST_F(LinkedTest, SharesAgreeOnWhoHasRows) {
  using ByName = std::map<std::string, std::vector<double>>;
  const auto agreed = [&](const ByName& given, double variance) {
    FittedModel model{.columns = std::vector<ColumnModel>(record_.schema.columns.size())};
    std::vector<Shares> estimates(model.columns.size());
    for (const auto& [name, shares] : given) {
      const size_t place = *record_.schema.Find(name);
      model.columns[place].shares = shares;
      for (const double share : shares) estimates[place].push_back({share, variance, variance});
    }
    AgreeOnRows(schema_, record_, estimates, model);
    ByName result;
    for (const auto& [name, shares] : given)
      result[name] = model.columns[*record_.schema.Find(name)].shares;
    return result;
  };
  // Three equally precise estimates of having no visit: 0.2, 0.5 and 0.5.
  const ByName given = {{"count(visits)", {0.2, 0.6, 0.2}},
                        {"visits.kind", {0.1, 0.4, 0.5}},
                        {"count(drugs)", {0.25, 0.25, 0.5}}};
  const ByName expected = {{"count(visits)", {0.4, 0.45, 0.15}},
                           {"visits.kind", {0.12, 0.48, 0.4}},
                           {"count(drugs)", {0.35, 0.25, 0.4}}};
  for (const auto& [name, shares] : agreed(given, 1e-6)) {
    for (size_t v = 0; v < 3; ++v) EXPECT_NEAR(shares[v], expected.at(name)[v], 1e-9) << name;
  }
  // Estimates that say nothing leave the middle of the range.
  EXPECT_NEAR(agreed(given, 1e4).at("count(visits)")[0], 0.5, 1e-4);
}

}  // namespace
}  // namespace twofold
