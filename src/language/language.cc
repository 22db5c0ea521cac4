#include "language/language.h"

#include <fmt/ranges.h>

#include <array>
#include <set>
#include <vector>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "files/small_file.h"
#include "schema/schema_node.h"

namespace twofold {
namespace {

constexpr size_t kMaxSentencesBytes = size_t{1} << 20;

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

constexpr std::array kShipped = {
#include "embedded/languages.inc"
};

using Sentences = std::map<std::string, std::string>;
/// By the name of each table of a file.
using SentenceTables = std::map<std::string, Sentences>;

/// The words in braces, with their braces. One that is never closed runs to the end.
std::set<std::string> Placeholders(std::string_view sentence) {
  std::set<std::string> names;
  for (size_t open = sentence.find('{'); open != std::string_view::npos;
       open = sentence.find('{', open + 1)) {
    const size_t close = sentence.find('}', open);
    names.emplace(
        sentence.substr(open, close == std::string_view::npos ? close : close - open + 1));
  }
  return names;
}

template <typename Value>
std::vector<std::string> KeysOf(const std::map<std::string, Value>& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

void CheckPlaceholders(const SchemaNode& sentence, const std::string& english) {
  const std::set<std::string> known = Placeholders(english);
  for (const std::string& name : Placeholders(sentence.String())) {
    if (known.contains(name)) continue;
    sentence.Fail(Say("{} stands for nothing in this sentence.\nIn English it is {}.", Quoted(name),
                      Quoted(english)));
  }
}

/// Puts a file's sentences into `tables`. They are checked against the `english` ones, if given.
void ReadSentences(std::string_view toml, const std::string& source, const SentenceTables* english,
                   SentenceTables& tables) {
  const SchemaDocument document = ParseToml(toml, source);
  const SchemaNode root(document);
  if (english != nullptr) root.AllowKeys(KeysOf(*english));
  for (const auto& [name, table] : root.Entries()) {
    if (english != nullptr) table.AllowKeys(KeysOf(english->at(name)));
    for (const auto& [key, sentence] : table.Entries()) {
      if (english != nullptr) CheckPlaceholders(sentence, english->at(name).at(key));
      if (key == "direction") std::ignore = sentence.Choice({"ltr", "rtl"});
      tables[name][key] = sentence.String();
    }
  }
}

void WarnOfEnglish(std::string_view tag, std::vector<std::string> missing, Monitor& monitor) {
  constexpr size_t kNamed = 5;
  const size_t count = missing.size();
  if (count > kNamed) {
    missing.resize(kNamed);
    missing.emplace_back("…");
  }
  Warn(monitor,
       "the language {} lacks {}, for which English is used: {}.\nGive a translation with {}. "
       "`twofold sentences` writes a file to start from.",
       Quoted(tag), Counted(count, "sentence"), fmt::join(missing, ", "), Option("sentences"));
}

}  // namespace

Language::Language(std::string_view tag, Use use, const std::optional<std::filesystem::path>& file,
                   Monitor& monitor)
    : tag_(tag.empty() ? "en" : tag) {
  SentenceTables english;
  ReadSentences(ShippedSentences("en").value_or(""), "en.toml", nullptr, english);
  SentenceTables own;
  if (const auto shipped = ShippedSentences(tag_)) ReadSentences(*shipped, tag_, &english, own);
  if (file) ReadSentences(ReadSmallFile(*file, kMaxSentencesBytes), file->string(), &english, own);

  const std::string table = use == Use::kSurvey ? "survey" : "page";
  sentences_ = std::move(own[table]);
  std::vector<std::string> missing;
  for (const auto& sentence : english[table]) {
    if (sentences_.insert(sentence).second) missing.push_back(sentence.first);
  }
  if (!missing.empty()) WarnOfEnglish(tag_, std::move(missing), monitor);
  style_ = std::move(own["style"]);
  style_.merge(english["style"]);
}

std::string Language::Whole(int64_t number) const {
  std::string text = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t end = text.size(); end > sign + 3; end -= 3)
    text.insert(end - 3, style_.at("thousands"));
  return text;
}

std::string Language::Decimal(std::string number) const {
  const size_t point = number.find('.');
  if (point != std::string::npos) number.replace(point, 1, style_.at("decimal"));
  return number;
}

std::string Language::Percent(std::string number) const {
  return Filled<std::string>(style_.at("percent"), {{"number", Decimal(std::move(number))}});
}

std::optional<std::string_view> ShippedSentences(std::string_view tag) {
  const std::string name = Folded(tag.substr(0, tag.find('-'))) + ".toml";
  for (const EmbeddedFile& file : kShipped) {
    if (file.name == name) return file.text;
  }
  return std::nullopt;
}

std::string ShippedLanguages() {
  std::vector<std::string_view> tags;
  tags.reserve(kShipped.size());
  for (const EmbeddedFile& file : kShipped)
    tags.push_back(file.name.substr(0, file.name.find('.')));
  return fmt::to_string(fmt::join(tags, ", "));
}

}  // namespace twofold
