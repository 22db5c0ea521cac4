#include "steps/serve/media_types.h"

#include <charconv>
#include <string>

#include "base/text.h"

namespace twofold {
namespace {

/// Takes what stands before the next `separator` off `text`. One inside quotes does not count.
std::string_view TakeItem(std::string_view& text, char separator) {
  size_t end = 0;
  for (bool quoted = false; end < text.size() && (quoted || text[end] != separator); ++end) {
    quoted ^= text[end] == '"';
    if (quoted && text[end] == '\\' && end + 1 < text.size()) ++end;
  }
  const std::string_view item = text.substr(0, end);
  text.remove_prefix(end == text.size() ? end : end + 1);
  return item;
}

/// How a range in Accept takes in a type.
enum class Closeness { kNone, kAnyType, kAnySubtype, kExact };

struct Rank {
  Closeness closeness = Closeness::kNone;
  double quality = 0;
};

/// The closest range decides the quality of a type.
Rank RankIn(std::string_view accept, std::string_view type) {
  const std::string subtypes = std::string(type.substr(0, type.find('/'))) + "/*";
  Rank rank;
  while (!accept.empty()) {
    std::string_view parts = TakeItem(accept, ',');
    const std::string range = Folded(TakeItem(parts, ';'));
    const Closeness closeness = range == type       ? Closeness::kExact
                                : range == subtypes ? Closeness::kAnySubtype
                                : range == "*/*"    ? Closeness::kAnyType
                                                    : Closeness::kNone;
    if (closeness <= rank.closeness) continue;
    rank = {closeness, 1};
    while (!parts.empty()) {
      const std::string parameter = Folded(TakeItem(parts, ';'));
      if (parameter.starts_with("q="))
        std::from_chars(parameter.data() + 2, parameter.data() + parameter.size(), rank.quality);
    }
  }
  return rank;
}

}  // namespace

bool HasMediaType(std::string_view content_type, std::string_view type) {
  return Folded(TakeItem(content_type, ';')) == type;
}

bool Prefers(std::string_view accept, std::string_view type, std::string_view usual) {
  const Rank wanted = RankIn(accept, type);
  const double other = RankIn(accept, usual).quality;
  return wanted.quality > other ||
         (wanted.quality > 0 && wanted.quality == other && wanted.closeness == Closeness::kExact);
}

}  // namespace twofold
