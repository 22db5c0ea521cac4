#include "steps/receipt/released_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "steps/tally/cell_counter.h"

namespace twofold {
namespace {

/// With so many rows counted, chance moves a table by far less than any grade can tell.
constexpr double kMostCountedRows = 250'000;

// For a standard normal z, the mean and the standard deviation of max(0, |z| − 1).
constexpr double kMeanBeyondSigma = 0.1666;
constexpr double kSpreadBeyondSigma = 0.3505;

// A value is measured clearly at so many σ, and so many people. If the release has it right, noise
// must then err by 2σ or more for it to be named, or a Poisson draw by half: each under 1 in 40.
constexpr double kClearSigmas = 4;
constexpr double kClearPeople = 20;

}  // namespace

ReleasedTables::ReleasedTables(const FittedModel& model, uint64_t rows)
    : model_(model), rate_(kMostCountedRows / static_cast<double>(rows + 1)) {
  // Reports that are published as they are were never meant to meet the measurements.
  if (model.plan->preset().restore == Preset::Restore::kReport) return;
  for (const MeasuredTable& table : model.measured)
    counts_.emplace_back(Measurement{table.columns}.Cells(model.plan->schema));
}

void ReleasedTables::Add(size_t people, const CodeBatch& drawn, const CodeBatch& kept,
                         RandomStream& random) {
  std::vector<uint32_t> taken;
  const auto gap = [&] {
    return rate_ >= 1 ? 0 : static_cast<size_t>(std::log1p(-random.Uniform()) / std::log1p(-rate_));
  };
  for (size_t row = gap(); row < people; row += 1 + gap()) taken.push_back(row);
  const size_t copies = drawn.rows / std::max<size_t>(people, 1);
  rows_ += taken.size();
  records_ += taken.size() * copies;
  const std::vector<Column>& declared = model_.plan->schema.columns;
  std::vector<std::vector<Code>> codes(declared.size());
  std::vector<CellCounter::Column> columns(declared.size());
  for (size_t c = 0; c < declared.size(); ++c) {
    if (!declared[c].coded()) continue;
    codes[c].reserve(taken.size() * copies);
    for (const uint32_t row : taken) {
      for (size_t copy = 0; copy < copies; ++copy)
        codes[c].push_back(declared[c].is_protected() ? drawn.columns[c][row * copies + copy]
                                                      : kept.columns[c][row]);
    }
    columns[c] = {codes[c], declared[c].size()};
  }
  CellCounter counter(std::move(columns));
  for (size_t t = 0; t < counts_.size(); ++t) counter.Count(model_.measured[t].columns, counts_[t]);
}

ReleasedTables& ReleasedTables::operator+=(const ReleasedTables& other) {
  rows_ += other.rows_;
  records_ += other.records_;
  for (size_t t = 0; t < counts_.size(); ++t)
    std::ranges::transform(counts_[t], other.counts_[t], counts_[t].begin(), std::plus());
  return *this;
}

ReleasedTables::Compared ReleasedTables::Compare(size_t t) const {
  const MeasuredTable& table = model_.measured[t];
  const auto rows = static_cast<double>(std::max<uint64_t>(rows_, 1));
  // A curator's pair has the release's own margins, and only the rest of its noise shows.
  double free = 1;
  for (const Runs& runs : table.runs) {
    if (model_.plan->curated() && table.runs.size() == 2)
      free *= 1 - 1 / static_cast<double>(RunCount(runs));
  }
  // Other people than those who were measured, or a part of them, differ from them by chance.
  const double sampling = std::abs(1 / rows - 1 / static_cast<double>(model_.rows));
  Compared compared{Joined<double>(table.runs, counts_[t])};
  for (size_t i = 0; i < table.shares.size(); ++i) {
    compared.shares[i] /= static_cast<double>(std::max<uint64_t>(records_, 1));
    const double share = std::clamp(table.shares[i], 0.0, 1.0);
    compared.variances.push_back(free * table.variances[i] + sampling * share * (1 - share));
  }
  return compared;
}

Misfits ReleasedTables::misfits() const {
  // A bound that follows from the noise allows each cell about one σ. This adds up the distances
  // beyond that, less what noise alone makes of that sum, with one standard deviation to spare.
  Misfits misfits;
  for (size_t t = 0; t < counts_.size(); ++t) {
    const auto [shares, variances] = Compare(t);
    double beyond = 0;
    double variance = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
      const double sigma = std::sqrt(variances[i]);
      beyond += std::max(0.0, std::abs(shares[i] - model_.measured[t].shares[i]) - sigma) -
                kMeanBeyondSigma * sigma;
      variance += variances[i];
    }
    double& misfit = misfits[model_.measured[t].columns];
    misfit = std::max(misfit, (beyond - kSpreadBeyondSigma * std::sqrt(variance)) / 2);
  }
  return misfits;
}

void ReleasedTables::AddLostValues(Json& receipt) const {
  Json lost = Json::array();
  for (size_t t = 0; t < counts_.size(); ++t) {
    const MeasuredTable& table = model_.measured[t];
    if (table.columns.size() > 1 ||
        model_.plan->schema.columns[table.columns[0]].level == RecordLevel::kStep)
      continue;
    const auto [shares, variances] = Compare(t);
    const Json& column = receipt.at("columns").at(table.columns[0]);
    for (size_t v = 0; v < shares.size(); ++v) {
      const double measured = table.shares[v];
      if (shares[v] >= measured / 2 || measured < kClearSigmas * std::sqrt(variances[v]) ||
          measured * static_cast<double>(rows_) < kClearPeople) {
        continue;
      }
      lost.push_back({{"column", column.at("name")},
                      {"value", column.at("values").at(v)},
                      {"measured", std::min(measured, 1.0)},
                      {"released", shares[v]}});
    }
  }
  receipt["lost_values"] = std::move(lost);
}

std::string DescribeLostValues(const Json& receipt) {
  constexpr size_t kValuesNamed = 5;
  const Json lost = receipt.value("lost_values", Json::array());
  std::vector<std::string> names;
  for (const Json& one : lost) {
    if (names.size() == kValuesNamed) break;
    const Json& value = one.at("value");
    names.push_back(fmt::format("{} in {} ({:.3g}% measured, {:.3g}% released)",
                                value.is_null() ? "missing" : Quoted(value.get<std::string>()),
                                Quoted(one.at("column").get<std::string>()),
                                100 * one.at("measured").get<double>(),
                                100 * one.at("released").get<double>()));
  }
  if (names.empty()) return "";
  const size_t more = lost.size() - names.size();
  return fmt::format("Released at under half of what was measured: {}{}.", fmt::join(names, ", "),
                     more > 0 ? " and " + Counted(more, "more", "more") : "");
}

}  // namespace twofold
