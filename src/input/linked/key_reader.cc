#include "input/linked/key_reader.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"

namespace twofold {

std::vector<size_t> PositionsOf(const std::vector<std::string>& names, const TableInfo& table) {
  const std::vector<std::string> known = DistinctNames(table);
  std::vector<size_t> positions;
  for (const std::string& name : names) {
    const std::optional<size_t> position = FindName(name, known);
    if (!position) {
      FailInput(In(table.source), "there is no column {}, which is named as a key.{}", Named(name),
                Suggest(name, known));
    }
    positions.push_back(*position);
  }
  return positions;
}

std::optional<std::string_view> KeyReader::Read(const CellBlock& block, size_t row) {
  joined_.clear();
  named_ = positions_[0];
  for (const size_t position : positions_) {
    std::string_view part = Trim(block.at(row, position));
    if (part.empty() || std::ranges::find(missing_, part) != missing_.end()) {
      named_ = position;
      return std::nullopt;
    }
    if (std::ranges::any_of(part, [](char c) { return (c & 0x80) != 0; })) {
      part = normal_ = Normalized(part);
    } else if (part.ends_with(".0") && std::all_of(part.begin(), part.end() - 2, IsDigit)) {
      part.remove_suffix(2);
    }
    if (positions_.size() == 1) return part;
    joined_.append(std::to_string(part.size())).append(":").append(part);
  }
  return joined_;
}

}  // namespace twofold
