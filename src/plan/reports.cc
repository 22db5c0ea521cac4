#include "plan/reports.h"

#include <algorithm>

namespace twofold {

size_t BatchRows(const Plan& plan) {
  constexpr double kBatchBytes = 2 << 20;
  const std::vector<double> rates = AskingRates(plan);
  double bytes = 1 + 2.0 * static_cast<double>(plan.schema.columns.size());
  for (size_t q = 0; q < rates.size(); ++q) {
    bytes += rates[q] * (4 + 2 * plan.questions[q].channel.width);
  }
  return std::clamp<size_t>(static_cast<size_t>(kBatchBytes / bytes), 16, 16'384);
}

Reports SelectRows(const Reports& reports, std::span<const uint32_t> rows) {
  constexpr uint32_t kLeftOut = UINT32_MAX;
  Reports selected;
  std::vector<uint32_t> place(reports.rows(), kLeftOut);
  for (const uint32_t row : rows) {
    place[row] = selected.rows();
    selected.folds.push_back(reports.folds[row]);
  }
  for (const Answers& answers : reports.answers) {
    Answers& taken = selected.answers.emplace_back();
    for (size_t i = 0; i < answers.rows.size(); ++i) {
      if (place[answers.rows[i]] == kLeftOut) continue;
      const size_t width = answers.codes.size() / answers.rows.size();
      const Code* set = answers.codes.data() + i * width;
      taken.rows.push_back(place[answers.rows[i]]);
      taken.codes.insert(taken.codes.end(), set, set + width);
    }
  }
  selected.kept_codes.rows = rows.size();
  for (const std::vector<Code>& codes : reports.kept_codes.columns) {
    std::vector<Code>& taken = selected.kept_codes.columns.emplace_back();
    if (codes.empty()) continue;
    for (const uint32_t row : rows) taken.push_back(codes[row]);
  }
  return selected;
}

KeptCoder::KeptCoder(const Schema& schema, Notation notation) {
  for (const Column& column : schema.columns) {
    std::optional<Encoder>& encoder = encoders_.emplace_back();
    if (column.coded() && !column.is_protected()) encoder.emplace(column, schema.missing, notation);
    last_codes_.push_back(static_cast<Code>(column.size() - 1));
  }
}

void KeptCoder::Apply(Reports& reports) const {
  reports.kept_codes.rows = reports.rows();
  reports.kept_codes.columns.resize(encoders_.size());
  for (size_t c = 0; c < encoders_.size(); ++c) {
    if (!encoders_[c]) continue;
    const Encoder& encoder = *encoders_[c];
    const TextColumn& cells = reports.kept[c];
    const Code last = last_codes_[c];
    std::vector<Code>& codes = reports.kept_codes.columns[c];
    codes.resize(reports.rows());
    for (size_t row = 0; row < codes.size(); ++row) {
      codes[row] = encoder.EncodePadded(cells[row]).value_or(last);
    }
  }
}

}  // namespace twofold
