#include "steps/tally/counter.h"

#include <algorithm>
#include <numeric>

#include "steps/tally/bit_count.h"

namespace twofold {
namespace {

constexpr size_t kNoSlices = SIZE_MAX;

size_t SideOf(const Plan& plan, View view) {
  if (view.source >= plan.questions.size()) return 0;
  const std::vector<size_t>& columns = plan.questions[view.source].columns;
  return std::ranges::find(columns, view.column) - columns.begin();
}

}  // namespace

Counter::Counter(Tally start) : tally_(std::move(start)) {
  const Plan& plan = *tally_.plan;
  const std::vector<std::vector<uint64_t>>& codes = tally_.folds[0].codes;
  std::vector<double> rates = AskingRates(plan);
  rates.resize(codes.size(), 1);
  first_slice_.assign(codes.size(), kNoSlices);
  values_.resize(codes.size());
  for (size_t x = 0; x < tally_.crossings.size(); ++x) {
    const auto [first, second] = tally_.crossings[x];
    double increments = 1;
    bool single_columns = true;
    for (const View view : {first, second}) {
      increments *= rates[view.source] * static_cast<double>(WidthOf(plan, view.source));
      single_columns &= codes[view.source].size() == plan.schema.columns[view.column].size();
    }
    const auto cells = static_cast<double>(tally_.folds[0].together[x].size());
    const bool sliced = single_columns && cells < increments * kCellsPerIncrement;
    (sliced ? by_slice_ : by_row_).push_back(x);
    for (const View view : {first, second}) {
      std::vector<Code>& values = values_[view.source][SideOf(plan, view)];
      if (values.empty()) values = ValuesOfCodes(plan, view);
      if (sliced && first_slice_[view.source] == kNoSlices) {
        first_slice_[view.source] = slice_count_;
        slice_count_ += codes[view.source].size();
      }
    }
  }
}

void Counter::Add(const Reports& reports) {
  const size_t second_fold = std::accumulate(reports.folds.begin(), reports.folds.end(), size_t{0});
  tally_.folds[0].rows += reports.rows() - second_fold;
  tally_.folds[1].rows += second_fold;
  while (everybody_.size() < reports.rows()) everybody_.push_back(everybody_.size());
  if (!by_slice_.empty()) CountBySlice(reports);
  for (size_t source = 0; source < first_slice_.size(); ++source) {
    if (first_slice_[source] == kNoSlices) CountCodes(reports, source);
  }
  for (const size_t crossing : by_row_) CountByRow(reports, crossing);
}

Counter::Run Counter::RunOf(const Reports& reports, size_t source) const {
  if (source < reports.answers.size()) {
    const Answers& answers = reports.answers[source];
    return {answers.rows, answers.codes, WidthOf(*tally_.plan, source)};
  }
  return {std::span(everybody_).first(reports.rows()),
          reports.kept_codes.columns[source - reports.answers.size()], 1};
}

void Counter::CountCodes(const Reports& reports, size_t source) {
  if (tally_.folds[0].codes[source].empty()) return;
  const std::array counts = {tally_.folds[0].codes[source].data(),
                             tally_.folds[1].codes[source].data()};
  const Run run = RunOf(reports, source);
  const uint8_t* folds = reports.folds.data();
  const Code* code = run.codes.data();
  if (run.width == 1 && run.rows.size() == reports.rows()) {
#pragma GCC unroll 4
    for (size_t row = 0; row < run.codes.size(); ++row) ++counts[folds[row]][code[row]];
    return;
  }
  for (const uint32_t row : run.rows) {
    uint64_t* fold = counts[folds[row]];
    for (size_t i = 0; i < run.width; ++i) ++fold[*code++];
  }
}

void Counter::CountByRow(const Reports& reports, size_t crossing) {
  const Plan& plan = *tally_.plan;
  const auto [first_view, second_view] = tally_.crossings[crossing];
  const Run first = RunOf(reports, first_view.source);
  const Run second = RunOf(reports, second_view.source);
  const Code* first_values = values_[first_view.source][SideOf(plan, first_view)].data();
  const Code* second_values = values_[second_view.source][SideOf(plan, second_view)].data();
  const size_t stride = plan.schema.columns[second_view.column].size();
  const std::array counts = {tally_.folds[0].together[crossing].data(),
                             tally_.folds[1].together[crossing].data()};
  const auto count = [&](size_t i, size_t j, uint32_t row) {
    uint64_t* table = counts[reports.folds[row]];
    for (const Code a : first.codes.subspan(i * first.width, first.width)) {
      for (const Code b : second.codes.subspan(j * second.width, second.width)) {
        ++table[first_values[a] * stride + second_values[b]];
      }
    }
  };
  // `all` has one code for everybody, as a kept column does, which fixes a line of the table.
  const auto count_lines = [&](const Run& some, const Code* values, size_t step, const Run& all,
                               const Code* line_of, size_t line_step) {
    const Code* code = some.codes.data();
    const size_t width = some.width;
    for (const uint32_t row : some.rows) {
      uint64_t* line = counts[reports.folds[row]] + line_of[all.codes[row]] * line_step;
      for (const Code* end = code + width; code != end; ++code) ++line[values[*code] * step];
    }
  };
  const auto is_full = [&](const Run& run) {
    return run.width == 1 && run.rows.size() == reports.rows();
  };
  if (is_full(second)) {
    count_lines(first, first_values, stride, second, second_values, 1);
  } else if (is_full(first)) {
    count_lines(second, second_values, 1, first, first_values, stride);
  } else {
    for (size_t i = 0, j = 0; i < first.rows.size() && j < second.rows.size();) {
      const uint32_t a = first.rows[i];
      const uint32_t b = second.rows[j];
      if (a == b) count(i, j, a);
      i += a <= b;
      j += b <= a;
    }
  }
}

void Counter::CountBySlice(const Reports& reports) {
  // Each fold fills tiles of its own, and a tile holds one slice for every code.
  const size_t tile_words = slice_count_ * kSliceWords;
  std::array<size_t, 2> filled = {0, 0};
  places_.resize(reports.rows());
  for (size_t row = 0; row < reports.rows(); ++row) {
    const size_t fold = reports.folds[row];
    const size_t place = filled[fold]++;
    places_[row] = (place / kSliceRows * 2 + fold) * tile_words * 64 + place % kSliceRows;
  }
  slices_.assign((std::ranges::max(filled) + kSliceRows - 1) / kSliceRows * 2 * tile_words, 0);
  for (size_t source = 0; source < first_slice_.size(); ++source) {
    if (first_slice_[source] == kNoSlices) continue;
    const Run run = RunOf(reports, source);
    uint64_t* const start = slices_.data() + first_slice_[source] * kSliceWords;
    const Code* code = run.codes.data();
    for (const uint32_t row : run.rows) {
      uint64_t* words = start + places_[row] / 64;
      const uint64_t bit = uint64_t{1} << places_[row] % 64;
      for (size_t i = 0; i < run.width; ++i) words[*code++ * kSliceWords] |= bit;
    }
  }

  std::array<uint64_t, kSliceWords> ones{};
  ones.fill(~uint64_t{0});
  for (size_t fold = 0; fold < 2; ++fold) {
    Counts& counts = tally_.folds[fold];
    for (size_t tile = 0; tile * kSliceRows < filled[fold]; ++tile) {
      const auto slices_of = [&](size_t source) {
        return &slices_[(tile * 2 + fold) * tile_words + first_slice_[source] * kSliceWords];
      };
      for (size_t source = 0; source < first_slice_.size(); ++source) {
        if (first_slice_[source] == kNoSlices) continue;
        CountCommonBits(ones.data(), 1, slices_of(source), counts.codes[source].size(),
                        counts.codes[source].data());
      }
      for (const size_t x : by_slice_) {
        const size_t first = tally_.crossings[x].first.source;
        const size_t second = tally_.crossings[x].second.source;
        CountCommonBits(slices_of(first), counts.codes[first].size(), slices_of(second),
                        counts.codes[second].size(), counts.together[x].data());
      }
    }
  }
}

}  // namespace twofold
