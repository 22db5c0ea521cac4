#include "verbs/keywords.h"

#include <algorithm>

#include "base/fail.h"

namespace twofold {
namespace {

std::string_view ExpectedOf(OptionType type, std::string_view truth) {
  switch (type) {
    case OptionType::kSwitch:
      return truth;
    case OptionType::kNumber:
      return "a number";
    case OptionType::kCount:
      return "a whole number that is not negative";
    case OptionType::kText:
    case OptionType::kName:
    case OptionType::kSeparator:
      return "a string";
    case OptionType::kNames:
      return "a list of column names";
    default:
      return "the path of a file";
  }
}

}  // namespace

std::string KeywordOf(std::string_view option) {
  std::string keyword(option);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

const OptionRow* FindKeyword(const Verb& verb, std::string_view keyword) {
  std::string option(keyword);
  std::ranges::replace(option, '_', '-');
  return verb.Find(option);
}

std::string SpellKeyword(std::string_view option, std::string_view on, std::string_view off) {
  if (option.starts_with("no-")) return fmt::format("`{}{}`", KeywordOf(option.substr(3)), off);
  const bool is_switch = OptionNamed(option).type == OptionType::kSwitch;
  return fmt::format("`{}{}`", KeywordOf(option), is_switch ? on : "");
}

void RefuseValue(const OptionRow& row, std::string_view truth) {
  FailUsage("`{}` takes {}.", KeywordOf(row.name), ExpectedOf(row.type, truth));
}

std::string CheckedSeparator(const OptionRow& row, std::string text) {
  if (text.size() == 1 && text.find_first_of("\"\n\r") != 0) return text;
  FailUsage("{} takes one character other than a quote.", Option(row.name));
}

}  // namespace twofold
