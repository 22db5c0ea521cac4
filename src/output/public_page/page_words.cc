#include "output/public_page/page_words.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "base/json.h"
#include "base/names.h"
#include "output/pages/page.h"
#include "privacy/mechanism/plan.h"

namespace twofold {
namespace {

std::optional<int64_t> WholeEdge(const std::string& text) {
  int64_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? std::optional(number)
                                                              : std::nullopt;
}

/// In linked tables, a column of numbers that may be both missing and absent has no `bins`.
bool HasRanges(const Json& receipt, const Json& column) {
  if (column.contains("bins")) return !column.contains("bands");
  const Json& values = column.at("values");
  return receipt.contains("tables") && values.size() > 2 && values[values.size() - 2].is_null();
}

}  // namespace

std::string PageWords::Count(uint64_t count) const {
  return language_.Whole(static_cast<int64_t>(count));
}

std::string PageWords::Number(double number) const {
  return language_.Decimal(fmt::to_string(number));
}

std::string PageWords::Share(double share) const {
  return language_.Percent(fmt::format("{:.1f}", 100 * share));
}

std::string PageWords::Factor(double epsilon) const {
  if (epsilon >= 27) return fmt::format("10^{}", std::ceil(epsilon / std::numbers::ln10));
  const double factor = std::exp(epsilon);
  return factor < 100 ? Number(std::ceil(100 * factor) / 100)
                      : Count(static_cast<uint64_t>(std::ceil(factor)));
}

Html PageWords::List(const std::vector<Html>& items, size_t most) const {
  if (items.size() < 2) return items.empty() ? Html() : items[0];
  const size_t leading = std::min(items.size(), most) - 1;
  Html list = items[0];
  for (size_t i = 1; i < leading; ++i) list += (*this)("comma") + items[i];
  if (items.size() <= most) return (*this)("and", {{"list", list}, {"last", items.back()}});
  return (*this)("and_more", {{"list", list}, {"count", Count(items.size() - leading)}});
}

Html PageWords::Unit() const {
  const Json& unit = receipt_.at("unit");
  if (unit == "person") return (*this)("person");
  const bool is_table = receipt_.contains("tables") && receipt_["tables"].at(0).at("name") == unit;
  return is_table ? (*this)("row_of", {{"table", LabelOf(unit)}}) : LabelOf(unit);
}

Html PageWords::Budget() const {
  return (*this)("budget",
                 {{"epsilon", Number(receipt_.at("epsilon_per_person"))}, {"unit", Unit()}});
}

std::string PageWords::Grade(std::string grade) const {
  std::ranges::replace(grade, ' ', '_');
  return Plain(grade);
}

Html PageWords::Value(const Json& column, const Json& value) const {
  if (value.is_null()) return Element("i", (*this)("missing"));
  const std::string text = value;
  return Label(HasRanges(receipt_, column) ? Bin(text) : text);
}

std::vector<Html> PageWords::ColumnsWith(const char* key, const Json& value) const {
  std::vector<Html> names;
  for (const Json& column : receipt_.at("columns")) {
    if (column.contains(key) && column[key] == value) names.push_back(LabelOf(column.at("name")));
  }
  return names;
}

/// "18 to 34" for the bin "[18, 35)". Any other text is left as it is.
std::string PageWords::Bin(const std::string& value) const {
  const size_t comma = value.find(", ");
  if (!value.starts_with('[') || !value.ends_with(')') || comma == std::string::npos) return value;
  const std::string low = value.substr(1, comma - 1);
  const std::string high = value.substr(comma + 2, value.size() - comma - 3);
  // In text that runs from right to left, a sign or the parts of a date would change places.
  const auto edge = [&](const std::string& text) {
    return language_.direction() == "rtl" ? "\u2066" + text + "\u2069" : text;
  };
  const auto first = WholeEdge(low);
  const auto end = WholeEdge(high);
  if (!first || !end || *first >= *end) {
    const bool number = high.find_first_of("-:", 1) == std::string::npos;
    return Plain(
        number ? "range_under" : "range_before",
        {{"least", edge(language_.Decimal(low))}, {"most", edge(language_.Decimal(high))}});
  }
  const auto spelled = [&](int64_t n) {
    return edge(std::abs(n) < 10'000 ? std::to_string(n) : language_.Whole(n));
  };
  if (*end == *first + 1) return spelled(*first);
  return Plain("range", {{"least", spelled(*first)}, {"most", spelled(*end - 1)}});
}

Html LabelOf(const Json& text) { return Label(text.get<std::string>()); }

bool HasRestoredRows(const Json& receipt) {
  const Method method = ParseMethod(receipt.at("method").get<std::string>());
  return Preset::Of(method).restore != Preset::Restore::kReport;
}

}  // namespace twofold
