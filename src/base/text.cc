#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

namespace twofold {
namespace {

constexpr std::array<std::string_view, 6> kWideSpaces = {"\u00a0", "\u2009", "\u200b",
                                                         "\u202f", "\u3000", "\ufeff"};

bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// The bytes of white space that `text` has at its edge, where `edge` is its byte there.
template <typename HasAtEdge>
size_t SpaceWidth(char edge, HasAtEdge has) {
  if (IsAscii(edge)) return IsSpace(edge) ? 1 : 0;
  const auto found = std::ranges::find_if(kWideSpaces, has);
  return found == kWideSpaces.end() ? 0 : found->size();
}

std::string Map(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                                 static_cast<utf8proc_option_t>(options));
  const auto release = [](void* bytes) { std::free(bytes); };
  const std::unique_ptr<void, decltype(release)> owner(mapped, release);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)};
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view Trim(std::string_view text) {
  const auto starts = [&text](std::string_view space) { return text.starts_with(space); };
  const auto ends = [&text](std::string_view space) { return text.ends_with(space); };
  while (const size_t width = text.empty() ? 0 : SpaceWidth(text.front(), starts)) {
    text.remove_prefix(width);
  }
  while (const size_t width = text.empty() ? 0 : SpaceWidth(text.back(), ends)) {
    text.remove_suffix(width);
  }
  return text;
}

std::string Normalized(std::string_view text) {
  text = Trim(text);
  if (std::ranges::all_of(text, IsAscii)) return std::string(text);
  return Map(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::string Folded(std::string_view text) {
  text = Trim(text);
  if (!std::ranges::all_of(text, IsAscii)) {
    return Map(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  }
  std::string folded(text);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

std::optional<size_t> FindName(std::string_view name, std::span<const std::string> names) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end()) {
    return exact - names.begin();
  }
  const std::string folded = Folded(name);
  std::optional<size_t> found;
  for (size_t i = 0; i < names.size(); ++i) {
    if (Folded(names[i]) != folded) continue;
    if (found) return std::nullopt;
    found = i;
  }
  return found;
}

std::string Suggest(std::string_view name, std::span<const std::string> names) {
  constexpr size_t kLongest = 100;
  if (name.size() > kLongest) return "";
  const std::string folded = Folded(name);
  size_t least = std::max<size_t>(3, name.size() / 3 + 1);
  const std::string* nearest = nullptr;
  for (const std::string& candidate : names) {
    if (candidate.size() > kLongest) continue;
    const size_t distance = EditDistance(folded, Folded(candidate));
    if (distance < least && distance < candidate.size()) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : fmt::format("\nDid you mean {}?", Quoted(*nearest));
}

std::string Printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return result;
}

std::string Quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    if (IsAscii(c) && (c < ' ' || c == '\x7f')) {
      out += c == '\n' ? "\\n" : fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

size_t CountLineEnds(std::string_view text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i + 1).starts_with('\n'))) ++count;
  }
  return count;
}

}  // namespace twofold
