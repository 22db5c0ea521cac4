#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/pages/html.h"

namespace twofold {

// Colours are Okabe and Ito's, and never the only cue: place, shape or lightness says it too.

// Small charts for a table cell, whose width stands for the range from 0 to `scale`.

/// A grey bar above a blue one.
[[nodiscard]] Html PairedBars(double before, double after, double scale);

/// A bar with a whisker from `low` to `high`.
[[nodiscard]] Html IntervalBar(double value, double low, double high, double scale);

/// A bar, with a ring at `good` and a diamond at `bad`.
[[nodiscard]] Html MarkedBar(double value, double good, double bad, double scale);

/// Which rows to show of a long list: the `most` with the greatest weight, in their own order.
[[nodiscard]] std::vector<size_t> Heaviest(const std::vector<double>& weights, size_t most);

/// A share for each pair of names: [i][j] with j < i. One that is not set is left blank.
using Triangle = std::vector<std::vector<std::optional<double>>>;

/// Darker is larger, up to `scale`. Each name heads its column and ends its row.
[[nodiscard]] Html HeatMap(const std::vector<std::string>& names, const Triangle& shares,
                           double scale, std::string_view caption);
[[nodiscard]] Html HeatLegend(double scale);

}  // namespace twofold
