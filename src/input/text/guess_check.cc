#include "input/text/guess_check.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// Once text is decoded, `|` is part of no other character either.
constexpr std::string_view kDecodedSeparators = ",;|\t\"\r\n";

std::string DecodedBy(Converter& converter, std::string_view bytes) {
  std::string text;
  if (converter.known()) converter.Convert(bytes, /*last=*/true, text);
  return text;
}

void AddFolded(std::string_view text, std::set<std::string>& phrases) {
  for (const std::string& phrase : Phrases(text, kDecodedSeparators))
    phrases.insert(Folded(phrase));
}

bool HasAny(std::string_view text, const std::set<std::string>& phrases) {
  return std::ranges::any_of(Phrases(text, kDecodedSeparators), [&](const std::string& phrase) {
    return phrases.contains(Folded(phrase));
  });
}

/// Whether the same bytes could be two of the `phrases`, in two encodings. Every encoding that is
/// guessed reads alike what comes before the first byte beyond ASCII.
bool MayBeConfused(const std::set<std::string>& phrases) {
  std::set<std::string_view> starts;
  return !std::ranges::all_of(phrases, [&](std::string_view phrase) {
    return starts.insert(phrase.substr(0, AsciiLength(phrase))).second;
  });
}

}  // namespace

GuessCheck::GuessCheck(const std::string& guess, const Schema& schema, std::string name)
    : guess_(guess), name_(std::move(name)), converter_(guess) {
  for (const Column& column : schema.columns) {
    AddFolded(column.name, names_);
    if (column.role == Role::kDrop) continue;
    keeps_ |= column.role == Role::kKeep;
    free_text_ |= column.role == Role::kKeep || column.other.has_value();
    for (const std::string& value : DeclaredSpellings(column)) AddFolded(value, declared_);
  }
  // Where a person has several lines, leaving out one of them shows nothing.
  if (schema.owner && (free_text_ || MayBeConfused(declared_))) Fail();
}

void GuessCheck::Add(std::string_view bytes, bool last) {
  if (rivals_known_ && rivals_.empty()) return;
  for (size_t end = bytes.find_first_of("\r\n"); end != std::string_view::npos;
       end = bytes.find_first_of("\r\n")) {
    AddLine(unfinished_line_.append(bytes.substr(0, end)));
    unfinished_line_.clear();
    bytes.remove_prefix(end + 1);
  }
  unfinished_line_ += bytes;
  if (!last) return;
  AddLine(std::exchange(unfinished_line_, {}));
  if (!rivals_known_) FindRivals();
}

void GuessCheck::AddLine(std::string_view line) {
  if (AsciiLength(line) == line.size()) return;
  std::vector<std::string> phrases = Phrases(line);
  for (auto& [name, rival] : rivals_) Compare(phrases, rival);
  if (rivals_known_) return;
  sample_.Add(std::move(phrases));
  if (sample_.full()) FindRivals();
}

void GuessCheck::FindRivals() {
  rivals_known_ = true;
  const auto& lines = sample_.lines();
  // The last round leaves out none of these lines, as it would be without any other person.
  for (size_t without = 0; without <= lines.size(); ++without) {
    const std::string other = sample_.Guess(without);
    if (other == guess_) continue;
    Converter& rival = rivals_.try_emplace(other, other).first->second;
    for (size_t l = 0; l < lines.size(); ++l) {
      if (l != without || keeps_) Compare(lines[l], rival);
    }
  }
}

void GuessCheck::Compare(const std::vector<std::string>& phrases, Converter& rival) {
  for (const std::string& phrase : phrases) {
    const std::string read = DecodedBy(converter_, phrase);
    const std::string other = DecodedBy(rival, phrase);
    // A header that is misread stops the run.
    if (other == read || HasAny(read, names_)) continue;
    if (free_text_ || HasAny(other, declared_)) Fail();
  }
}

void GuessCheck::Fail() const {
  FailInput(
      "{0}: the text seems to be in {1}, but that guess may rest on one person's cells.\nIf it is "
      "right, pass {2} {1}, or set `encoding` under [reading] in the schema.",
      name_, guess_, Option("encoding"));
}

}  // namespace twofold
