#include "inspect/evaluate/column_coder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "formats/formula.h"
#include "schema/schema_io.h"

namespace twofold {

ColumnCoder::ColumnCoder(const Column& column, const std::vector<std::string>& missing, bool open)
    : column_(column),
      missing_(missing),
      open_(open || column.present() == 0),
      scale_(std::pow(10.0, column.digits)) {
  if (column_.role == Role::kDrop) column_.other.reset();
  if (column_.present() == 0) column_.nullable = false;
}

void ColumnCoder::Expect(const Notation& usual, const Notation& other) {
  notations_ = {usual, other};
  encoders_.clear();
  if (column_.present() == 0) return;
  const Column& column = spelled_ ? *spelled_ : column_;
  encoders_.emplace_back(column, missing_, usual);
  if (column.binned()) encoders_.emplace_back(column, missing_, other);
}

std::optional<uint32_t> ColumnCoder::Encode(std::string_view cell) {
  if (cell.starts_with('\'') && std::ranges::find(column_.values, cell) == column_.values.end()) {
    cell = Unescaped(cell);
  }
  for (const Encoder& encoder : encoders_) {
    if (const std::optional<Code> code = encoder.EncodePadded(cell)) return *code;
  }
  if (!open_) return std::nullopt;
  std::string text = Normalized(cell);
  if (std::ranges::find(missing_, text) != missing_.end()) text.clear();
  return added_.try_emplace(std::move(text), column_.size() + added_.size()).first->second;
}

Phrase ColumnCoder::Explain(std::string_view cell, std::string_view schema_source) const {
  return encoders_.at(0).Explain(cell, schema_source);
}

double ColumnCoder::Weight(std::string_view cell) {
  if (column_.binned())
    return std::max(Number(cell, Encode(cell).value_or(kNoCode)).value_or(0), 0.0);
  const auto number = ParseNumber(Trim(cell), notations_[0].decimal);
  return number ? std::max(number->value(), 0.0) : 0;
}

std::optional<double> ColumnCoder::Number(std::string_view cell, uint32_t code) const {
  if (!column_.numeric() || spelled_) return std::nullopt;
  if (!encoders_.empty() && code >= column_.bin_count()) return std::nullopt;
  cell = Trim(cell);
  if (std::ranges::find(missing_, cell) != missing_.end()) return std::nullopt;
  for (const Notation& notation : notations_) {
    if (const std::optional<int64_t> units = ParseUnits(cell, column_, notation)) {
      return static_cast<double>(*units) / scale_;
    }
  }
  return std::nullopt;
}

std::vector<std::string> ColumnCoder::Finish(CodedColumn& original, CodedColumn& released) {
  std::vector<std::string> labels;
  labels.reserve(column_.size() + added_.size());
  for (size_t code = 0; code < column_.size(); ++code) {
    labels.push_back(DescribeCode(column_, static_cast<Code>(code)));
  }
  if (added_.empty()) return labels;

  std::vector<uint32_t> sorted(column_.size() + added_.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  while (!added_.empty()) {
    auto entry = added_.extract(added_.begin());
    sorted[entry.mapped()] = static_cast<uint32_t>(labels.size());
    labels.push_back(entry.key().empty() ? "(missing)" : std::move(entry.key()));
  }
  for (CodedColumn* codes : {&original, &released}) {
    CodedColumn renumbered;
    for (size_t row = 0; row < codes->size(); ++row) renumbered.Add(sorted[(*codes)[row]]);
    *codes = std::move(renumbered);
  }
  return labels;
}

}  // namespace twofold
