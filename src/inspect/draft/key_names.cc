#include "inspect/draft/key_names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "steps/domains/hints.h"

namespace twofold {
namespace {

std::string Squeezed(std::string_view name) {
  return fmt::format("{}", fmt::join(NameWords(name), ""));
}

/// A table's name and what may be its singular.
std::vector<std::string> Stems(std::string_view table) {
  const std::string name = Squeezed(table);
  if (name.empty()) return {};
  std::vector<std::string> stems = {name};
  const auto add = [&](std::string_view plural, std::string_view singular) {
    if (name.ends_with(plural))
      stems.push_back(name.substr(0, name.size() - plural.size()).append(singular));
  };
  add("s", "");
  add("es", "");
  add("ies", "y");
  add("people", "person");
  add("children", "child");
  std::erase(stems, "");
  return stems;
}

bool IsStemAndKeyWord(std::string_view column, std::string_view table) {
  const std::string name = Squeezed(column);
  return std::ranges::any_of(Stems(table), [&](const std::string& stem) {
    const auto is_key_word = [](const std::string& word) {
      return word == "code" || HintOf(word) >= NameHint::kId;
    };
    return (name.starts_with(stem) && is_key_word(name.substr(stem.size()))) || name == "id" + stem;
  });
}

}  // namespace

bool IsNamedAfter(std::string_view column, std::string_view table) {
  return std::ranges::count(Stems(table), Squeezed(column)) > 0 || IsStemAndKeyWord(column, table);
}

bool IsNamedAsKey(std::string_view column, std::string_view table, std::string_view key) {
  const std::string name = Squeezed(key);
  const bool telling = HintOf(key) >= NameHint::kId && name != "id" && name != "key" &&
                       name != "uuid" && name != "number" && name != "no";
  return (telling && Squeezed(column) == name) || IsStemAndKeyWord(column, table);
}

bool Mentions(std::string_view column, std::string_view table) {
  const std::vector<std::string> words = NameWords(column);
  return std::ranges::any_of(
      Stems(table), [&](const std::string& stem) { return std::ranges::count(words, stem) > 0; });
}

bool IsNamedAsPeople(std::string_view table, std::string_view key) {
  const auto person = [](std::string_view name) { return HintOf(name) == NameHint::kPersonId; };
  return (Squeezed(key) != "id" && person(key)) || std::ranges::any_of(Stems(table), person);
}

}  // namespace twofold
