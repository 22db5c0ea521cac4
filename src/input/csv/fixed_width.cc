#include "input/csv/fixed_width.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "input/text/row_evidence.h"

namespace twofold {
namespace {

/// A line with one byte for each character: a space for a space, and otherwise an x.
std::string Outline(const SampleRow& row) {
  std::string outline;
  for (const char c : fmt::format("{}", fmt::join(row.cells, ","))) {
    if ((c & 0xC0) != 0x80) outline += c == ' ' ? ' ' : 'x';
  }
  return outline;
}

/// Whether some place is blank in every line, with text on both sides of it in most.
bool HasGutter(const std::vector<std::string>& lines) {
  const size_t longest = std::ranges::max(lines, {}, &std::string::size).size();
  std::vector<bool> used(longest);
  std::vector<size_t> around(longest);
  for (const std::string& line : lines) {
    const size_t last = line.rfind('x');
    for (size_t place = line.find('x'); place <= last && place < line.size(); ++place) {
      ++around[place];
      if (line[place] == 'x') used[place] = true;
    }
  }
  for (size_t place = 0; place < longest; ++place) {
    if (!used[place] && 2 * around[place] > lines.size()) return true;
  }
  return false;
}

}  // namespace

bool HasFixedWidth(std::span<const SampleRow> rows, bool several_columns) {
  constexpr size_t kShortestRecord = 8;
  std::vector<std::string> lines;
  std::set<size_t> lengths;
  bool padded = false;
  for (const SampleRow& row : rows) {
    if (Extent(row) == 0) continue;
    lengths.insert(lines.emplace_back(Outline(row)).size());
    padded |= Trim(lines.back()).find("  ") != std::string_view::npos;
  }
  if (lines.size() < 3) return false;
  // The name above a single column seldom has the length of every cell below it.
  if (lengths.size() == 1 && (several_columns || lines[0].size() >= kShortestRecord)) {
    return several_columns || padded || std::ranges::any_of(CellAt(rows[0], 0), IsDigit);
  }
  return padded && HasGutter(lines);
}

}  // namespace twofold
