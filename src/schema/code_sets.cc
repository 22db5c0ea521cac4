#include "schema/code_sets.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/text.h"
#include "schema/scalar.h"

namespace twofold {

std::vector<Code> CommonCodes(const std::vector<Code>& a, const std::vector<Code>& b) {
  std::vector<Code> common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common;
}

std::vector<Code> OtherCodes(const std::vector<Code>& codes, size_t size) {
  std::vector<Code> others;
  for (size_t code = 0; code < size; ++code) {
    if (!std::ranges::binary_search(codes, code)) others.push_back(static_cast<Code>(code));
  }
  return others;
}

bool Narrow(std::vector<ColumnCodes>& terms, const ColumnCodes& term) {
  const auto at = std::ranges::lower_bound(terms, term.column, {}, &ColumnCodes::column);
  if (at == terms.end() || at->column != term.column) return !terms.insert(at, term)->codes.empty();
  at->codes = CommonCodes(at->codes, term.codes);
  return !at->codes.empty();
}

double ValueOfUnits(int64_t units, const Column& column) {
  return Number{.mantissa = units, .exponent = -column.digits}.value();
}

std::optional<NumberSpan> SpanOf(const Column& column, size_t code) {
  if (code < column.bin_count()) {
    return NumberSpan{ValueOfUnits(column.bins[code], column),
                      ValueOfUnits(column.bins[code + 1] - 1, column)};
  }
  if (code >= column.values.size()) return std::nullopt;
  const std::optional<Number> number = ParseNumber(Trim(column.values[code]), '.');
  return number ? std::optional(NumberSpan{number->value(), number->value()}) : std::nullopt;
}

bool HasNumbers(const Column& column) {
  for (size_t code = 0; code < column.present(); ++code) {
    if (SpanOf(column, code)) return true;
  }
  return false;
}

}  // namespace twofold
