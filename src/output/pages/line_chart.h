#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace twofold {

struct Line {
  std::string name;
  /// Below 8. Each style has a colour and a marker of its own.
  size_t style = 0;
  /// One for each x.
  std::vector<double> values;
  /// Half the length of each error bar; 0 for none.
  std::vector<double> margins;
};

struct Panel {
  std::string title;
  /// Whether it has the vertical scale of the panel before it.
  bool shares_scale = false;
  std::vector<Line> lines;
};

/// Panels side by side, with logarithmic axes.
struct LineChart {
  std::string title;
  std::string footnote;
  std::string x_name;
  /// Ascending places, with their labels.
  std::vector<std::pair<double, std::string>> x;
  std::vector<Panel> panels;
};

/// A whole SVG file, which loads nothing.
[[nodiscard]] std::string RenderSvg(const LineChart& chart);

}  // namespace twofold
