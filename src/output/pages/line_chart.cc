#include "output/pages/line_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "output/pages/html.h"

namespace twofold {
namespace {

constexpr double kPanelWidth = 320;
constexpr double kLeft = 54;
constexpr double kRight = 308;
constexpr double kTop = 66;
constexpr double kBottom = 306;
constexpr double kLegendTop = kBottom + 56;
constexpr double kLegendStep = 18;
// Where a value of zero is drawn.
constexpr double kLeastValue = 1e-6;

struct Style {
  std::string_view colour;
  std::string_view marker;
  bool hollow = false;
};

constexpr std::string_view kCircle = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
constexpr std::string_view kSquare = "m-3.5-3.5h7v7h-7z";
constexpr std::string_view kTriangle = "m0-5 4.5 8h-9z";
constexpr std::string_view kDiamond = "m0-5 5 5-5 5-5-5z";

// Okabe and Ito's colours.
constexpr std::array<Style, 8> kStyles = {{
    {"#e69f00", kCircle},
    {"#009e73", kSquare},
    {"#0072b2", kTriangle},
    {"#cc79a7", kDiamond},
    {"#777777", kSquare, true},
    {"#56b4e9", kDiamond, true},
    {"#d55e00", kCircle, true},
    {"#000000", kTriangle, true},
}};

/// Maps values from `low` to `high` on the coordinates from `from` to `to`, logarithmically.
struct Scale {
  double low;
  double high;
  double from;
  double to;

  [[nodiscard]] double operator()(double value) const {
    if (high <= low) return (from + to) / 2;
    return std::lerp(from, to, std::log(std::clamp(value, low, high) / low) / std::log(high / low));
  }
};

Scale VerticalScale(std::span<const Panel> panels) {
  double low = HUGE_VAL;
  double high = kLeastValue;
  for (const Panel& panel : panels) {
    for (const Line& line : panel.lines) {
      for (size_t i = 0; i < line.values.size(); ++i) {
        // A bar that reaches toward zero runs off the scale.
        low = std::min(low, std::max(line.values[i] - line.margins[i], line.values[i] / 2));
        high = std::max(high, line.values[i] + line.margins[i]);
      }
    }
  }
  return {std::max(low, kLeastValue) / 1.15, high * 1.15, kBottom, kTop};
}

/// Round values, as densely as fits.
std::vector<double> Ticks(const Scale& scale) {
  const double range = scale.high / scale.low;
  const std::vector<double> steps = range > 2000 ? std::vector<double>{1}
                                    : range > 20 ? std::vector<double>{1, 2, 5}
                                                 : std::vector<double>{1, 1.5, 2, 3, 4, 5, 7};
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(scale.low)));; ++power) {
    for (const double step : steps) {
      const double tick = step * std::pow(10.0, power);
      if (tick > scale.high) return ticks;
      if (tick >= scale.low) ticks.push_back(tick);
    }
  }
}

Html TextAt(double x, double y, std::string_view text, std::string_view anchor = "start") {
  return Element("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, text);
}

Html Stroke(std::string_view path, std::string_view colour, double width,
            std::string_view fill = "none") {
  return Element("path",
                 {{"d", path}, {"stroke", colour}, {"stroke-width", width}, {"fill", fill}});
}

Html Marker(double x, double y, const Style& style) {
  return Stroke(fmt::format("M{:.1f} {:.1f}{}", x, y, style.marker), style.colour, 1.4,
                style.hollow ? "#fff" : style.colour);
}

Html Axes(const LineChart& chart, const Scale& across, const Scale& up) {
  Html axes;
  for (const double tick : Ticks(up)) {
    axes += Stroke(fmt::format("M{} {:.1f}H{}", kLeft, up(tick), kRight), "#e3e6eb", 1);
    axes += TextAt(kLeft - 6, up(tick) + 4, fmt::format("{:g}", tick), "end");
  }
  std::string frame = fmt::format("M{} {}V{}H{}", kLeft, kTop, kBottom, kRight);
  for (const auto& [place, label] : chart.x) {
    frame += fmt::format("M{:.1f} {}v4", across(place), kBottom);
    axes += TextAt(across(place), kBottom + 18, label, "middle");
  }
  return axes + Stroke(frame, "#525a65", 1) +
         TextAt((kLeft + kRight) / 2, kBottom + 34, chart.x_name, "middle");
}

Html DrawPanel(const LineChart& chart, const Panel& panel, const Scale& up) {
  const Scale across{chart.x.front().first, chart.x.back().first, kLeft + 16, kRight - 16};
  Html marks = Element("g", {{"font-weight", "bold"}}, TextAt(kLeft, kTop - 12, panel.title)) +
               Axes(chart, across, up);
  for (size_t n = 0; n < panel.lines.size(); ++n) {
    const Line& line = panel.lines[n];
    const Style& style = kStyles.at(line.style);
    // Lines are set a little apart, so that their error bars do not hide each other.
    const double shift = 2 * (static_cast<double>(n) - (panel.lines.size() - 1) / 2.0);
    std::string path;
    std::string bars;
    Html markers;
    for (size_t i = 0; i < line.values.size(); ++i) {
      const double x = across(chart.x[i].first) + shift;
      const double value = line.values[i];
      path += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', x, up(value));
      markers += Marker(x, up(value), style);
      if (line.margins[i] <= 0) continue;
      bars += fmt::format("M{:.1f} {:.1f}h6m-3 0V{:.1f}m-3 0h6", x - 3, up(value - line.margins[i]),
                          up(value + line.margins[i]));
    }
    const double y = kLegendTop + kLegendStep * static_cast<double>(n);
    path += fmt::format("M{} {}h28", kLeft, y);
    if (!bars.empty()) marks += Stroke(bars, style.colour, 1);
    marks += Stroke(path, style.colour, 1.8) + markers + Marker(kLeft + 14, y, style) +
             TextAt(kLeft + 36, y + 4, line.name);
  }
  return marks;
}

}  // namespace

std::string RenderSvg(const LineChart& chart) {
  const std::span<const Panel> panels = chart.panels;
  Html body;
  size_t most_lines = 0;
  for (size_t first = 0, end = 0; first < panels.size(); first = end) {
    for (++end; end < panels.size() && panels[end].shares_scale;) ++end;
    const Scale up = VerticalScale(panels.subspan(first, end - first));
    for (size_t p = first; p < end; ++p) {
      body += Element("g", {{"transform", fmt::format("translate({})", kPanelWidth * p)}},
                      DrawPanel(chart, panels[p], up));
      most_lines = std::max(most_lines, panels[p].lines.size());
    }
  }
  const double width = kPanelWidth * static_cast<double>(panels.size()) + 12;
  const double height = kLegendTop + kLegendStep * static_cast<double>(most_lines) + 24;
  const Html svg =
      Element("svg",
              {{"xmlns", "http://www.w3.org/2000/svg"},
               {"width", width},
               {"height", height},
               {"viewBox", fmt::format("0 0 {} {}", width, height)},
               {"font-family", "system-ui, sans-serif"},
               {"font-size", 12},
               {"fill", "#1b1f24"},
               {"role", "img"}},
              Element("title", chart.title) +
                  Element("rect", {{"width", width}, {"height", height}, {"fill", "#fff"}}) +
                  Element("g", {{"font-size", 16}}, TextAt(16, 26, chart.title)) + body +
                  Element("g", {{"fill", "#525a65"}, {"font-size", 11}},
                          TextAt(16, height - 12, chart.footnote)));
  return svg.markup() + "\n";
}

}  // namespace twofold
