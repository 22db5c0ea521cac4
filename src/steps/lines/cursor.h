#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace twofold {

/// Why a line is not a report. It never quotes the line.
struct Flaw : std::exception {
  explicit Flaw(std::string why, bool other = false) : cause(std::move(why)), other_plan(other) {}

  std::string cause;
  bool other_plan;
};

/// Walks through one line of JSON whose shape the caller knows, and throws Flaw at anything else.
/// It builds no tree, so that a line costs neither memory nor stack, however it is nested.
class Cursor {
 public:
  explicit Cursor(std::string_view line)
      : start_(line.data()), next_(start_), end_(start_ + line.size()) {}

  /// Passes over `text` if it comes next.
  bool Take(std::string_view text) {
    SkipSpace();
    if (!std::string_view(next_, end_ - next_).starts_with(text)) return false;
    next_ += text.size();
    return true;
  }

  /// Reads `{`, then calls `field(name)` to read each value, then reads `}`.
  template <typename Field>
  void Object(Field field) {
    Expect("{", "an object");
    if (Take("}")) return;
    do {
      const std::string_view name = String();
      Expect(":", "a colon");
      field(name);
    } while (Take(","));
    Expect("}", "a comma or the end of an object");
  }

  template <typename Item>
  void Array(Item item) {
    Expect("[", "a list");
    if (Take("]")) return;
    do {
      item();
    } while (Take(","));
    Expect("]", "a comma or the end of a list");
  }

  /// Plain digits. Any number of a billion or more comes out as a billion or more.
  uint64_t Whole() {
    constexpr uint64_t kHuge = 1'000'000'000;
    SkipSpace();
    const char* const first = next_;
    uint64_t value = 0;
    for (; next_ < end_ && *next_ >= '0' && *next_ <= '9'; ++next_) {
      if (value < kHuge) value = 10 * value + (*next_ - '0');
    }
    const bool fraction = next_ < end_ && (*next_ == '.' || *next_ == 'e' || *next_ == 'E');
    if (next_ == first || fraction || (*first == '0' && next_ > first + 1)) {
      next_ = first;
      FailExpecting("a whole number");
    }
    return value;
  }

  /// Valid UTF-8 without a NUL. The result lasts until the next string is read.
  std::string_view String() {
    Expect("\"", "a string");
    const char* const first = next_;
    // As a signed byte, anything beyond ASCII is below the space.
    while (next_ < end_ && *next_ != '"' && *next_ != '\\' &&
           static_cast<signed char>(*next_) >= ' ') {
      ++next_;
    }
    if (next_ == end_ || *next_ != '"') return UnusualString(first);
    return {first, static_cast<size_t>(next_++ - first)};
  }

  bool AtEnd() {
    SkipSpace();
    return next_ == end_;
  }

  [[noreturn]] void FailExpecting(const char* what) const;

 private:
  void SkipSpace() {
    while (next_ < end_ && *next_ <= ' ' && (*next_ == ' ' || *next_ == '\t' || *next_ == '\r')) {
      ++next_;
    }
  }
  void Expect(std::string_view text, const char* what) {
    if (!Take(text)) FailExpecting(what);
  }
  std::string_view UnusualString(const char* first);

  const char* start_;
  const char* next_;
  const char* end_;
  std::string unescaped_;
};

}  // namespace twofold
