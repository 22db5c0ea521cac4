#include "base/message.h"

#include <fmt/ranges.h>

#include <vector>

#include "base/text.h"

namespace twofold {

Phrase::Phrase(std::string_view text) {
  if (!text.empty()) parts_.push_back({Part::Kind::kText, std::string(text)});
}

Phrase::Phrase(Part::Kind kind, std::string_view text) : parts_{{kind, std::string(text)}} {}

Phrase& Phrase::operator+=(const Phrase& more) {
  for (const Part& part : more.parts_) {
    if (part.kind == Part::Kind::kText && !empty() && parts_.back().kind == part.kind) {
      parts_.back().text += part.text;
    } else {
      parts_.push_back(part);
    }
  }
  return *this;
}

std::vector<std::string> Phrase::Names(Part::Kind kind) const {
  std::vector<std::string> names;
  for (const Part& part : parts_) {
    if (part.kind == kind) names.push_back(part.text);
  }
  return names;
}

Phrase& PhraseWriter::Add(const Phrase& next) {
  written_ += std::string_view(text_.data(), text_.size());
  text_.clear();
  return written_ += next;
}

Message MessageAt(Place place, const Phrase& lines) {
  Message message{.place = std::move(place)};
  Phrase* line = &message.cause;
  for (const auto& [kind, text] : lines.parts()) {
    if (kind != Phrase::Part::Kind::kText) {
      *line += Phrase(kind, text);
      continue;
    }
    std::string_view rest = text;
    for (size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
      *line += rest.substr(0, end);
      line = &message.remedies.emplace_back();
      rest.remove_prefix(end + 1);
    }
    *line += rest;
  }
  return message;
}

Phrase WithCommas(std::span<const Phrase> phrases) {
  Phrase list;
  for (const Phrase& phrase : phrases) list += list.empty() ? phrase : ", " + phrase;
  return list;
}

Phrase AsPhrase(const Message& message) {
  const std::string place = Worded(message.place);
  Phrase lines = (place.empty() ? "" : place + ": ") + message.cause;
  for (const Phrase& remedy : message.remedies) lines += "\n" + remedy;
  return lines;
}

std::string AsFlag(std::string_view option) { return fmt::format("--{}", option); }

std::string Worded(const Place& place) {
  std::vector<std::string> parts;
  if (!place.file.empty()) parts.push_back(place.file);
  if (place.line > 0) parts.push_back(fmt::format("line {}", place.line));
  if (place.row > 0) parts.push_back(fmt::format("row {}", place.row));
  if (!place.table.empty()) parts.push_back("table " + Quoted(place.table));
  if (!place.column.empty()) parts.push_back("column " + Quoted(place.column));
  if (place.column_number > 0) parts.push_back(fmt::format("column {}", place.column_number));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Worded(const Phrase& phrase, const OptionSpelling& spell) {
  using enum Phrase::Part::Kind;
  std::string words;
  for (const auto& [kind, text] : phrase.parts()) {
    words += kind == kOption    ? spell(text)
             : kind == kColumn  ? Quoted(text)
             : kind == kCommand ? fmt::format("`{}`", text)
                                : text;
  }
  return words;
}

std::string Worded(const Message& message, const OptionSpelling& spell) {
  return Worded(AsPhrase(message), spell);
}

}  // namespace twofold
