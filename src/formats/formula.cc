#include "formats/formula.h"

#include <algorithm>

namespace twofold {
namespace {

bool Only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool IsUnsignedNumber(std::string_view text) {
  const size_t e = std::min(text.find_first_of("eE"), text.size());
  std::string_view exponent = text.substr(std::min(e + 1, text.size()));
  if (exponent.starts_with('-') || exponent.starts_with('+')) exponent.remove_prefix(1);
  return e > 0 && Only(text.substr(0, e), "0123456789.,% ") && Only(exponent, "0123456789");
}

}  // namespace

bool LooksLikeFormula(std::string_view cell) {
  // A spreadsheet passes over these before it looks for the sign.
  cell.remove_prefix(std::min(cell.find_first_not_of("\t\r\n"), cell.size()));
  if (cell.size() < 2) return false;
  if (cell[0] == '=' || cell[0] == '@') return true;
  if (cell[0] != '-' && cell[0] != '+') return false;
  return !IsUnsignedNumber(cell.substr(1)) && !Only(cell, "+-") && cell != "-Inf" && cell != "-inf";
}

}  // namespace twofold
