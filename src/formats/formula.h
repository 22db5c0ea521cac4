#pragma once

#include <string_view>

namespace twofold {

/// Whether a spreadsheet would run `cell` as a formula. Signed numbers and dashes are not.
[[nodiscard]] bool LooksLikeFormula(std::string_view cell);

/// `cell` without the apostrophe that a writer puts before a formula.
[[nodiscard]] inline std::string_view Unescaped(std::string_view cell) {
  return cell.starts_with('\'') && LooksLikeFormula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace twofold
