#include "steps/reports/reports.h"

#include <algorithm>

namespace twofold {

bool TellsPeopleApart(const Plan& plan) {
  return !plan.questions.empty() ||
         std::ranges::count(plan.schema.columns, Role::kKeep, &Column::role) > 0;
}

Reports EmptyReports(const Plan& plan, size_t rows) {
  return {.folds = std::vector<uint8_t>(rows),
          .answers = std::vector<Answers>(plan.questions.size())};
}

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
    if (answers.rows.empty()) continue;
    const size_t width = answers.codes.size() / answers.rows.size();
    const auto take = [&](size_t i) {
      taken.rows.push_back(place[answers.rows[i]]);
      for (size_t k = 0; k < width; ++k) taken.codes.push_back(answers.codes[i * width + k]);
    };
    if (answers.rows.size() == reports.rows()) {
      std::ranges::for_each(rows, take);
      continue;
    }
    for (size_t i = 0; i < answers.rows.size(); ++i) {
      if (place[answers.rows[i]] != kLeftOut) take(i);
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

void AppendRows(const Reports& from, size_t first, size_t count, Reports& to) {
  const auto append = [](const auto& source, size_t start, size_t size, auto& target, auto shift) {
    const size_t before = target.size();
    target.insert(target.end(), source.data() + start, source.data() + start + size);
    if (shift == 0) return;
    for (auto& item : std::span(target).subspan(before)) item += shift;
  };
  const auto shift = static_cast<uint32_t>(to.rows() - first);
  append(from.folds, first, count, to.folds, 0);
  to.answers.resize(from.answers.size());
  for (size_t q = 0; q < from.answers.size(); ++q) {
    const auto& [rows, codes] = from.answers[q];
    const size_t start = std::ranges::lower_bound(rows, first) - rows.begin();
    const size_t size = std::ranges::lower_bound(rows, first + count) - rows.begin() - start;
    if (size == 0) continue;
    const size_t width = codes.size() / rows.size();
    append(rows, start, size, to.answers[q].rows, shift);
    append(codes, start * width, size * width, to.answers[q].codes, 0);
  }
  to.kept.resize(from.kept.size());
  for (size_t c = 0; c < from.kept.size(); ++c) {
    if (from.kept[c].size() == 0) continue;
    const std::vector<uint32_t>& ends = from.kept[c].ends();
    append(ends, first + 1, count, to.kept[c].ends(), to.kept[c].ends().back() - ends[first]);
    to.kept[c].bytes().Append(
        from.kept[c].bytes().view().substr(ends[first], ends[first + count] - ends[first]));
  }
  to.kept_codes.rows = to.rows();
  to.kept_codes.columns.resize(from.kept_codes.columns.size());
  for (size_t c = 0; c < from.kept_codes.columns.size(); ++c) {
    const std::vector<Code>& codes = from.kept_codes.columns[c];
    if (!codes.empty()) append(codes, first, count, to.kept_codes.columns[c], 0);
  }
}

KeptCoder::KeptCoder(const Schema& schema, Notation notation) {
  for (const Column& column : schema.columns) {
    std::optional<Encoder>& encoder = encoders_.emplace_back();
    if (column.coded() && !column.is_protected()) encoder.emplace(column, schema.missing, notation);
    last_codes_.push_back(static_cast<Code>(column.size() - 1));
  }
}

CodeBatch KeptCoder::CodesOf(const TextColumns& kept, size_t rows) const {
  CodeBatch batch{rows, std::vector<std::vector<Code>>(encoders_.size())};
  for (size_t c = 0; c < encoders_.size(); ++c) {
    if (!encoders_[c]) continue;
    std::vector<Code>& codes = batch.columns[c];
    codes.resize(rows);
    const auto cell = [&cells = kept[c]](size_t row) { return cells[row]; };
    if (!encoders_[c]->CodesOf(cell, codes)) std::ranges::replace(codes, kNoCode, last_codes_[c]);
  }
  return batch;
}

}  // namespace twofold
