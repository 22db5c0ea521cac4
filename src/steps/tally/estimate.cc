#include "steps/tally/estimate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "steps/tally/margins.h"

namespace twofold {
namespace {

double Sum(const std::vector<uint64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

/// Averages the estimates of several groups of people by their precision.
class Pool {
 public:
  /// The variances in `shares` are those of one person's report.
  void Add(const Shares& shares, double people) {
    const double even = 1.0 / static_cast<double>(shares.size());
    double variance = even * (1 - even) + 1e-12;
    for (const Share& share : shares) variance += share.VarianceAt(even) * even;
    const double weight = people / variance;
    sums_.resize(shares.size());
    for (size_t v = 0; v < shares.size(); ++v) {
      sums_[v].value += weight * shares[v].value;
      sums_[v].absent += weight * weight * shares[v].absent / people;
      sums_[v].present += weight * weight * shares[v].present / people;
      sums_[v].step = std::max(sums_[v].step, weight * shares[v].step / people);
    }
    weight_ += weight;
    sampling_ += weight * weight / people;
  }

  [[nodiscard]] Shares Finish(double rows) const {
    Shares shares = sums_;
    const double square = weight_ * weight_;
    for (Share& share : shares) {
      share = {share.value / weight_, share.absent / square, share.present / square,
               std::max(0.0, sampling_ / square - 1 / rows), share.step / weight_};
    }
    return shares;
  }

 private:
  Shares sums_;
  double weight_ = 0;
  double sampling_ = 0;
};

Share NoisyShare(double value, const Noise& noise) {
  return {.value = value, .absent = noise.absent, .present = noise.present, .step = 1 / noise.gain};
}

/// Solves shares · matrix = frequencies.
Shares UnbiasMatrix(const Channel& channel, const std::vector<double>& frequencies) {
  const std::vector<std::vector<double>> inverse = Invert(channel.Probabilities());
  Shares shares(channel.size);
  for (size_t v = 0; v < shares.size(); ++v) {
    double square = 0;
    for (size_t y = 0; y < shares.size(); ++y) {
      shares[v].value += frequencies[y] * inverse[y][v];
      square += frequencies[y] * inverse[y][v] * inverse[y][v];
      shares[v].step = std::max(shares[v].step, std::abs(inverse[y][v]));
    }
    shares[v].absent = shares[v].present = std::max(0.0, square - shares[v].value);
  }
  return shares;
}

/// `frequencies` is the mean number of reported codes with each value.
Shares UnbiasView(const Plan& plan, View view, const std::vector<double>& frequencies) {
  const Channel* channel = ChannelOf(plan, view.source);
  if (channel != nullptr && !channel->matrix.empty()) return UnbiasMatrix(*channel, frequencies);
  const Noise noise = NoiseOf(plan, view);
  Shares shares;
  for (const double frequency : frequencies) {
    shares.push_back(NoisyShare((frequency - noise.offset) / noise.gain, noise));
  }
  return shares;
}

std::vector<Shares> FinishAll(const std::vector<Pool>& pools, double rows) {
  std::vector<Shares> columns;
  columns.reserve(pools.size());
  for (const Pool& pool : pools) columns.push_back(pool.Finish(rows));
  return columns;
}

/// Adds what a curator's tables say of each protected column.
std::vector<Shares> WithTables(std::vector<Shares> columns, const Plan& plan,
                               const NoisyTables& tables, double rows) {
  const std::vector<Shares> counted = ColumnsFromTables(plan.schema, tables, rows);
  for (size_t c = 0; c < columns.size(); ++c)
    columns[c] = Combine(std::move(columns[c]), counted[c]);
  return columns;
}

/// The variance of a product of two unbiased indicators, which is linear in the joint share once
/// the two columns' own shares are given.
Share ProductShare(double joint, const Noise& first, double a, const Noise& second, double b) {
  const auto at = [&](double both) {
    const double only_a = a - both;
    const double only_b = b - both;
    return both * ((1 + first.present) * (1 + second.present) - 1) +
           only_a * (1 + first.present) * second.absent +
           only_b * first.absent * (1 + second.present) +
           (1 - both - only_a - only_b) * first.absent * second.absent;
  };
  return {
      .value = joint, .absent = at(0), .present = at(1), .step = 1 / (first.gain * second.gain)};
}

}  // namespace

double Share::StandardError() const {
  return std::sqrt(std::max(0.0, VarianceAt(std::clamp(value, 0.0, 1.0))));
}

std::vector<Shares> EstimateColumns(const Plan& plan, const Counts& counts, Using reports) {
  const bool first_only =
      reports == Using::kFirstReports && plan.preset().ask == Preset::Ask::kValueTwice;
  std::vector<Pool> pools(plan.schema.columns.size());
  for (const View view : Views(plan)) {
    const bool asked = view.source < plan.questions.size();
    if (first_only && asked && !plan.questions[view.source].estimate_only) continue;
    const std::vector<uint64_t>& codes = counts.codes[view.source];
    const double people = Sum(codes) / static_cast<double>(WidthOf(plan, view.source));
    if (people == 0) continue;
    const std::vector<Code> values = ValuesOfCodes(plan, view);
    std::vector<double> frequencies(plan.schema.columns[view.column].size());
    for (size_t code = 0; code < codes.size(); ++code) {
      frequencies[values[code]] += static_cast<double>(codes[code]) / people;
    }
    pools[view.column].Add(UnbiasView(plan, view, frequencies), people);
  }
  std::vector<Shares> columns = FinishAll(pools, static_cast<double>(counts.rows));
  for (size_t c = 0; c < columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    if (column.coded() && column.size() == 1) columns[c] = {Share{.value = 1}};
  }
  return columns;
}

std::vector<Shares> EstimateColumns(const Tally& tally, Using reports) {
  return WithTables(EstimateColumns(*tally.plan, tally.Total(), reports), *tally.plan, tally.tables,
                    static_cast<double>(tally.rows()));
}

Shares EstimatePair(const Tally& tally, size_t first, size_t second) {
  const Plan& plan = *tally.plan;
  const Counts counts = tally.Total();
  const std::vector<Shares> alone = EstimateColumns(tally);
  const size_t rows = alone[first].size();
  const size_t width = alone[second].size();
  if (rows * width == 0) return {};
  Shares counted = PairFromTables(tally, alone, first, second);
  const std::vector<Runs>& runs = tally.tables.strategy.runs;
  if (!runs.empty() && (JoinsBins(runs[first]) || JoinsBins(runs[second]))) return counted;
  if (rows == 1 || width == 1) return alone[rows == 1 ? second : first];
  Pool pool;
  // `cell` takes the two values in the order in which the tally has them.
  const auto add = [&](size_t leading, double people, auto cell) {
    if (people == 0) return;
    Shares shares(rows * width);
    for (size_t a = 0; a < rows; ++a) {
      for (size_t b = 0; b < width; ++b) {
        shares[a * width + b] =
            leading == first ? cell(a, b, a * width + b) : cell(b, a, b * rows + a);
      }
    }
    pool.Add(shares, people);
  };
  const auto wanted = [&](size_t a, size_t b) {
    return std::minmax(a, b) == std::minmax(first, second);
  };

  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Question& question = plan.questions[q];
    if (std::ranges::count(question.columns, first) *
            std::ranges::count(question.columns, second) ==
        0)
      continue;
    double people = 0;
    const std::vector<double> joint = UnbiasQuestion(plan, counts, q, {first, second}, people);
    const Noise noise = NoiseOf(question.channel, joint.size());
    add(first, people, [&](size_t, size_t, size_t i) { return NoisyShare(joint[i], noise); });
  }
  for (size_t x = 0; x < tally.crossings.size(); ++x) {
    const Crossing& crossing = tally.crossings[x];
    if (!wanted(crossing.first.column, crossing.second.column)) continue;
    const CrossedShares crossed = UnbiasCrossing(plan, crossing, counts.together[x]);
    const Noise one = NoiseOf(plan, crossing.first);
    const Noise other = NoiseOf(plan, crossing.second);
    const auto own = [&](View view, size_t v) {
      return std::clamp(alone[view.column][v].value, 0.0, 1.0);
    };
    add(crossing.first.column, crossed.people, [&](size_t a, size_t b, size_t i) {
      return ProductShare(crossed.joint[i], one, own(crossing.first, a), other,
                          own(crossing.second, b));
    });
  }
  return Combine(pool.Finish(static_cast<double>(counts.rows)), counted);
}

std::vector<Shares> ForecastColumns(const Plan& plan, double rows) {
  const std::vector<double> rates = AskingRates(plan);
  std::vector<Pool> pools(plan.schema.columns.size());
  for (const View view : Views(plan)) {
    if (view.source >= rates.size()) continue;
    const size_t size = plan.schema.columns[view.column].size();
    const double even = 1.0 / static_cast<double>(size);
    const Channel& channel = plan.questions[view.source].channel;
    std::vector<double> frequencies(size, channel.matrix.empty() ? channel.width * even : 0);
    if (!channel.matrix.empty()) {
      for (const std::vector<double>& row : channel.Probabilities()) {
        for (size_t y = 0; y < size; ++y) frequencies[y] += row[y] * even;
      }
    }
    pools[view.column].Add(UnbiasView(plan, view, frequencies), rows * rates[view.source]);
  }
  return WithTables(FinishAll(pools, rows), plan, {StrategyFor(plan, static_cast<uint64_t>(rows))},
                    rows);
}

double ExpectedError(const Shares& shares) {
  double sum = 0;
  for (const Share& share : shares) sum += share.StandardError();
  return shares.empty() ? 1 : std::min(1.0, sum / std::sqrt(2 * std::numbers::pi));
}

std::vector<double> UnbiasQuestion(const Plan& plan, const Counts& counts, size_t question,
                                   std::array<size_t, 2> columns, double& people) {
  const Channel& channel = plan.questions[question].channel;
  const std::vector<Code> first = ValuesOfCodes(plan, {question, columns[0]});
  const std::vector<Code> second = ValuesOfCodes(plan, {question, columns[1]});
  const size_t width = plan.schema.columns[columns[1]].size();
  std::vector<double> shares(plan.schema.columns[columns[0]].size() * width);
  for (size_t code = 0; code < channel.size; ++code) {
    shares[first[code] * width + second[code]] += static_cast<double>(counts.codes[question][code]);
  }
  const Noise noise = NoiseOf(channel, shares.size());
  people = Sum(counts.codes[question]) / channel.width;
  for (double& share : shares) share = (share / std::max(people, 1.0) - noise.offset) / noise.gain;
  return shares;
}

CrossedShares UnbiasCrossing(const Plan& plan, const Crossing& crossing,
                             const std::vector<uint64_t>& together) {
  const auto first_width = static_cast<double>(WidthOf(plan, crossing.first.source));
  const auto second_width = static_cast<double>(WidthOf(plan, crossing.second.source));
  CrossedShares crossed{
      .people = Sum(together) / (first_width * second_width),
      .first = std::vector<double>(plan.schema.columns[crossing.first.column].size()),
      .second = std::vector<double>(plan.schema.columns[crossing.second.column].size()),
      .joint = std::vector<double>(together.size())};
  if (crossed.people == 0) return crossed;
  // Every report has a fixed number of codes, so the margins of the table count each side alone.
  const size_t width = crossed.second.size();
  for (size_t i = 0; i < together.size(); ++i) {
    crossed.joint[i] = static_cast<double>(together[i]) / crossed.people;
    crossed.first[i / width] += crossed.joint[i] / second_width;
    crossed.second[i % width] += crossed.joint[i] / first_width;
  }
  const Noise one = NoiseOf(plan, crossing.first);
  const Noise other = NoiseOf(plan, crossing.second);
  for (size_t i = 0; i < together.size(); ++i) {
    crossed.joint[i] += one.offset * other.offset - other.offset * crossed.first[i / width] -
                        one.offset * crossed.second[i % width];
    crossed.joint[i] /= one.gain * other.gain;
  }
  for (double& share : crossed.first) share = (share - one.offset) / one.gain;
  for (double& share : crossed.second) share = (share - other.offset) / other.gain;
  return crossed;
}

}  // namespace twofold
