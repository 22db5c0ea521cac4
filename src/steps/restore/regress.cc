#include "steps/restore/regress.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/pipeline.h"
#include "steps/fit/measure.h"
#include "steps/restore/column_draw.h"
#include "steps/restore/column_fit.h"
#include "steps/restore/mixture.h"
#include "steps/restore/regressions.h"
#include "steps/tally/counter.h"

namespace twofold {
namespace {

/// The people of a short table are fitted on several times over, to be about so many.
constexpr size_t kLeastFitRows = 4096;
constexpr size_t kMostFitRows = 65'536;
/// These bound the vectors that one pass over all columns adds up, and the chances held at a time.
constexpr size_t kMostFitWork = 20'000'000;
constexpr size_t kMostHeldChances = 8'000'000;
/// The people are divided into parts of at most so many, for the threads.
constexpr size_t kPartRows = 8192;
/// The most tables that are balanced while fitting.
constexpr size_t kBalancedInFit = 32;

/// One, or an even number, which keeps two threads busy.
size_t PartCount(size_t rows) {
  const size_t count = (rows + kPartRows - 1) / kPartRows;
  return count + count % 2 * (count > 1);
}

std::vector<Reports> PartsOf(const Reports& sample, const Plan& plan) {
  const size_t copies =
      std::max<size_t>(std::min(kLeastFitRows, RegressionRows(plan)) / sample.rows(), 1);
  std::vector<Reports> parts(PartCount(sample.rows()));
  for (size_t copy = 0; copy < copies; ++copy) {
    for (size_t i = 0; i < parts.size(); ++i) {
      const size_t first = sample.rows() * i / parts.size();
      AppendRows(sample, first, sample.rows() * (i + 1) / parts.size() - first, parts[i]);
    }
  }
  return parts;
}

/// A sample differs from the whole by chance, and its own reports show by how much. The tables move
/// with it, by the part of the differences between people that their reports explain.
void FollowSample(const Tally& tally, const Reports& sample, const FittedModel& model,
                  std::vector<MeasuredTable>& tables) {
  Counter counter(EmptyTally(tally.plan, tally.crossings));
  counter.Add(sample);
  Tally reported = tally;
  reported.tables = {};
  std::map<std::vector<size_t>, std::vector<MeasuredTable>> found;
  for (const Tally* one : {&std::as_const(reported), &counter.tally()}) {
    for (MeasuredTable& table : MeasureTables(*one, model.columns))
      found[table.columns].push_back(std::move(table));
  }
  const auto rows = static_cast<double>(tally.rows());
  for (MeasuredTable& table : tables) {
    const std::vector<MeasuredTable>& both = found[table.columns];
    if (both.size() < 2 || both[0].runs != table.runs) continue;
    for (size_t i = 0; i < table.shares.size(); ++i) {
      double among_people = 1;
      for (size_t k = table.columns.size(), rest = i; k-- > 0; rest /= table.runs[k].size()) {
        const double share = model.columns[table.columns[k]].shares[rest % table.runs[k].size()];
        among_people *= share * (1 - share);
      }
      const double explained = among_people / (among_people + rows * both[0].variances[i] + 1e-300);
      table.shares[i] += explained * (both[1].shares[i] - both[0].shares[i]);
    }
  }
}

/// Each column's own table is the model's estimate, which has drawn on all the others.
std::vector<MeasuredTable> TablesToMeet(const FittedModel& model) {
  std::vector<MeasuredTable> tables;
  for (const Regression& regression : model.regressions) {
    const std::vector<double>& shares = model.columns[regression.column].shares;
    tables.push_back({{regression.column},
                      {SingleRuns(shares.size())},
                      shares,
                      std::vector<double>(shares.size())});
  }
  std::ranges::copy_if(model.measured, std::back_inserter(tables),
                       [](const MeasuredTable& table) { return table.columns.size() > 1; });
  return tables;
}

/// Without reports, people who agree in all that is known of them have the same chances, so one
/// row of a fit can stand for them all.
class AlikePeople {
 public:
  AlikePeople(std::span<const ColumnDraw> parts, bool all_differ) : parts_(parts) {
    for (size_t i = 0; i < parts.size(); ++i) {
      for (size_t row = 0; row < parts[i].rows(); ++row)
        people_.push_back({i, row, all_differ ? people_.size() : 0});
    }
    groups_ = all_differ ? people_.size() : 1;
  }

  /// Parts those who differ in a column that has become known.
  void Split(size_t column) {
    if (groups_ == people_.size()) return;
    std::unordered_map<uint64_t, size_t> found;
    found.reserve(2 * groups_);
    for (Person& person : people_) {
      const uint64_t both = person.group << 16 | parts_[person.part].known()[column][person.row];
      person.group = found.try_emplace(both, found.size()).first->second;
    }
    groups_ = found.size();
  }

  /// One row for each group. `priors` has what ColumnDraw::LogChances gave for each part.
  [[nodiscard]] FitParts Rows(std::span<const float* const> priors, size_t padded,
                              std::span<const MeasuredTable* const> tables,
                              std::span<const size_t> known) const {
    // In a narrow table, a regression may hold `known` columns that none of its `tables` has.
    std::set<size_t> needed;
    if (known.size() <= kMostTerms) needed.insert(known.begin(), known.end());
    for (const MeasuredTable* table : tables)
      needed.insert(table->columns.begin(), table->columns.end());
    std::vector<float> sizes(groups_);
    for (const Person& person : people_) ++sizes[person.group];
    FitParts rows(PartCount(groups_));
    for (auto& part : rows)
      part = std::make_unique<FitRows>(padded, parts_[0].known().size(),
                                       std::vector(needed.begin(), needed.end()));
    for (const auto& [part, row, group] : people_) {
      if (sizes[group] == 0) continue;
      rows[group * rows.size() / groups_]->Add(
          priors[part] + row * padded, std::exchange(sizes[group], 0), parts_[part].known(), row);
    }
    return rows;
  }

 private:
  struct Person {
    size_t part;
    size_t row;
    size_t group;
  };
  std::span<const ColumnDraw> parts_;
  std::vector<Person> people_;
  size_t groups_;
};

}  // namespace

bool DrawsByRegression(const Plan& plan) {
  return plan.preset().mixture() || !plan.schema.forbid.empty();
}

size_t RegressionRows(const Plan& plan) {
  size_t work = 1;
  size_t widest = 1;
  size_t earlier = 0;
  for (const Column& column : plan.schema.columns) {
    earlier += column.coded();
    if (!column.is_protected() || column.level != RecordLevel::kUnit) continue;
    widest = std::max(widest, Padded(column.size()));
    work += Padded(column.size()) / kLaneStep * std::min(earlier + 4, kMostTerms);
  }
  return std::min({std::clamp(kMostFitWork / work, kLeastFitRows, kMostFitRows),
                   kMostHeldChances / widest, 16 * BatchRows(plan)});
}

void FitRegressions(const Tally& tally, const Reports& sample, const Executor& executor,
                    FittedModel& model) {
  const Schema& schema = model.plan->schema;
  std::vector<MeasuredTable> tables = TablesToMeet(model);
  if (sample.rows() < tally.rows() && !model.plan->questions.empty())
    FollowSample(tally, sample, model, tables);

  // A table belongs to the regression of the last of its columns to be drawn.
  std::vector<size_t> turns(schema.columns.size());
  for (size_t turn = 0; turn < model.regressions.size(); ++turn)
    turns[model.regressions[turn].column] = turn;
  std::vector<std::vector<const MeasuredTable*>> by_turn(model.regressions.size());
  for (const MeasuredTable& table : tables) {
    size_t last = 0;
    for (const size_t c : table.columns) last = std::max(last, turns[c]);
    const auto of_unit = [&](size_t c) { return schema.columns[c].level == RecordLevel::kUnit; };
    if (std::ranges::all_of(table.columns, of_unit) && by_turn[last].size() < kMostTerms)
      by_turn[last].push_back(&table);
  }

  const std::vector<Reports> parts = PartsOf(sample, *model.plan);
  Regressions fitted(std::make_unique<Mixture>(model), schema, model.regressions);
  std::vector<ColumnDraw> people;
  people.reserve(parts.size());
  for (const Reports& part : parts) people.emplace_back(fitted, schema, part);
  AlikePeople alike(people, /*all_differ=*/!model.plan->questions.empty());
  std::vector<size_t> known;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!column.coded() || column.is_protected() || column.size() < 2) continue;
    known.push_back(c);
    alike.Split(c);
  }
  const std::vector<Balance> balanced = TablesToBalance(model, kBalancedInFit);
  for (size_t turn = 0; turn < model.regressions.size(); ++turn) {
    Regression& regression = model.regressions[turn];
    const auto for_parts = [&](auto work) { executor.ForEach(people.size(), work); };
    std::vector<const float*> priors(people.size());
    fitted.Unset(regression.column);
    for_parts([&](size_t i) { priors[i] = people[i].LogChances(regression.column); });
    // A report's likelihood is part of the chances, and must stay whole.
    Held held = ContextsToHold(schema, regression.column, known, by_turn[turn]);
    if (!held.all || known.size() < 2 || !model.plan->questions.empty()) held.contexts.clear();
    if (schema.columns[regression.column].size() > 1) known.push_back(regression.column);
    const FitParts rows =
        alike.Rows(priors, Padded(schema.columns[regression.column].size()), by_turn[turn], known);
    regression = FitColumn(schema, by_turn[turn], held.contexts, tally.rows(), rows, executor);
    if (turn + 1 == model.regressions.size()) break;
    fitted.Set(regression);
    for_parts([&](size_t i) {
      // These rows are thrown away, so their seed is public.
      RandomStream random(Key(Key::Bytes{}), turn * people.size() + i);
      people[i].Draw(regression.column, balanced[turn], random);
    });
    alike.Split(regression.column);
  }
}

}  // namespace twofold
