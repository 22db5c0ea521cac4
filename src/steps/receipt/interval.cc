#include "steps/receipt/interval.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string>

#include "base/json.h"
#include "privacy/mechanism/distributions.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

Json MoveOf(const Json& table, const Json& columns) {
  return {{"table", table}, {"columns", columns}};
}

/// The table that has `column`. The rows of a [unit] are the table "rows".
std::string TableWith(const Json& receipt, const std::string& column) {
  std::string owner;
  for (const Json& table : receipt.value("tables", Json::array())) {
    const std::string name = table.at("name");
    if (column.starts_with(name + ".") && name.size() > owner.size()) owner = name;
  }
  return owner.empty() ? "rows" : owner;
}

/// Puts whole rows of a table in another order.
Json MoveOfRows(const Json& receipt, const std::string& table) {
  const bool linked = receipt.contains("tables");
  Json columns = Json::array();
  for (const Json& column : receipt.at("columns")) {
    const std::string name = column.at("name");
    if (TableWith(receipt, name) == table)
      columns.push_back(name.substr(linked ? table.size() + 1 : 0));
  }
  return MoveOf(linked ? table : "", columns);
}

/// A derived column moves with its source. A number of rows moves through their links, and with the
/// column that holds it.
Json MovesOf(const Json& receipt, const std::string& name) {
  for (const Json& transition : receipt.value("transitions", Json::array())) {
    const std::string table = TableWith(receipt, transition.at("column"));
    if (name == "order(" + table + ")") return Json::array({MoveOfRows(receipt, table)});
  }
  std::set<std::string> names = {name};
  for (const Json& column : receipt.at("columns")) {
    if (column.value("from", Json()) == Json(name))
      names.insert(column.at("name").get<std::string>());
  }
  if (!receipt.contains("tables")) {
    if (HasSeveralRows(receipt) && name == "count(rows)") {
      names = {UnitKey(receipt)};
      for (const Json& column : receipt.at("columns")) {
        if (column.at("role") == "size") names.insert(column.at("name").get<std::string>());
      }
    }
    return Json::array({MoveOf("", names)});
  }
  Json moves = Json::array();
  const Json& tables = receipt.at("recipe").at("schema").at("tables");
  for (const Json& table : tables) {
    const std::string owner = table.at("name");
    Json own = Json::array();
    for (const Json& column : table.value("columns", Json::array())) {
      if (names.contains(owner + "." + column.at("name").get<std::string>()))
        own.push_back(column["name"]);
    }
    if (name == "count(" + owner + ")") {
      // Parents get other numbers of rows, and rows get other siblings.
      const Json& link = table.at("parent");
      for (const Json& parent : tables) {
        if (parent.at("name") != link.at("table")) continue;
        Json moved = parent.at("key");
        if (link.contains("size")) moved.push_back(link["size"]);
        moves.push_back(MoveOf(parent["name"], moved));
      }
      own = link.at("columns");
    }
    if (!own.empty()) moves.push_back(MoveOf(owner, own));
  }
  return moves;
}

}  // namespace

Json WeakRelations(const Json& receipt) {
  Json weak = Json::array();
  const auto add = [&](const Json& graded, const Json& columns, const Json& shuffles) {
    if (graded.at("grade") == Json(kReliable)) return;
    weak.push_back({{"columns", columns}, {"grade", graded["grade"]}, {"shuffles", shuffles}});
  };
  for (const Json& pair : receipt.at("pairs")) add(pair, pair.at("columns"), pair["columns"]);
  for (const Json& transition : receipt.value("transitions", Json::array())) {
    const std::string name = transition.at("column");
    const std::string table = TableWith(receipt, name);
    // A statistic finds a row's neighbours by their key or by their place.
    add(transition, Json::array({"previous(" + name + ")", name}),
        Json::array({name, "count(" + table + ")", "order(" + table + ")"}));
  }
  return weak;
}

double IntervalReach(double estimate, std::span<const double> replicates, double level) {
  double count = 0;
  double length = 0;
  double sum = 0;
  for (const double replicate : replicates) {
    const double gap = replicate - estimate;
    if (std::isnan(gap)) continue;
    length = std::hypot(length, gap);
    sum += gap;
    ++count;
  }
  if (count == 0) return NAN;
  const double t = StudentUpperQuantile(count, (1 - level) / 2);
  return t * std::hypot(length / std::sqrt(count), std::numbers::sqrt3 * sum / count);
}

bool StatisticDiffers(double before, double after) {
  if (std::isnan(before) || before == after) return false;
  const double size = std::max(std::abs(before), std::abs(after));
  return !std::isfinite(before - after) || std::abs(before - after) > std::max(1e-9 * size, 1e-12);
}

Json ShufflesToTry(const Json& receipt) {
  // A shuffle leaves a count as it was by chance, in about one try in twelve with 400 rows. That is
  // rare in a large table, where a try also takes long.
  constexpr uint64_t kManyRows = 100'000;
  const int tries = receipt.at("rows").get<uint64_t>() < kManyRows ? 4 : 1;
  Json shuffles = Json::array();
  std::set<std::string> listed;
  for (const Json& relation : WeakRelations(receipt)) {
    for (const std::string& name : relation.at("shuffles").get<std::vector<std::string>>()) {
      if (!listed.insert(name).second) continue;
      const Json moves = MovesOf(receipt, name);
      for (int seed = 0; seed < tries; ++seed)
        shuffles.push_back({{"name", name}, {"moves", moves}, {"seed", seed}});
    }
  }
  return shuffles;
}

}  // namespace twofold
