#include "inspect/evaluate/changed_values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "output/pages/numbers.h"

namespace twofold {
namespace {

constexpr std::array<std::string_view, 3> kChanges = {"lost", "halved", "doubled"};

/// The place among kChanges of a value that should have had so many rows, and `has` these. A count
/// strays by its root in a second sample, and by twice that in fewer than 1 in 40.
std::optional<size_t> ChangeOf(double should, double has) {
  if (std::abs(has - should) <= 2 * std::sqrt(std::max(should, has))) return std::nullopt;
  if (has <= should / 10) return 0;
  if (has <= should / 2) return 1;
  constexpr double kFewestDoubled = 10;
  return has >= 2 * should && has >= kFewestDoubled ? std::optional<size_t>(2) : std::nullopt;
}

}  // namespace

Json ChangedValues(const Json& columns) {
  struct Found {
    size_t change;
    double rows;
    Json entry;
  };
  std::vector<Found> found;
  for (const Json& column : columns) {
    if (!column.contains("values") || !column.at("released").contains("shares")) continue;
    const Json& before = column.at("original");
    const Json& after = column["released"];
    const double rows = after.at("rows");
    // A value that the receipt does not list was merged into another. So it was not lost, and
    // the other has not grown.
    const size_t listed = column["values"].size() - column.value("unlisted", size_t{0});
    for (size_t v = 0; v < listed; ++v) {
      const double share = before.at("shares").at(v);
      const double has = std::round(rows * after["shares"].at(v).get<double>());
      const std::optional<size_t> change = ChangeOf(std::round(rows * share), has);
      if (!change || (change == 2 && column.contains("unlisted"))) continue;
      found.push_back({*change,
                       std::abs(has - rows * share),
                       {{"column", column.at("name")},
                        {"value", column["values"][v]},
                        {"change", kChanges[*change]},
                        {"original_rows", std::llround(share * before.at("rows").get<double>())},
                        {"released_rows", std::llround(has)}}});
    }
  }
  // A group that has shrunk comes before one that has grown, and then the larger change first.
  std::ranges::stable_sort(found, {}, [](const Found& one) {
    return std::pair(one.change == 2, one.change == 0 ? -4 * one.rows : -one.rows);
  });
  Json list = Json::array();
  for (Found& one : found) list.push_back(std::move(one.entry));
  return list;
}

std::string DescribeChange(const Json& changed) {
  const std::string value = changed.at("value");
  return fmt::format(
      "{} in {} was {}, from {} to {}", value.empty() ? "(missing)" : Quoted(value),
      Quoted(changed.at("column").get<std::string>()), changed.at("change").get<std::string>(),
      Counted(changed.at("original_rows"), "row"), Grouped(changed.at("released_rows")));
}

}  // namespace twofold
