#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "twofold/message.h"
#include "twofold/monitor.h"

// A message says where, what, and what to do, and never shows a cell. It is written as a place and
// a format. The first line of the format is the cause, and each further line is a remedy:
//
//     Warn(monitor, In(path), "column {} is kept.\nPass {}.", Named(name), Option("drop"));

namespace twofold {

[[nodiscard]] inline Place In(std::string_view file) { return {.file = std::string(file)}; }
[[nodiscard]] inline Place AtLine(std::string_view file, uint64_t line) {
  return {.file = std::string(file), .line = line};
}
[[nodiscard]] inline Place AtRow(std::string_view file, uint64_t row) {
  return {.file = std::string(file), .row = row};
}
[[nodiscard]] inline Place AtColumn(std::string_view file, std::string_view column) {
  return {.file = std::string(file), .column = std::string(column)};
}

/// An option, such as "max-rows". A message names options this way, and never by a literal flag.
[[nodiscard]] inline Phrase Option(std::string_view name) {
  return {Phrase::Part::Kind::kOption, name};
}

/// The name of a column, which is worded in quotes.
[[nodiscard]] inline Phrase Named(std::string_view column) {
  return {Phrase::Part::Kind::kColumn, column};
}

/// Another command than the one that runs. The options of a remedy that names one are its options.
[[nodiscard]] inline Phrase Command(std::string_view name) {
  return {Phrase::Part::Kind::kCommand, name};
}

/// Divides `lines` into a cause and remedies.
[[nodiscard]] Message MessageAt(Place place, const Phrase& lines);

/// The phrases in a row, with commas between them.
[[nodiscard]] Phrase WithCommas(std::span<const Phrase> phrases);

/// The whole of `message` as lines again, to be part of another.
[[nodiscard]] Phrase AsPhrase(const Message& message);

/// Fills in a format, and keeps the parts of each argument that is a Phrase.
class PhraseWriter {
 public:
  /// What fmt is given in place of a Phrase.
  struct Insert {
    PhraseWriter* writer;
    const Phrase* phrase;
  };

  template <typename T>
  using Given = std::conditional_t<std::is_same_v<std::remove_cvref_t<T>, Phrase>, Insert, T>;

  template <typename T>
  decltype(auto) Give(T&& argument) {
    if constexpr (std::is_same_v<Given<T>, Insert>) {
      return Insert{this, &argument};
    } else {
      return std::forward<T>(argument);
    }
  }

  [[nodiscard]] fmt::appender out() { return fmt::appender(text_); }

  /// Adds the text so far, and then `next`. Returns all that was written.
  Phrase& Add(const Phrase& next);

 private:
  fmt::memory_buffer text_;
  Phrase written_;
};

template <typename... Args>
using PhraseFormat = fmt::format_string<PhraseWriter::Given<Args>...>;

/// fmt::format for phrases.
template <typename... Args>
[[nodiscard]] Phrase Say(PhraseFormat<Args...> format, Args&&... args) {
  PhraseWriter writer;
  fmt::format_to(writer.out(), format, writer.Give(std::forward<Args>(args))...);
  return std::move(writer.Add({}));
}

template <typename... Args>
void Warn(Monitor& monitor, const Place& place, PhraseFormat<Args...> format, Args&&... args) {
  monitor.Hear(Severity::kWarning, MessageAt(place, Say(format, std::forward<Args>(args)...)));
}

template <typename... Args>
void Warn(Monitor& monitor, PhraseFormat<Args...> format, Args&&... args) {
  Warn(monitor, Place(), format, std::forward<Args>(args)...);
}

template <typename... Args>
void Note(Monitor& monitor, const Place& place, PhraseFormat<Args...> format, Args&&... args) {
  monitor.Hear(Severity::kNote, MessageAt(place, Say(format, std::forward<Args>(args)...)));
}

template <typename... Args>
void Note(Monitor& monitor, PhraseFormat<Args...> format, Args&&... args) {
  Note(monitor, Place(), format, std::forward<Args>(args)...);
}

}  // namespace twofold

template <>
struct fmt::formatter<twofold::PhraseWriter::Insert> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(twofold::PhraseWriter::Insert insert, format_context& context) {
    insert.writer->Add(*insert.phrase);
    return context.out();
  }
};
