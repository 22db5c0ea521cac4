#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/pages/html.h"

namespace twofold {

/// What surrounds the body of a page.
struct PageFrame {
  std::string title;
  /// If there is one, it heads the page, and every sheet when it is printed.
  Html banner;
  Html footer;
  std::string language = "en";
  std::string direction = "ltr";
};

/// A whole document. It has no script, and its policy forbids the browser to load anything.
[[nodiscard]] std::string Page(const PageFrame& frame, const Html& body);

[[nodiscard]] Html Section(const Html& title, const Html& content);

/// Content that is shown on request, and in print.
[[nodiscard]] Html Fold(const Html& summary, const Html& content);

[[nodiscard]] Html Bullets(const std::vector<Html>& items);

/// A paragraph whose first sentence is bold.
[[nodiscard]] Html Statement(std::string_view paragraph);

/// A label from the data. Its direction of writing does not affect its neighbours.
[[nodiscard]] Html Label(std::string_view text);

/// Text to be typed, with its line breaks.
[[nodiscard]] Html Listing(std::string_view text);

using Row = std::vector<Html>;

/// `kinds` has a letter for each column: 't' for text, 'n' for numbers, 'c' for a chart. No
/// heading is shown if `headings` is empty.
[[nodiscard]] Html Table(std::string_view kinds, const Row& headings, const std::vector<Row>& rows);

}  // namespace twofold
