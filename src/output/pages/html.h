#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace twofold {

/// The name of a tag or attribute. Only a literal makes one, so no label can become markup.
class Tag {
 public:
  consteval Tag(const char* name) : name_(name) {}  // NOLINT(google-explicit-constructor)
  [[nodiscard]] std::string_view name() const { return name_; }

 private:
  std::string_view name_;
};

struct Attribute {
  Attribute(Tag attribute_name, std::string_view text);
  Attribute(Tag attribute_name, double number);

  std::string markup;
};

/// Well-formed HTML or SVG. Text converts to it by being escaped, and there is no other way in.
class Html {
 public:
  Html() = default;
  template <std::convertible_to<std::string_view> Text>
  Html(const Text& text) {  // NOLINT(google-explicit-constructor)
    AppendText(text);
  }

  Html& operator+=(const Html& other) {
    markup_ += other.markup_;
    return *this;
  }
  friend Html operator+(Html left, const Html& right) {
    left += right;
    return left;
  }
  [[nodiscard]] const std::string& markup() const { return markup_; }

  friend Html Element(Tag tag, std::initializer_list<Attribute> attributes, const Html& content);

 private:
  void AppendText(std::string_view text);

  std::string markup_;
};

[[nodiscard]] Html Element(Tag tag, std::initializer_list<Attribute> attributes,
                           const Html& content = {});
[[nodiscard]] inline Html Element(Tag tag, const Html& content) {
  return Element(tag, {}, content);
}

/// An element with a class of the style sheet in page.cc.
[[nodiscard]] inline Html Styled(Tag tag, std::string_view style, const Html& content) {
  return Element(tag, {{"class", style}}, content);
}

}  // namespace twofold
