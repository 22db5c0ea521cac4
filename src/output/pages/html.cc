#include "output/pages/html.h"

#include <fmt/format.h>

#include "base/text.h"
#include "output/pages/plain_text.h"

namespace twofold {

Attribute::Attribute(Tag attribute_name, std::string_view text)
    : markup(fmt::format(" {}=\"{}\"", attribute_name.name(), Html(text).markup())) {}

Attribute::Attribute(Tag attribute_name, double number)
    : markup(fmt::format(" {}=\"{:.5g}\"", attribute_name.name(), number)) {}

void Html::AppendText(std::string_view text) {
  for (const char c : Printable(text)) {
    if (c == '&') {
      markup_ += "&amp;";
    } else if (c == '<') {
      markup_ += "&lt;";
    } else if (c == '>') {
      markup_ += "&gt;";
    } else if (c == '"') {
      markup_ += "&quot;";
    } else {
      markup_ += c;
    }
  }
}

Html Element(Tag tag, std::initializer_list<Attribute> attributes, const Html& content) {
  Html element;
  std::string& markup = element.markup_;
  markup.append("<").append(tag.name());
  for (const Attribute& attribute : attributes) markup += attribute.markup;
  markup.append(">").append(content.markup_).append("</").append(tag.name()).append(">");
  return element;
}

}  // namespace twofold
