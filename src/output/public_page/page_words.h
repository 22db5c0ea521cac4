#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "language/language.h"
#include "output/pages/html.h"

namespace twofold {

/// Words the facts of one receipt in the page's language.
class PageWords {
 public:
  /// Both must outlive this.
  PageWords(const Json& receipt, const Language& language)
      : receipt_(receipt), language_(language) {}

  [[nodiscard]] const Json& receipt() const { return receipt_; }
  [[nodiscard]] const Language& language() const { return language_; }

  [[nodiscard]] Html operator()(const std::string& key, Language::Values<Html> values = {}) const {
    return language_.Say<Html>(key, values);
  }
  /// The same without markup, for a title or a tooltip.
  [[nodiscard]] std::string Plain(const std::string& key,
                                  Language::Values<std::string> values = {}) const {
    return language_.Say<std::string>(key, values);
  }

  [[nodiscard]] std::string Count(uint64_t count) const;
  /// As short as it can be written exactly.
  [[nodiscard]] std::string Number(double number) const;
  /// "33.3%".
  [[nodiscard]] std::string Share(double share) const;
  /// e^ε for people: "7.39", "2,981" or "10^43". It is never shown smaller than it is.
  [[nodiscard]] std::string Factor(double epsilon) const;
  /// "a, b and c", or if there are more than `most`, "a, b and 5 more".
  [[nodiscard]] Html List(const std::vector<Html>& items, size_t most = SIZE_MAX) const;

  /// What ε is for.
  [[nodiscard]] Html Unit() const;
  /// "ε = 1 per person".
  [[nodiscard]] Html Budget() const;
  /// A grade of the receipt.
  [[nodiscard]] std::string Grade(std::string grade) const;
  /// One of the `values` of a receipt's column, with a bin in words.
  [[nodiscard]] Html Value(const Json& column, const Json& value) const;
  /// The names of the columns whose `key` is `value`.
  [[nodiscard]] std::vector<Html> ColumnsWith(const char* key, const Json& value) const;

 private:
  [[nodiscard]] std::string Bin(const std::string& value) const;

  const Json& receipt_;
  const Language& language_;
};

/// A name or a text that a receipt holds.
[[nodiscard]] Html LabelOf(const Json& text);

/// Whether the rows were restored, and are not the randomized answers themselves.
[[nodiscard]] bool HasRestoredRows(const Json& receipt);

}  // namespace twofold
