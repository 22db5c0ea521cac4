#include "output/pages/numbers.h"

#include <fmt/format.h>

#include <cmath>

namespace twofold {

std::string Grouped(uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string Percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string Rounded(double value) {
  const double size = std::abs(value);
  if (size >= 1000 && size < 1e12) return (value < 0 ? "-" : "") + Grouped(std::llround(size));
  return fmt::format("{:.4g}", value);
}

}  // namespace twofold
