#include "inspect/review/draft_comments.h"

#include <algorithm>
#include <optional>

#include "schema/schema_node.h"
#include "schema/toml_text.h"

namespace twofold {
namespace {

// As inspect/draft writes them.
constexpr std::string_view kFindingMark = "# Read from the data: ";
constexpr std::string_view kKeysMark = "#   ";
constexpr std::string_view kUnitMark = "# [unit]";
constexpr std::string_view kDroppedMark = "# Dropped";

/// The lines of comments from `begin` to `end`, without their marks.
std::string Uncommented(std::string_view text, size_t begin, size_t end, char separator) {
  std::string lines;
  for (; begin < end; begin = NextLine(text, begin)) {
    const std::string_view line = text.substr(begin, text.find_first_of("\r\n", begin) - begin);
    lines.append(line.substr(std::min<size_t>(2, line.size()))).push_back(separator);
  }
  return lines;
}

std::optional<CommentedKeys> ReadSuggestion(std::string_view text, size_t begin) {
  CommentedKeys found{.begin = begin, .end = NextLine(text, begin)};
  const auto goes_on = [&](std::string_view mark) {
    return text.substr(found.end).starts_with(mark) &&
           !text.substr(found.end).starts_with(kFindingMark);
  };
  while (goes_on("# ") && !goes_on(kKeysMark) && !goes_on(kUnitMark))
    found.end = NextLine(text, found.end);
  found.keys_begin = found.end;
  const std::string_view mark = goes_on(kUnitMark) ? "# " : kKeysMark;
  while (goes_on(mark)) found.end = NextLine(text, found.end);
  try {
    found.keys = ParseToml(Uncommented(text, found.keys_begin, found.end, '\n'), "").json;
  } catch (const Error&) {
    // Somebody has reworded it, which makes it a comment like any other.
    return std::nullopt;
  }
  found.explains_missing =
      Uncommented(text, begin, found.keys_begin, ' ').find("remove `nullable`") !=
      std::string::npos;
  for (const char* kind : {"unit", "from", "since", "applies_if", "weight"}) {
    if (found.kind.empty() && found.keys.contains(kind)) found.kind = kind;
  }
  return found.kind.empty() ? std::nullopt : std::optional(found);
}

}  // namespace

std::vector<CommentedKeys> SuggestionsIn(const TomlEditor& schema) {
  const std::string_view text = schema.text();
  const TomlLayout layout = LayoutOf(text);
  std::vector<CommentedKeys> all;
  for (const TomlRemark& comment : layout.comments) {
    if (!text.substr(LineBegin(text, comment.begin)).starts_with(kFindingMark)) continue;
    std::optional<CommentedKeys> found = ReadSuggestion(text, comment.begin);
    if (!found) continue;
    for (const TomlPart& part : layout.parts) {
      const bool is_above = part.kind == TomlPart::Kind::kSection && part.begin < comment.begin;
      if (is_above && found->kind != "unit") found->path = part.path;
    }
    all.push_back(std::move(*found));
  }
  return all;
}

void Rewrite(const CommentedKeys& suggestion, const Json& keys, TomlEditor& schema) {
  std::string lines;
  for (const auto& [key, value] : keys.items()) {
    lines += fmt::format("{}{} = ", kKeysMark, key);
    for (const char c : TomlValue(key, value))
      lines.append(1, c).append(c == '\n' ? kKeysMark : "");
    lines += '\n';
  }
  schema.ReplaceComments(suggestion.keys_begin, suggestion.end, lines);
}

std::map<TomlPath, std::string> ReasonsToDrop(const TomlEditor& schema) {
  const std::string_view text = schema.text();
  const TomlLayout layout = LayoutOf(text);
  std::map<TomlPath, std::string> reasons;
  for (const TomlPart& part : layout.parts) {
    if (part.kind != TomlPart::Kind::kSection || part.path.empty()) continue;
    const size_t begin = CommentsAbove(text, layout, part.begin);
    if (!text.substr(begin).starts_with(kDroppedMark)) continue;
    const std::string remark = Uncommented(text, begin, part.begin, ' ');
    // What follows the first sentence is advice for the command line.
    reasons[part.path] = remark.substr(0, remark.find(". ")) + ".";
  }
  return reasons;
}

}  // namespace twofold
