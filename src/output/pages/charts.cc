#include "output/pages/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "output/pages/numbers.h"
#include "output/pages/stairs.h"

namespace twofold {
namespace {

constexpr std::string_view kBlue = "#0072b2";
constexpr std::string_view kSkyBlue = "#8ecbf0";
constexpr std::string_view kGrey = "#b4bac3";
constexpr std::string_view kInk = "#1b1f24";
constexpr std::string_view kOrange = "#d55e00";

std::string Along(double value, double scale) {
  return fmt::format("{:.1f}%", scale > 0 ? 100 * std::clamp(value / scale, 0.0, 1.0) : 0);
}

Html Bar(double value, double scale, double top, double height, std::string_view colour) {
  return Element(
      "rect", {{"y", top}, {"width", Along(value, scale)}, {"height", height}, {"fill", colour}});
}

/// The numbers are in the same row of the table, so a screen reader may skip the chart.
Html Strip(const Html& marks) {
  return Element("svg", {{"height", 14}, {"aria-hidden", "true"}}, marks);
}

Html MarkAt(double value, double scale, std::string_view path, std::string_view fill) {
  return Element("svg", {{"x", Along(value, scale)}, {"y", 7}},
                 Element("path", {{"d", path}, {"fill", fill}, {"stroke", kInk}}));
}

/// The square root spreads the small errors, which are most of them.
double Depth(double share, double scale) {
  return scale > 0 ? std::sqrt(std::clamp(share / scale, 0.0, 1.0)) : 0;
}

/// One hue from light to dark, which reads the same in grey.
std::string Shade(double depth) {
  constexpr std::array<std::array<double, 3>, 3> kStops = {
      {{244, 248, 253}, {125, 184, 218}, {8, 48, 107}}};
  const size_t stop = depth < 0.5 ? 0 : 1;
  std::string colour = "#";
  for (size_t channel = 0; channel < 3; ++channel) {
    const double level = std::lerp(kStops[stop][channel], kStops[stop + 1][channel],
                                   2 * depth - static_cast<double>(stop));
    colour += fmt::format("{:02x}", std::lround(level));
  }
  return colour;
}

}  // namespace

Html PairedBars(double before, double after, double scale) {
  return Strip(Bar(before, scale, 0, 6, kGrey) + Bar(after, scale, 7, 7, kBlue));
}

Html IntervalBar(double value, double low, double high, double scale) {
  const Html whisker = Element("line", {{"x1", Along(low, scale)},
                                        {"x2", Along(high, scale)},
                                        {"y1", 7},
                                        {"y2", 7},
                                        {"stroke", kInk}});
  return Strip(Bar(value, scale, 1, 12, kSkyBlue) + whisker + MarkAt(low, scale, "M0-3v6", "none") +
               MarkAt(high, scale, "M0-3v6", "none"));
}

Html MarkedBar(double value, double good, double bad, double scale) {
  return Strip(Bar(value, scale, 3, 8, kBlue) + MarkAt(bad, scale, "M0-6 6 0 0 6-6 0z", kOrange) +
               MarkAt(good, scale, "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "#fff"));
}

std::vector<size_t> Heaviest(const std::vector<double>& weights, size_t most) {
  std::vector<size_t> rows(weights.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](size_t row) { return std::pair(-weights[row], row); });
  rows.resize(std::min(most, rows.size()));
  std::ranges::sort(rows);
  return rows;
}

Html HeatMap(const std::vector<std::string>& names, const Triangle& shares, double scale,
             std::string_view caption) {
  std::vector<Stair> stairs;
  for (size_t i = 0; i < names.size(); ++i) {
    Stair& stair = stairs.emplace_back(names[i], std::vector<Square>(i));
    for (size_t j = 0; j < i; ++j) {
      if (!shares[i][j]) continue;
      const double share = *shares[i][j];
      const double depth = Depth(share, scale);
      stair.squares[j] = {Shade(depth), depth > 0.68, fmt::format("{:.0f}", 100 * share),
                          Percent(share)};
    }
  }
  return Stairs(stairs, caption);
}

Html HeatLegend(double scale) {
  constexpr int kSteps = 6;
  constexpr double kWidth = 52;
  Html marks;
  for (int step = 0; step < kSteps; ++step) {
    const double depth = static_cast<double>(step) / (kSteps - 1);
    marks += Element(
        "rect", {{"x", step * kWidth}, {"width", kWidth}, {"height", 12}, {"fill", Shade(depth)}});
    marks += Element("text", {{"x", (step + 0.5) * kWidth}, {"y", 27}, {"text-anchor", "middle"}},
                     Percent(depth * depth * scale));
  }
  return Element("figure", Element("svg",
                                   {{"width", kSteps * kWidth},
                                    {"viewBox", fmt::format("0 0 {} 32", kSteps * kWidth)},
                                    {"font-size", 12}},
                                   marks));
}

}  // namespace twofold
