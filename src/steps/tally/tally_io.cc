#include "steps/tally/tally_io.h"

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "steps/plan/plan_io.h"
#include "steps/tally/strategy_io.h"

namespace twofold {
namespace {

constexpr uint64_t kMaxCount = uint64_t{1} << 53;

[[noreturn]] void FailDamaged(const std::string& source) {
  FailInput(In(source), "this tally is damaged: its counts do not fit its plan.");
}

void ReadTables(const Json& json, const std::string& source,
                std::vector<std::vector<uint64_t>>& tables) {
  if (json.size() != tables.size()) FailDamaged(source);
  for (size_t t = 0; t < tables.size(); ++t) {
    const Json& table = json.at(t);
    if (table.size() != tables[t].size()) FailDamaged(source);
    for (size_t i = 0; i < table.size(); ++i) tables[t][i] = WholeNumber(table.at(i), kMaxCount);
  }
}

/// Whether `table` can come from at most `rows` people who each add `each` to it.
bool Possible(const std::vector<uint64_t>& table, uint64_t each, uint64_t rows) {
  const __uint128_t sum = std::accumulate(table.begin(), table.end(), __uint128_t{0});
  return sum % each == 0 && sum / each <= rows;
}

bool Possible(const Tally& tally, const Counts& counts) {
  const Plan& plan = *tally.plan;
  for (size_t source = 0; source < counts.codes.size(); ++source) {
    if (!Possible(counts.codes[source], WidthOf(plan, source), counts.rows)) return false;
  }
  for (size_t x = 0; x < tally.crossings.size(); ++x) {
    const auto [first, second] = tally.crossings[x];
    const uint64_t each = WidthOf(plan, first.source) * WidthOf(plan, second.source);
    if (!Possible(counts.together[x], each, counts.rows)) return false;
  }
  return true;
}

/// The tally of a part of a table has none.
NoisyTables ReadNoisyTables(const Json& json, const Plan& plan, const std::string& source) {
  // Plain counts have a key of their own, so that no reader takes other tables for them.
  const Json& stored =
      json.contains("strategy") ? json.at("noisy_tables") : json.value("tables", Json());
  if (stored.empty()) return {};
  NoisyTables tables{StrategyOfStored(json, plan)};
  for (const Measurement& measured : tables.strategy.tables) {
    const Json& cells = stored.at(tables.cells.size());
    const auto in_range = [](const Json& cell) {
      return cell.is_number_integer() && std::abs(cell.get<double>()) <= kMaxCount;
    };
    if (cells.size() != tables.strategy.Cells(measured) || !std::ranges::all_of(cells, in_range))
      FailDamaged(source);
    tables.cells.push_back(cells.get<std::vector<int64_t>>());
  }
  return tables;
}

}  // namespace

Json TallyToJson(const Tally& tally) {
  Json json = StartStored("tally", tally.plan->format());
  json["rows"] = tally.rows();
  json["plan"] = PublishedPlanToJson(*tally.plan);
  json["crossings"] = Json::array();
  for (const auto& [first, second] : tally.crossings) {
    json["crossings"].push_back({first.source, first.column, second.source, second.column});
  }
  for (const Counts& counts : tally.folds) {
    json["folds"].push_back(
        {{"rows", counts.rows}, {"codes", counts.codes}, {"together", counts.together}});
  }
  if (tally.plan->curated() &&
      (tally.tables.cells.empty() ||
       StrategyToJson(tally.tables.strategy) == StrategyToJson(PlainStrategy(*tally.plan)))) {
    json["tables"] = tally.tables.cells;
  } else if (tally.plan->curated()) {
    json["strategy"] = StrategyToJson(tally.tables.strategy);
    json["noisy_tables"] = tally.tables.cells;
  }
  return json;
}

Tally TallyFromJson(const Json& json, const std::string& source) {
  return ReadStored(json, "tally", source, [&] {
    const auto plan =
        std::make_shared<const Plan>(PlanFromJson(json.at("plan"), source, Claims::kPublished));
    const std::vector<View> views = Views(*plan);
    const auto read_view = [&](const Json& item, size_t at) {
      const View view{WholeNumber(item.at(at), kMaxCount), WholeNumber(item.at(at + 1), kMaxCount)};
      if (std::ranges::find(views, view) == views.end()) FailDamaged(source);
      const Channel* channel = ChannelOf(*plan, view.source);
      if (channel != nullptr && !channel->matrix.empty()) FailDamaged(source);
      return view;
    };
    const Json& folds = json.at("folds");
    std::vector<Crossing> crossings;
    for (const Json& item : json.at("crossings")) {
      const Crossing crossing{read_view(item, 0), read_view(item, 2)};
      // Checked before any table is made, so that a small file cannot ask for much memory.
      const size_t cells = plan->schema.columns[crossing.first.column].size() *
                           plan->schema.columns[crossing.second.column].size();
      if (crossing.first.column == crossing.second.column ||
          folds.at(0).at("together").at(crossings.size()).size() != cells) {
        FailDamaged(source);
      }
      crossings.push_back(crossing);
    }
    Tally tally = EmptyTally(plan, std::move(crossings));
    for (size_t fold = 0; fold < 2; ++fold) {
      Counts& counts = tally.folds[fold];
      counts.rows = WholeNumber(folds.at(fold).at("rows"), kMaxCount);
      ReadTables(folds[fold].at("codes"), source, counts.codes);
      ReadTables(folds[fold].at("together"), source, counts.together);
      if (!Possible(tally, counts)) FailDamaged(source);
    }
    if (plan->curated()) tally.tables = ReadNoisyTables(json, *plan, source);
    if (json.at("rows") != tally.rows()) FailDamaged(source);
    return tally;
  });
}

}  // namespace twofold
