#include "inspect/draft/special_codes.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "base/text.h"
#include "inspect/draft/identifiers.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

/// A value is judged against this many distinct ones beside it.
constexpr size_t kNeighbours = 5;
constexpr size_t kMostCodesAtEnd = 6;

struct Heap {
  int64_t value = 0;
  size_t rows = 0;
};
using Heaps = std::vector<Heap>;

Heaps HeapsOf(std::span<const int64_t> sorted) {
  Heaps heaps;
  for (const int64_t value : sorted) {
    if (heaps.empty() || heaps.back().value != value) heaps.push_back({value});
    ++heaps.back().rows;
  }
  return heaps;
}

size_t RowsOf(std::span<const Heap> heaps) {
  size_t rows = 0;
  for (const Heap& heap : heaps) rows += heap.rows;
  return rows;
}

/// What people choose as codes: 99, 9998, 888, 99.9, -1 to -9, and the ends of years and of time.
bool LooksLikeCode(int64_t units, const Column& column) {
  if (!column.numeric()) {
    const std::string text = FormatUnits(units, column);
    return column.type != ColumnType::kTime &&
           (text.starts_with('9') || text.starts_with('0') || text.ends_with("-01-01") ||
            text.ends_with("-12-31") || text.ends_with("-12-30"));
  }
  int64_t size = std::abs(units);
  int decimals = column.digits;
  for (; decimals > 0 && size % 10 == 0; --decimals) size /= 10;
  if (units < 0 && decimals == 0 && size < 10) return true;
  const std::string digits = std::to_string(size);
  const bool nines = digits.size() > 1 && digits.find_first_not_of('9') == digits.size() - 1;
  if (nines) return decimals == 0 && (digits.back() >= '5' || digits.size() > 2);
  return digits[0] >= (decimals == 0 ? '7' : '9') &&
         digits.find_first_not_of(digits[0]) == std::string::npos;
}

/// How many of the first `heaps`, which run from one end of the sample inward, are codes.
size_t CodesAtEnd(std::span<const Heap> heaps, const Column& column) {
  if (heaps.size() <= kNeighbours + 1) return 0;
  size_t count = 0;
  while (count < std::min(kMostCodesAtEnd, heaps.size() - kNeighbours - 1) &&
         LooksLikeCode(heaps[count].value, column)) {
    ++count;
  }
  const auto apart = [&](size_t a, size_t b) { return std::abs(heaps[a].value - heaps[b].value); };
  for (; count > 0; --count) {
    // Below a scale that starts at 0 or 1, negative numbers are codes unless they thin out.
    const bool only_negatives =
        column.numeric() && heaps[count - 1].value < 0 && heaps[count].value >= 0 &&
        heaps[0].value < 0 &&
        (count == 1 ||
         RowsOf(heaps.first(count)) >= RowsOf(heaps.subspan(count, std::min(count, kNeighbours))));
    // A code that one row has needs a wide gap, or it may be that person's number.
    const int64_t gap = RowsOf(heaps.first(count)) > 1 ? apart(count, count + kNeighbours)
                                                       : apart(count, heaps.size() - 1) / 2;
    if (only_negatives || apart(count - 1, count) > gap) return count;
  }
  // So is a zero that lies farther from the rest than the rest is wide.
  const bool far = heaps[0].value == 0 && apart(0, 1) > apart(1, heaps.size() - 1);
  return far ? 1 : 0;
}

/// Moves the codes at the front of `heaps` to `codes`. An outlier or two may lie beyond them.
bool TakeCodesAtEnd(Heaps& heaps, const Column& column, std::vector<int64_t>& codes) {
  for (size_t skipped = 0; skipped <= 2 && skipped < heaps.size(); ++skipped) {
    if (const size_t count = CodesAtEnd(std::span(heaps).subspan(skipped), column)) {
      for (size_t i = 0; i < count; ++i) codes.push_back(heaps[skipped + i].value);
      heaps.erase(heaps.begin() + skipped, heaps.begin() + skipped + count);
      return true;
    }
    if (heaps[skipped].rows > 1) break;
  }
  return false;
}

/// Whether a value has many times the rows of those on either side.
bool StandsOut(std::span<const Heap> heaps, size_t at) {
  constexpr size_t kTimes = 8;
  const size_t first = at - std::min(at, kNeighbours);
  const auto around = heaps.subspan(first, std::min(heaps.size(), at + kNeighbours + 1) - first);
  return around.size() > kNeighbours &&
         heaps[at].rows * (around.size() - 1) >= kTimes * (RowsOf(around) - heaps[at].rows);
}

}  // namespace

bool IsTextCode(std::string_view cell, uint64_t rows) {
  if (IsAddress(cell)) return false;
  if (rows >= 3) return true;
  // A rare cell must have the shape of a code, or it may be somebody's words.
  constexpr std::array<std::string_view, 12> kNonAnswers = {
      "unknown", "refused", "declined", "missing",   "none",       "trace",
      "pending", "skipped", "invalid",  "no answer", "don't know", "not stated"};
  if (std::ranges::count(kNonAnswers, Folded(cell)) > 0) return true;
  const auto letters = std::ranges::count_if(
      cell, [](unsigned char c) { return c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); });
  if (cell.size() > 12 || letters > 3) return false;
  if (std::ranges::none_of(cell, IsDigit)) return true;
  // 0000-00-00, 99/99/9999 and <0.5 are codes, and 31/02/1984 and 87k are somebody's answers.
  const auto telling = std::ranges::count_if(cell, [](char c) { return c > '0' && c < '9'; });
  return telling < 4 && (letters == 0 || !IsDigit(cell[0]));
}

std::vector<int64_t> FindSpecialUnits(std::span<const int64_t> sorted, const Column& column) {
  constexpr size_t kMostCodes = 12;
  Heaps heaps = HeapsOf(sorted);
  std::vector<int64_t> codes;
  for (bool found = true; found && codes.size() < kMostCodes;) {
    found = false;
    for (int end = 0; end < 2; ++end) {
      std::ranges::reverse(heaps);
      found |= TakeCodesAtEnd(heaps, column, codes);
    }
  }
  for (size_t i = 0; column.numeric() && i < heaps.size() && codes.size() < kMostCodes; ++i) {
    const bool long_enough = std::abs(heaps[i].value) > 90;
    if (long_enough && StandsOut(heaps, i) && LooksLikeCode(heaps[i].value, column)) {
      codes.push_back(heaps[i].value);
    }
  }
  std::ranges::sort(codes);
  return codes;
}

bool AreLabels(std::span<const int64_t> sorted) {
  constexpr size_t kMostLabels = 200;
  constexpr int64_t kSparse = 5;
  const Heaps heaps = HeapsOf(sorted);
  const auto once = static_cast<size_t>(std::ranges::count(heaps, size_t{1}, &Heap::rows));
  // Amounts are often none, or owed.
  if (heaps.size() < 2 || heaps.size() > kMostLabels || heaps[0].value <= 0 ||
      sorted.size() < 4 * heaps.size() || 10 * once > sorted.size()) {
    return false;
  }
  std::vector<int64_t> gaps;
  int64_t step = 0;
  size_t round = 0;
  for (size_t i = 1; i < heaps.size(); ++i) {
    step = std::gcd(step, gaps.emplace_back(heaps[i].value - heaps[i - 1].value));
    round += heaps[i].value % 5 == 0 ? 1 : 0;
  }
  std::ranges::sort(gaps);
  return gaps[gaps.size() / 2] >= kSparse * step && 2 * round < gaps.size();
}

}  // namespace twofold
