// For two values with the shares a and b, a relation with the log odds ratio L moves their joint
// share by about s = L·a(1 − a)·b(1 − b). If the plan measures that with the variance v, a fit that
// shrinks toward no relation keeps the part s² / (s² + v) of it, and errs with the variance
// s²v / (s² + v). Apart from any fit, a row keeps the part of it that its person's answers carry.
// The released table's misfit is added to the bound that follows from that.
// `bench/intervals grades` checks the bounds against real releases.

#include "steps/receipt/grades.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "steps/receipt/pair_noise.h"

namespace twofold {
namespace {

// A pair is measured if at least half of a relation that doubles the odds would show. Below that,
// replicates shrink a relation by too little to make up for what the release lost.
constexpr double kModerateRelation = std::numbers::ln2;
constexpr double kMeasuredPart = 0.5;
constexpr double kReliablePart = 0.8;
// Errors are bounded for a relation that multiplies the odds by e².
constexpr double kStrongRelation = 2;
// The rarer values of a column are graded as if they had the same share.
constexpr size_t kDistinctValues = 24;

/// One value of a column, or several alike.
struct GradedValue {
  double count = 1;
  double share = 0;
  /// The mean square error of its share in the release.
  double variance = 0;
  /// The part of its relations that a person's own answers carry into their row.
  double own = 0;
  /// Its part of the run that a curator counted it in.
  double of_run = 1;
};
using GradedValues = std::vector<GradedValue>;

void AddRuns(const Runs& runs, GradedValues& values) {
  std::vector<double> shares(RunCount(runs));
  for (size_t v = 0; v < runs.size(); ++v) shares[runs[v]] += values[v].share;
  for (size_t v = 0; v < runs.size(); ++v) values[v].of_run = values[v].share / shares[runs[v]];
}

/// The variance of a value's rank among the people of its run, if all ranks lie from 0 to 1.
double Blur(const GradedValue& value) {
  return (std::pow(value.share / value.of_run, 2) - value.share * value.share) / 12;
}

/// The total variation distance of a table whose cells have normal errors.
class ErrorSum {
 public:
  void Add(double cells, double variance) {
    deviations_ += cells * std::sqrt(variance);
    variances_ += cells * variance;
  }

  /// Its mean and two standard deviations, with `misfit`, rounded up. Cells that share a total err
  /// together, which multiplies the variance by `dependence`.
  [[nodiscard]] double Bound(double dependence, double misfit) const {
    constexpr double kFolded = 2 / std::numbers::pi;
    const double bound = misfit + deviations_ * std::sqrt(kFolded) / 2 +
                         std::sqrt(variances_ * (1 - kFolded) * dependence);
    return std::min(1.0, std::ceil(bound * 1000 - 1e-3) / 1000 + 0.0);
  }

 private:
  double deviations_ = 0;
  double variances_ = 0;
};

/// The mean square error of an estimate with this `variance`, shrunk to suit a truth of this
/// `size`.
double Shrunk(double size, double variance) {
  return variance > 0 ? 1 / (1 / (size * size) + 1 / variance) : 0;
}

double Dependence(size_t values) { return 1 + 1 / std::max(static_cast<double>(values) - 1, 1.0); }

/// The share that a column's reports give to value `v`, where they are published as they are.
double ReportedShare(const Channel& channel, const std::vector<double>& shares, size_t v) {
  if (channel.matrix.empty()) return std::lerp(channel.stray(), channel.hit(), shares[v]);
  double share = 0;
  for (size_t x = 0; x < shares.size(); ++x)
    share += shares[x] * std::ldexp(static_cast<double>(channel.matrix[x][v]), -53);
  return share;
}

class Grader {
 public:
  Grader(const Plan& plan, const Strategy& strategy, std::span<const ColumnModel> columns,
         double rows, const Misfits& misfits)
      : plan_(plan),
        strategy_(strategy),
        columns_(columns),
        rows_(rows),
        misfits_(misfits),
        rates_(AskingRates(plan)) {}

  [[nodiscard]] GradedValues ValuesOf(size_t c) const {
    const std::vector<double>& shares = columns_[c].shares;
    // All that is known of a kept column without values is that it is exact.
    if (shares.empty()) return {{.count = 2, .share = 0.5, .own = 1}};
    GradedValues values;
    for (const double share : shares) {
      const double least = std::min(0.5 / rows_, 0.5 / static_cast<double>(shares.size()));
      values.push_back({.share = std::clamp(share, least, 1 - least), .own = 1});
    }
    if (plan_.schema.columns[c].is_protected()) AddNoiseOf(c, values);
    if (c < strategy_.runs.size()) AddRuns(strategy_.runs[c], values);
    std::ranges::stable_sort(values, std::greater(), &GradedValue::share);
    if (values.size() <= kDistinctValues) return values;
    GradedValue rest{.count = static_cast<double>(values.size() - kDistinctValues), .of_run = 0};
    for (const GradedValue& value : std::span(values).subspan(kDistinctValues)) {
      rest.share += value.share / rest.count;
      rest.variance += value.variance / rest.count;
      rest.own += value.own / rest.count;
      rest.of_run += value.of_run / rest.count;
    }
    values.resize(kDistinctValues);
    values.push_back(rest);
    return values;
  }

  void GradeColumn(size_t c, const GradedValues& values, Json& json) const {
    const size_t size = plan_.schema.columns[c].size();
    ErrorSum error;
    for (const GradedValue& value : values) error.Add(value.count, value.variance);
    const double bound = size > 1 ? error.Bound(Dependence(size), MisfitOf({c})) : 0;
    const std::string_view grade = GradeOfError(bound, size);
    json["grade"] = grade == kReliable && IsRaked(c) ? kRoughGrade : grade;
    if (!IsRaked(c)) json["error_bound"] = bound;
    // Discovery saw no more of this number than a range, and its values are guesses within that.
    if (plan_.schema.discovery && plan_.schema.columns[c].bin_count() == 1) {
      json["grade"] = kNotMeasured;
      json.erase("error_bound");
    }
  }

  [[nodiscard]] Json GradePair(size_t a, size_t b, std::span<const GradedValues> values,
                               const PairNoise& noise) const {
    const auto& sources = noise.SourcesOf(a, b);
    ErrorSum error;
    double relation = 0;
    double shown = 0;
    for (const GradedValue& x : values[a]) {
      for (const GradedValue& y : values[b]) {
        const double room = x.share * (1 - x.share) * y.share * (1 - y.share);
        const double variance = noise.Variance(sources, x.share, y.share, x.of_run * y.of_run);
        const double own = x.own * y.own;
        const double moderate = std::pow(kModerateRelation * room, 2);
        relation += x.count * y.count * room;
        shown += x.count * y.count * room * std::max(own, moderate / (moderate + variance));

        const double strong = kStrongRelation * room;
        // Nothing measured how the relation changes within a run, which spans a part of its range.
        const double within_runs = strong * strong * (Blur(x) + Blur(y));
        const double of_relation =
            std::min(Shrunk(strong, variance) + within_runs, std::pow((1 - own) * strong, 2));
        const double of_margins = y.share * y.share * x.variance + x.share * x.share * y.variance;
        error.Add(x.count * y.count, of_relation + of_margins + (1 - own * own) * room / rows_);
      }
    }
    const Column& first = plan_.schema.columns[a];
    const Column& second = plan_.schema.columns[b];
    const bool coded = first.coded() && second.coded();
    const double bound =
        error.Bound(Dependence(first.size()) * Dependence(second.size()), MisfitOf({a, b}));
    Json json = {{"columns", Json::array({first.name, second.name})}, {"grade", kRoughGrade}};
    if (shown < kMeasuredPart * relation || bound > kUselessError) {
      json["grade"] = kNotMeasured;
    } else if (coded && !IsRaked(a) && !IsRaked(b)) {
      if (shown >= kReliablePart * relation && bound <= kReliableError) json["grade"] = kReliable;
      json["error_bound"] = bound;
    }
    json["retained"] = std::floor(100 * shown / relation) / 100;
    return json;
  }

 private:
  /// Raking moves the weights out of their bins, by as much as the totals ask for.
  [[nodiscard]] bool IsRaked(size_t c) const {
    return plan_.schema.columns[c].weight && !plan_.schema.totals.empty();
  }

  [[nodiscard]] double MisfitOf(const std::vector<size_t>& columns) const {
    const auto found = misfits_.find(columns);
    return found == misfits_.end() ? 0 : found->second;
  }

  void AddNoiseOf(size_t c, GradedValues& values) const {
    const ColumnModel& column = columns_[c];
    const double even = 1 / static_cast<double>(values.size());
    for (size_t v = 0; v < values.size(); ++v) {
      values[v].own = 0;
      values[v].variance = Shrunk(values[v].share + even, std::pow(column.standard_errors[v], 2));
    }
    for (size_t q = 0; q < rates_.size(); ++q) {
      const Question& question = plan_.questions[q];
      if (question.estimate_only || std::ranges::count(question.columns, c) == 0) continue;
      const bool own_matrix = !question.channel.matrix.empty();
      const Noise noise = own_matrix ? Noise() : NoiseOf(question.channel, values.size());
      for (size_t v = 0; v < values.size(); ++v) {
        GradedValue& value = values[v];
        const double spread = value.share * (1 - value.share);
        const double added =
            own_matrix ? rows_ * std::pow(column.standard_errors[v], 2) : noise.Added(value.share);
        value.own += rates_[q] * spread / (spread + added);
        if (plan_.preset().restore != Preset::Restore::kReport) continue;
        const double bias = ReportedShare(question.channel, column.shares, v) - column.shares[v];
        value.variance += bias * bias * std::numbers::pi / 2;
      }
    }
    // Drawing the rows adds no more than is unknown of them.
    for (GradedValue& value : values)
      value.variance += std::min(value.variance, value.share * (1 - value.share) / rows_);
  }

  const Plan& plan_;
  const Strategy& strategy_;
  std::span<const ColumnModel> columns_;
  double rows_;
  const Misfits& misfits_;
  std::vector<double> rates_;
};

}  // namespace

void AddGrades(const Plan& plan, const Strategy& strategy, std::span<const ColumnModel> columns,
               uint64_t rows, const Misfits& misfits, Json& json) {
  const std::vector<Column>& declared = plan.schema.columns;
  const auto people = static_cast<double>(std::max<uint64_t>(rows, 1));
  const Grader grader(plan, strategy, columns, people, misfits);
  std::vector<GradedValues> values(declared.size());
  std::vector<bool> paired(declared.size());
  std::vector<size_t> places;
  for (size_t c = 0; c < declared.size(); ++c) {
    if (declared[c].role == Role::kDrop) continue;
    values[c] = grader.ValuesOf(c);
    paired[c] = (!declared[c].coded() || declared[c].size() > 1) &&
                declared[c].level != RecordLevel::kStep && places.size() < kMostGradedColumns;
    if (paired[c]) places.push_back(c);
  }
  size_t next = 0;
  for (Json& entry : json.at("columns")) {
    const std::string name = entry.at("name");
    while (declared.at(next).name != name) ++next;
    if (declared[next].is_protected()) grader.GradeColumn(next, values[next], entry);
  }
  const PairNoise noise(plan, strategy, people, paired);
  Json pairs = Json::array();
  for (const size_t a : places) {
    for (const size_t b : places) {
      if (a < b && (declared[a].is_protected() || declared[b].is_protected()))
        pairs.push_back(grader.GradePair(a, b, values, noise));
    }
  }
  json["pairs"] = std::move(pairs);
}

void WidenBound(double share, Json& graded) {
  if (!graded.contains("error_bound") || share >= 1) return;
  const double bound = std::min(
      1.0, std::ceil(1000 * graded["error_bound"].get<double>() / std::max(share, 1e-9)) / 1000);
  graded["error_bound"] = bound;
  if (bound > kReliableError && graded["grade"] == Json(kReliable)) graded["grade"] = kRoughGrade;
}

GradeCounts::GradeCounts(const Json& graded) {
  for (const Json& one : graded) {
    const std::string grade = one.value("grade", "");
    reliable += grade == kReliable;
    rough += grade == kRoughGrade;
    not_measured += grade == kNotMeasured;
  }
}

std::string GradeCounts::Text() const {
  std::vector<std::string> parts;
  for (const auto& [count, grade] : {std::pair(reliable, kReliable), std::pair(rough, kRoughGrade),
                                     std::pair(not_measured, kNotMeasured)}) {
    if (count > 0) parts.push_back(Counted(count, grade, grade));
  }
  if (parts.size() > 2) parts = {parts[0] + ", " + parts[1], parts[2]};
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string NamePairs(const Json& pairs, std::string_view grade) {
  constexpr size_t kPairsNamed = 4;
  std::vector<std::string> names;
  size_t all = 0;
  for (const Json& pair : pairs) {
    if (pair.at("grade").get<std::string>() != grade || ++all > kPairsNamed) continue;
    const std::vector<std::string> columns = pair.at("columns");
    names.push_back(fmt::format("{} by {}", Quoted(columns.at(0)), Quoted(columns.at(1))));
  }
  const size_t more = all - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more > 0 ? " and " + Counted(more, "more", "more") : "");
}

}  // namespace twofold
