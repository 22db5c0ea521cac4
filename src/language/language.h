#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "twofold/monitor.h"

namespace twofold {

/// The sentences of the survey or of the public page in one language, and how it writes numbers.
class Language {
 public:
  /// The table of a language's file that is needed.
  enum class Use { kSurvey, kPage };

  /// `tag` is a schema's `language`, or empty for English. Each sentence is the one in the team's
  /// `file`, or else the one that twofold ships. One that both lack is English, with a warning.
  Language(std::string_view tag, Use use, const std::optional<std::filesystem::path>& file,
           Monitor& monitor);

  [[nodiscard]] const std::string& tag() const { return tag_; }
  /// "ltr" or "rtl".
  [[nodiscard]] const std::string& direction() const { return style_.at("direction"); }
  [[nodiscard]] const std::map<std::string, std::string>& sentences() const { return sentences_; }

  template <typename Text>
  using Values = std::initializer_list<std::pair<std::string_view, Text>>;

  /// A sentence with each `{name}` replaced by its value. `Text` is a string, or markup to which
  /// plain text converts.
  template <typename Text>
  [[nodiscard]] Text Say(const std::string& key, Values<Text> values) const {
    return Filled<Text>(sentences_.at(key), values);
  }

  /// "30,162".
  [[nodiscard]] std::string Whole(int64_t number) const;
  /// A number that is spelled with a point, with the language's decimal mark.
  [[nodiscard]] std::string Decimal(std::string number) const;
  /// The same as a percentage: "33.3" gives "33.3%".
  [[nodiscard]] std::string Percent(std::string number) const;

 private:
  template <typename Text>
  static Text Filled(std::string_view sentence, Values<Text> values) {
    Text text;
    for (size_t open = 0; (open = sentence.find('{')) != std::string_view::npos;) {
      const size_t close = sentence.find('}', open);
      text += sentence.substr(0, open);
      for (const auto& [name, value] : values) {
        if (name == sentence.substr(open + 1, close - open - 1)) text += value;
      }
      sentence.remove_prefix(close + 1);
    }
    text += sentence;
    return text;
  }

  std::string tag_;
  std::map<std::string, std::string> style_;
  std::map<std::string, std::string> sentences_;
};

/// The file that twofold ships for a tag such as "de" or "de-CH", if it has one.
[[nodiscard]] std::optional<std::string_view> ShippedSentences(std::string_view tag);

/// "ar, de, en, es, fr, zh".
[[nodiscard]] std::string ShippedLanguages();

}  // namespace twofold
