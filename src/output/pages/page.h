#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "output/pages/html.h"

namespace twofold {

/// A whole document. It has no script, and its policy forbids the browser to load anything.
[[nodiscard]] std::string Page(std::string_view title, const Html& body);

/// The same under a banner, which heads every sheet when it is printed.
[[nodiscard]] std::string BannerPage(std::string_view title, const Html& banner, const Html& body);

[[nodiscard]] Html Section(std::string_view title, const Html& content);

/// A paragraph whose first sentence is bold.
[[nodiscard]] Html Statement(std::string_view paragraph);

/// A label from the data. Its direction of writing does not affect its neighbours.
[[nodiscard]] Html Label(std::string_view text);

/// "a, b and c", or if there are more than `most`, "a, b and 5 more".
[[nodiscard]] Html Labels(const std::vector<std::string>& texts, size_t most = SIZE_MAX);

/// Text to be typed, with its line breaks.
[[nodiscard]] Html Listing(std::string_view text);

using Row = std::vector<Html>;

/// `kinds` has a letter for each column: 't' for text, 'n' for numbers, 'c' for a chart. No
/// heading is shown if `headings` is empty.
[[nodiscard]] Html Table(std::string_view kinds, const Row& headings, const std::vector<Row>& rows);

/// Large figures side by side, each a value above its caption.
[[nodiscard]] Html Tiles(const std::vector<std::pair<std::string, std::string>>& figures);

}  // namespace twofold
