#include "inspect/draft/typed_answers.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "inspect/draft/identifiers.h"

namespace twofold {
namespace {

bool IsRareAnswer(const Answer& answer) { return answer.rows < 5; }
bool IsLongAnswer(const Answer& answer) { return IsWordy(answer.text); }

/// Whether a column is named as "comments" or "Other (please specify)" is.
bool AsksForText(std::string_view name) {
  constexpr std::array<std::string_view, 16> kLastWords = {
      "other",  "oth",     "text",     "txt",      "comment",     "comments", "note", "notes",
      "remark", "remarks", "feedback", "verbatim", "explanation", "freetext", "open", "oe"};
  const std::vector<std::string> words = NameWords(name);
  return std::ranges::count(words, "specify") > 0 ||
         (!words.empty() && words.size() <= 4 && std::ranges::count(kLastWords, words.back()) > 0);
}

/// Whether some rare answers are sentences, as the common ones are not.
bool HasStraySentences(const std::vector<Answer>& answers) {
  size_t common = 0;
  size_t long_common = 0;
  size_t longest_common = 0;
  std::vector<size_t> strays;
  for (const Answer& answer : answers) {
    if (IsRareAnswer(answer)) {
      if (IsLongAnswer(answer)) strays.push_back(answer.text.size());
      continue;
    }
    ++common;
    long_common += IsLongAnswer(answer) ? 1 : 0;
    longest_common = std::max(longest_common, answer.text.size());
  }
  // Where every answer is rare, only those that nobody shares are a sign.
  if (common == 0 && 2 * std::ranges::count(answers, 1, &Answer::rows) <= std::ssize(answers)) {
    return false;
  }
  const auto longer = std::ranges::count_if(strays, [&](size_t s) { return s > longest_common; });
  const bool far_longer = longer > 0 && common > 0 && std::ranges::max(strays) > 2 * longest_common;
  return 4 * long_common <= common && (far_longer || (longer >= 2 && long_common == 0));
}

bool SplitsIntoOptions(const TextColumn& cells, char separator) {
  constexpr size_t kMostOptions = 60;
  CellCounts options;
  std::set<size_t> lengths;
  size_t parts = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    size_t length = 0;
    for (std::string_view rest = cells[i]; !rest.empty(); ++length) {
      const size_t end = std::min(rest.find(separator), rest.size());
      options.Add(Trim(rest.substr(0, end)), 1);
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    lengths.insert(length);
    parts += length;
  }
  // Some parts are typed after "other", or were cut with their cell.
  std::ranges::sort(options.counts, std::greater());
  size_t covered = 0;
  for (size_t i = 0; i < std::min(kMostOptions, options.counts.size()); ++i) {
    covered += options.counts[i] >= 3 ? options.counts[i] : 0;
  }
  return lengths.size() >= 2 && 4 * parts >= 5 * cells.size() && 5 * covered >= 4 * parts;
}

}  // namespace

std::vector<bool> FindTyped(std::string_view name, const std::vector<Answer>& answers,
                            uint64_t rows) {
  uint64_t answered = 0;
  for (const Answer& answer : answers) answered += answer.rows;
  const auto once = static_cast<size_t>(std::ranges::count(answers, 1, &Answer::rows));
  const bool several = answers.size() > 1;
  const bool closed_list = std::ranges::none_of(answers, IsRareAnswer) &&
                           (!several || std::ranges::none_of(answers, IsLongAnswer)) &&
                           (answers.size() <= 2 || 2 * answered > rows);
  // Few people answer, many of them in sentences, and hardly any answer has ten of them.
  const bool worded = several && 5 * answered < rows && answered < 10 * answers.size() &&
                      3 * std::ranges::count_if(answers, IsLongAnswer) >= std::ssize(answers);
  std::vector<bool> typed(answers.size(), worded || (AsksForText(name) && !closed_list));
  // Few people answer, and each says something else.
  const bool scattered =
      5 * answered < rows && 2 * once > answers.size() && (several || IsLongAnswer(answers[0]));
  if (scattered || HasStraySentences(answers)) {
    for (size_t i = 0; i < answers.size(); ++i) typed[i] = typed[i] || IsRareAnswer(answers[i]);
  }
  return typed;
}

bool HoldsTickedOptions(const ColumnProfile& profile) {
  return std::ranges::any_of(std::string_view(";,|/+"), [&](char separator) {
    return SplitsIntoOptions(profile.sample, separator);
  });
}

}  // namespace twofold
