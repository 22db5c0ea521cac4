#include "inspect/review/toml_editor.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "schema/schema_node.h"
#include "schema/toml_text.h"

namespace twofold {
namespace {

using PartKind = TomlPart::Kind;

bool IsWithin(const TomlPath& path, const TomlPath& outer) {
  return path.size() >= outer.size() && std::equal(outer.begin(), outer.end(), path.begin());
}

/// The keys of `path` after the first `known` steps, as one dotted key.
std::string DottedKeys(const Json& path, size_t known) {
  std::string keys;
  for (size_t step = known; step < path.size(); ++step) {
    if (!path[step].is_string()) continue;
    keys += (keys.empty() ? "" : ".") + TomlKey(path[step].get<std::string>());
  }
  return keys;
}

std::string KeyLines(const Json& table) {
  std::string lines;
  for (const auto& [key, value] : table.items())
    lines += fmt::format("{} = {}\n", TomlKey(key), TomlValue(key, value));
  return lines;
}

Json ParentPath(Json path) {
  path.erase(path.size() - 1);
  return path;
}

bool HoldsNull(const Json& value) {
  return value.is_null() ||
         (value.is_structured() && std::any_of(value.begin(), value.end(), HoldsNull));
}

}  // namespace

Json Below(Json path, const Json& step) {
  path.push_back(step);
  return path;
}

TomlPath StepsOfPath(const Json& path) {
  TomlPath steps;
  for (const Json& step : path)
    steps.push_back(step.is_string() ? step.get<std::string>() : step.dump());
  return steps;
}

size_t CommentsAbove(std::string_view text, const TomlLayout& layout, size_t offset) {
  size_t begin = LineBegin(text, offset);
  auto comment = std::ranges::lower_bound(layout.comments, begin, {}, &TomlRemark::begin);
  while (comment != layout.comments.begin()) {
    --comment;
    if (NextLine(text, comment->end) != begin) break;
    const size_t line = LineBegin(text, comment->begin);
    if (!Trim(text.substr(line, comment->begin - line)).empty()) break;
    begin = line;
  }
  return begin;
}

TomlEditor::TomlEditor(std::string text, const std::string& source)
    : text_(std::move(text)), document_(ParseToml(text_, source).json) {}

Json TomlEditor::At(const Json& path) const {
  const Json* part = &document_;
  for (const Json& step : path) {
    const bool is_key = step.is_string();
    if (is_key ? !part->contains(step.get<std::string>())
               : !part->is_array() || step.get<size_t>() >= part->size()) {
      return {};
    }
    part = is_key ? &part->at(step.get<std::string>()) : &part->at(step.get<size_t>());
  }
  return *part;
}

void TomlEditor::Set(const Json& path, const Json& value) {
  const Json before = At(path);
  if (before == value) return;
  if (!value.is_null() && HoldsNull(value)) FailUsage("a schema has no empty values.");
  const bool is_key = path.at(path.size() - 1).is_string();
  Json* parent = &document_;
  for (size_t step = 0; step + 1 < path.size(); ++step) {
    parent = path[step].is_string() ? &(*parent)[path[step].get<std::string>()]
                                    : &parent->at(path[step].get<size_t>());
  }
  const bool adds_table = before.is_null() && value.is_object() && path.back() == parent->size();
  if (!is_key && !before.is_object() && !adds_table) FailUsage("the schema has no such table.");
  if (!is_key && !value.is_null() && !value.is_object()) FailUsage("this must be a table.");
  Json& slot =
      is_key ? (*parent)[path.back().get<std::string>()] : (*parent)[path.back().get<size_t>()];
  Write(path, before, value);
  slot = value;
  if (!value.is_null()) return;
  if (is_key) {
    parent->erase(path.back().get<std::string>());
  } else {
    parent->erase(path.back().get<size_t>());
  }
}

void TomlEditor::Write(const Json& path, const Json& before, const Json& value) {
  if (before == value) return;
  if (before.is_object() && value.is_object()) {
    // New keys come first, so that a table of dotted keys is never without one.
    for (const auto& [key, inner] : value.items())
      Write(Below(path, key), before.value(key, Json()), inner);
    for (const auto& [key, inner] : before.items()) {
      if (!value.contains(key)) Remove(StepsOfPath(Below(path, key)));
    }
    return;
  }
  const TomlPath steps = StepsOfPath(path);
  const TomlLayout layout = LayoutOf(text_);
  const auto part = std::ranges::find(layout.parts, steps, &TomlPart::path);
  if (!value.is_null() && part != layout.parts.end() && part->kind != PartKind::kSection)
    return ReplaceInValue(layout, part->value, part->end, TomlValue(steps.back(), value));
  if (!before.is_null()) Remove(steps);
  if (!value.is_null()) Insert(path, value);
}

void TomlEditor::Replace(size_t begin, size_t end, std::string_view with) {
  const bool has_returns = text_.find("\r\n") != std::string::npos;
  std::string written;
  for (const char c : with) written.append(c == '\n' && has_returns ? "\r" : "").push_back(c);
  text_.replace(begin, end - begin, written);
}

void TomlEditor::ReplaceComments(size_t begin, size_t end, std::string_view comments) {
  Replace(begin, end, comments);
}

void TomlEditor::ReplaceInValue(const TomlLayout& layout, size_t begin, size_t end,
                                std::string_view with) {
  std::string comments;
  for (const TomlRemark& comment : layout.comments) {
    if (comment.begin >= begin && comment.begin < end)
      comments += text_.substr(comment.begin, comment.end - comment.begin) + "\n";
  }
  size_t line = begin;
  for (const TomlPart& part : layout.parts) {
    if (part.kind == PartKind::kLine && part.begin <= begin && begin < part.end) line = part.begin;
  }
  line = LineBegin(text_, line);
  Replace(begin, end, with);
  Replace(line, line, comments);
}

void TomlEditor::InsertLines(size_t offset, const std::string& lines) {
  Replace(offset, offset, (LineBegin(text_, offset) == offset ? "" : "\n") + lines);
}

void TomlEditor::Erase(const TomlLayout& layout, const TomlPart& part) {
  size_t begin = part.begin;
  size_t end = part.kind == PartKind::kSection ? part.value : part.end;
  const auto skip_spaces = [&] {
    end = std::min(text_.find_first_not_of(" \t", end), text_.size());
  };
  if (part.kind == PartKind::kInline) {
    // The comma after an item goes with it. An inline table may not end in the one before it.
    size_t next = text_.find_first_not_of(" \t\r\n", end);
    while (text_[next] == '#') next = text_.find_first_not_of(" \t\r\n", NextLine(text_, next));
    const size_t previous = text_.find_last_not_of(" \t", begin - 1);
    if (text_[next] == ',') end = next + 1;
    if (text_[next] == '}' && text_[previous] == ',') begin = previous;
    if (text_[next] != '}') skip_spaces();
  } else {
    skip_spaces();
  }
  const size_t line = LineBegin(text_, begin);
  const size_t next_line = NextLine(text_, end);
  const bool alone = Trim(std::string_view(text_).substr(line, begin - line)).empty() &&
                     text_.find_first_not_of("\r\n", end) >= next_line;
  ReplaceInValue(layout, alone ? line : begin, alone ? next_line : end, "");
}

void TomlEditor::Remove(const TomlPath& path) {
  TomlLayout layout = LayoutOf(text_);
  // From the last to the first, so that the places in a list hold meanwhile.
  for (size_t before = layout.parts.size(); before-- > 0;) {
    const TomlPart& part = layout.parts[before];
    if (!IsWithin(part.path, path)) continue;
    const auto holds_it = [&](const TomlPart& outer) {
      return outer.kind != PartKind::kSection && outer.end >= part.end &&
             IsWithin(outer.path, path);
    };
    if (std::ranges::any_of(layout.parts | std::views::take(before), holds_it)) continue;
    Erase(layout, part);
    layout = LayoutOf(text_);
  }
}

void TomlEditor::Insert(const Json& path, const Json& value) {
  const TomlPath steps = StepsOfPath(path);
  const TomlLayout layout = LayoutOf(text_);
  const TomlPart* outer = &layout.parts[0];
  for (const TomlPart& part : layout.parts) {
    if (IsWithin(steps, part.path) && part.path.size() > outer->path.size()) outer = &part;
  }
  const std::string keys = DottedKeys(path, outer->path.size());
  const bool is_item = !path.back().is_string();
  if (outer->kind != PartKind::kSection) {
    const std::string entry = !is_item       ? keys + " = " + TomlValue(keys, value)
                              : keys.empty() ? TomlValue("", value)
                                             : keys + " = [" + TomlValue("", value) + "]";
    if (outer->last_item == 0)
      return Replace(outer->value + 1, outer->value + 1, " " + entry + " ");
    return Replace(outer->last_item, outer->last_item, ", " + entry);
  }
  if (is_item) {
    // It goes after all that belongs to its owner.
    const TomlPath owner = StepsOfPath(ParentPath(ParentPath(path)));
    const auto next = std::ranges::find_if(layout.parts, [&](const TomlPart& part) {
      return part.begin > outer->begin && !IsWithin(part.path, owner);
    });
    const std::string lines = fmt::format("[[{}]]\n{}", DottedKeys(path, 0), KeyLines(value));
    if (next == layout.parts.end()) return InsertLines(text_.size(), "\n" + lines);
    return InsertLines(CommentsAbove(text_, layout, next->begin), lines + "\n");
  }
  InsertLines(outer->end, path.size() == 1 && value.is_object()
                              ? fmt::format("\n[{}]\n{}", keys, KeyLines(value))
                              : fmt::format("{} = {}\n", keys, TomlValue(keys, value)));
}

}  // namespace twofold
