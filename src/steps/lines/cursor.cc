#include "steps/lines/cursor.h"

#include "base/json.h"

namespace twofold {

void Cursor::FailExpecting(const char* what) const {
  if (next_ == end_) throw Flaw("the line ends before the report does.");
  throw Flaw(
      fmt::format("this is not a report: byte {} should start {}.", next_ - start_ + 1, what));
}

std::string_view Cursor::UnusualString(const char* first) {
  for (; next_ < end_ && *next_ != '"'; ++next_) {
    if (*next_ == '\\' && next_ + 1 < end_) ++next_;
  }
  Expect("\"", "the end of a string");
  Json json = Json::parse(first - 1, next_, nullptr, /*allow_exceptions=*/false);
  if (json.is_string()) unescaped_ = std::move(json.get_ref<std::string&>());
  if (!json.is_string() || unescaped_.find('\0') != std::string::npos) {
    next_ = first - 1;
    FailExpecting("a JSON string in UTF-8, without a NUL");
  }
  return unescaped_;
}

}  // namespace twofold
