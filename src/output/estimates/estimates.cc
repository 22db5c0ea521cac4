#include "output/estimates/estimates.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "output/pages/plain_text.h"
#include "privacy/mechanism/accounting.h"
#include "schema/schema_io.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/shuffled_guarantee.h"
#include "steps/receipt/summary.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

std::vector<size_t> ColumnsNamed(const Schema& schema, const std::vector<std::string>& by) {
  if (by.empty() || by.size() > 2) FailUsage("{} takes one column or two.", Option("by"));
  std::vector<size_t> columns;
  for (const std::string& name : by) {
    const Column& column =
        schema.columns[columns.emplace_back(RequireColumn(schema, name, Option("by")))];
    if (column.derived)
      FailUsage("{} names {}, which is derived.\nName its source instead.", Option("by"),
                Quoted(name));
    if (column.role == Role::kDrop)
      FailUsage("{} names {}, which is dropped.", Option("by"), Quoted(name));
    if (!column.coded()) {
      FailUsage("{} names {}, which is kept without `values` or `bins`, and so is not tallied.",
                Option("by"), Quoted(name));
    }
  }
  if (columns.size() == 2 && columns[0] == columns[1])
    FailUsage("{} names one column twice.", Option("by"));
  return columns;
}

/// A column of a pair as it was measured. Where a curator joined bins, each run is one bin.
Column AsMeasured(const Tally& tally, size_t c) {
  Column column = tally.plan->schema.columns[c];
  if (tally.tables.cells.empty() || !JoinsBins(tally.tables.strategy.runs[c])) return column;
  const Runs& runs = tally.tables.strategy.runs[c];
  const std::vector<int64_t> edges = std::exchange(column.bins, {});
  for (size_t bin = 0; bin < edges.size(); ++bin) {
    if (bin == 0 || bin + 1 == edges.size() || runs[bin] != runs[bin - 1])
      column.bins.push_back(edges[bin]);
  }
  column.bands.clear();
  return column;
}

Json ValueOf(const Column& column, size_t code) {
  return code < column.present() ? Json(DescribeCode(column, static_cast<Code>(code))) : Json();
}

/// The most that each cell of a pair can hold. A kept column's own shares are exact, and no more
/// people have a value and another than have the value.
std::vector<double> CeilingsOfPair(const Tally& tally, size_t first, size_t last) {
  const std::vector<Shares> alone = EstimateColumns(tally);
  const auto most = [&](size_t c, size_t code) {
    const bool exact = !tally.plan->schema.columns[c].is_protected() && !alone[c].empty();
    return exact ? alone[c][code].value : 1.0;
  };
  std::vector<double> ceilings;
  const size_t width = AsMeasured(tally, last).size();
  for (size_t a = 0, height = AsMeasured(tally, first).size(); a < height; ++a) {
    for (size_t b = 0; b < width; ++b) {
      ceilings.push_back(std::min(most(first, a), most(last, b)));
    }
  }
  return ceilings;
}

void AddTrust(const Plan& plan, Json& json) {
  json["trust"] = Name(plan.budget.trust);
  if (plan.budget.delta) json["delta"] = *plan.budget.delta;
}

std::string InPercent(const Json& share) {
  return fmt::format("{:.2f}%", 100 * share.get<double>());
}

/// For each column, how its pairs are graded.
std::string PairsText(const Json& forecast) {
  const Json& pairs = forecast.at("pairs");
  if (pairs.empty()) return "";
  std::map<std::string, Json> by_column;
  for (const Json& pair : pairs) {
    for (const Json& name : pair.at("columns")) by_column[name].push_back(pair);
  }
  TextRows rows = {{"pairs with", "reliable", "rough", "not measured"}};
  for (const Json& column : forecast.at("columns")) {
    const std::string name = column.at("name");
    if (!by_column.contains(name)) continue;
    const GradeCounts counts(by_column[name]);
    rows.push_back({Printable(name), std::to_string(counts.reliable), std::to_string(counts.rough),
                    std::to_string(counts.not_measured)});
  }
  return fmt::format(
      "\n{}{}reliable: at most {:.0f}% of the rows are misplaced in its table.\n"
      "not measured: the release could not show a moderate relation.\n",
      SummarizePairs(forecast), Aligned(rows, 1), 100 * kReliableError);
}

/// How many people have the same kept cells, if every combination of them is equally common. A kept
/// column without `values` may tell everybody apart.
uint64_t PeopleAlike(const Schema& schema, uint64_t rows) {
  for (const Column& column : schema.columns) {
    if (column.role == Role::kKeep) rows = column.values.empty() ? 1 : rows / column.size();
  }
  return rows;
}

std::string ShufflingText(const Json& forecast, std::string_view unit) {
  if (!forecast.contains("epsilon_shuffled")) return "";
  const uint64_t alike = forecast.at("shuffled_among");
  return fmt::format(
      "\nEach {} has a local ε of {}, against anybody.\n{}\n{}", unit,
      forecast.at("epsilon_per_person").get<double>(), DescribeShuffledGuarantee(forecast),
      alike == forecast.at("rows")
          ? ""
          : fmt::format("That takes {} in every group with the same kept answers. A smaller group "
                        "makes it larger.\n",
                        CountedUnits(alike, unit)));
}

}  // namespace

Json EstimateShares(const Tally& tally, const std::vector<std::string>& by) {
  const Plan& plan = *tally.plan;
  const std::vector<size_t> columns = ColumnsNamed(plan.schema, by);
  const bool pair = columns.size() == 2;
  const Column first = pair ? AsMeasured(tally, columns[0]) : plan.schema.columns[columns[0]];
  const Column last = pair ? AsMeasured(tally, columns[1]) : first;
  if (tally.rows() == 0) FailInput("the tally counts nobody.");
  const Shares shares =
      pair ? EstimatePair(tally, columns[0], columns[1]) : EstimateColumns(tally)[columns[0]];
  if (shares.empty() && !pair) FailInput("nobody in the tally answered {}.", Quoted(first.name));
  if (shares.empty() && plan.curated()) {
    FailInput(
        "the curator did not count {} and {} together.\nEstimate each alone, or take the model's "
        "view from the released table.",
        Quoted(first.name), Quoted(last.name));
  }
  if (shares.empty()) {
    FailInput(
        "nobody in the tally answered {} and {} together, or the pair has too many values to be "
        "counted.\nEstimate each alone, or take the model's view from a restored table.",
        Quoted(first.name), Quoted(last.name));
  }
  Json json = {{"by", pair ? Json::array({first.name, last.name}) : Json::array({first.name})},
               {"rows", tally.rows()},
               {"epsilon_per_person", plan.epsilon}};
  AddTrust(plan, json);
  const std::vector<double> ceilings =
      pair ? CeilingsOfPair(tally, columns[0], columns[1]) : std::vector(shares.size(), 1.0);
  Json& cells = json["cells"];
  for (size_t i = 0; i < shares.size(); ++i) {
    Json values = Json::array();
    if (pair) values.push_back(ValueOf(first, i / last.size()));
    values.push_back(ValueOf(last, i % last.size()));
    const Share share = ceilings[i] > 0 ? shares[i] : Share{};
    const Share::Interval interval = share.Interval95();
    const double low = std::min(interval.low, ceilings[i]);
    const double high = std::min(interval.high, ceilings[i]);
    cells.push_back({{"values", std::move(values)},
                     {"share", std::clamp(share.value, low, high)},
                     {"low", low},
                     {"high", high},
                     {"unbiased", share.value},
                     {"standard_error", share.StandardError()}});
  }
  return json;
}

std::string EstimateText(const Json& estimate) {
  TextRows rows(1);
  for (const Json& name : estimate.at("by")) rows[0].push_back(Printable(name.get<std::string>()));
  rows[0].insert(rows[0].end(), {"share", "low", "high"});
  for (const Json& cell : estimate.at("cells")) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Json& value : cell.at("values")) {
      row.push_back(value.is_null() ? "(missing)" : Printable(value.get<std::string>()));
    }
    for (const char* key : {"share", "low", "high"}) row.push_back(InPercent(cell.at(key)));
  }
  return Aligned(rows, estimate.at("by").size());
}

Json Forecast(const Plan& plan, uint64_t rows) {
  constexpr double kDeviations = 1.959964;
  if (rows == 0) FailUsage("{} must be at least 1.", Option("rows"));
  CheckDelta(plan, rows);
  const std::vector<Shares> forecast = ForecastColumns(plan, static_cast<double>(rows));
  const std::vector<double> rates = AskingRates(plan);
  std::vector<double> asked(forecast.size());
  for (size_t q = 0; q < rates.size(); ++q) {
    if (plan.questions[q].estimate_only) continue;
    for (const size_t c : plan.questions[q].columns) asked[c] += rates[q];
  }
  Json json = {{"rows", rows}, {"epsilon_per_person", plan.epsilon}};
  AddTrust(plan, json);
  json["columns"] = Json::array();
  std::vector<ColumnModel> even(forecast.size());
  for (size_t c = 0; c < forecast.size(); ++c) {
    const size_t size = plan.schema.columns[c].coded() ? plan.schema.columns[c].size() : 0;
    for (size_t v = 0; v < size; ++v) {
      even[c].shares.push_back(1 / static_cast<double>(size));
      even[c].standard_errors.push_back(forecast[c].empty() ? 0 : forecast[c][v].StandardError());
    }
    if (forecast[c].empty() || plan.schema.columns[c].level == RecordLevel::kStep) continue;
    const double error = std::ranges::max(forecast[c], {}, &Share::StandardError).StandardError();
    json["columns"].push_back({{"name", plan.schema.columns[c].name},
                               {"values", forecast[c].size()},
                               {"asked", std::min(1.0, asked[c])},
                               {"margin", std::min(1.0, kDeviations * error)},
                               {"expected_error", ExpectedError(forecast[c])}});
  }
  AddGrades(plan, StrategyFor(plan, rows), even, rows, {}, json);
  if (!plan.curated()) AddShuffledGuarantee(PeopleAlike(plan.schema, rows), json);
  return json;
}

std::string ForecastText(const Json& forecast, std::string_view unit) {
  TextRows rows = {{"column", "values", "asked", "margin", "error", "grade"}};
  for (const Json& column : forecast.at("columns")) {
    rows.push_back({Printable(column.at("name").get<std::string>()), column.at("values").dump(),
                    fmt::format("{:.0f}%", 100 * column.at("asked").get<double>()),
                    "±" + InPercent(column.at("margin")),
                    fmt::format("{:.3f}", column.at("expected_error").get<double>()),
                    column.at("grade")});
  }
  // A curator counts everybody in every column.
  const bool asks = !forecast.contains("delta");
  for (auto& row : rows) {
    if (!asks) row.erase(row.begin() + 2);
  }
  const bool people = unit == kPerson;
  return fmt::format(
      "Forecast for {}, if each column's values are equally common:\n{}"
      "{}margin: half a share's 95% interval.\n"
      "error: the expected total variation distance of the estimated shares.\n{}",
      CountedUnits(forecast.at("rows"), unit), Aligned(rows, 1),
      !asks    ? ""
      : people ? "asked: the share of people who answer it. "
               : "asked: the share of units that answer it. ",
      PairsText(forecast) + ShufflingText(forecast, unit));
}

}  // namespace twofold
