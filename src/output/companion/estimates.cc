#include "output/companion/estimates.h"

#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "output/pages/plain_text.h"
#include "privacy/mechanism/accounting.h"
#include "schema/schema_io.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

std::vector<size_t> ColumnsNamed(const Schema& schema, const std::vector<std::string>& by) {
  if (by.empty() || by.size() > 2)
    FailUsage("{} takes one column or two, such as {} sex,job.", Option("by"), Option("by"));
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
  for (size_t a = 0; a < tally.plan->schema.columns[first].size(); ++a) {
    for (size_t b = 0; b < tally.plan->schema.columns[last].size(); ++b) {
      ceilings.push_back(std::min(most(first, a), most(last, b)));
    }
  }
  return ceilings;
}

void AddTrust(const Plan& plan, Json& json) {
  json["trust"] = Name(plan.budget.trust);
  if (plan.budget.delta) json["delta"] = *plan.budget.delta;
}

using TextRows = std::vector<std::vector<std::string>>;

/// Rows in columns, of which the first `left` are aligned to the left and the rest to the right.
std::string Aligned(const TextRows& rows, size_t left) {
  // fmt pads by the width on a terminal, so the padding that it adds tells that width.
  const auto width_of = [](const std::string& cell) {
    return 2 * cell.size() - fmt::formatted_size("{:<{}}", cell, cell.size());
  };
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(row[c]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t c = 0; c < row.size(); ++c) {
      const std::string padding(widths[c] - width_of(row[c]), ' ');
      text += c < left ? row[c] + padding : padding + row[c];
      text += c + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

std::string InPercent(const Json& share) {
  return fmt::format("{:.2f}%", 100 * share.get<double>());
}

}  // namespace

Json EstimateShares(const Tally& tally, const std::vector<std::string>& by) {
  const Plan& plan = *tally.plan;
  const std::vector<size_t> columns = ColumnsNamed(plan.schema, by);
  const Column& first = plan.schema.columns[columns.front()];
  const Column& last = plan.schema.columns[columns.back()];
  const bool pair = columns.size() == 2;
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
  for (size_t c = 0; c < forecast.size(); ++c) {
    if (forecast[c].empty()) continue;
    const double error = std::ranges::max(forecast[c], {}, &Share::StandardError).StandardError();
    json["columns"].push_back({{"name", plan.schema.columns[c].name},
                               {"values", forecast[c].size()},
                               {"asked", std::min(1.0, asked[c])},
                               {"margin", std::min(1.0, kDeviations * error)},
                               {"expected_error", ExpectedError(forecast[c])}});
  }
  return json;
}

std::string ForecastText(const Json& forecast) {
  TextRows rows = {{"column", "values", "asked", "margin", "error"}};
  for (const Json& column : forecast.at("columns")) {
    rows.push_back({Printable(column.at("name").get<std::string>()), column.at("values").dump(),
                    fmt::format("{:.0f}%", 100 * column.at("asked").get<double>()),
                    "±" + InPercent(column.at("margin")),
                    fmt::format("{:.3f}", column.at("expected_error").get<double>())});
  }
  return fmt::format(
      "Forecast for {}, if each column's values are equally common:\n{}"
      "asked: the share of people who answer it. margin: half a share's 95% interval.\n"
      "error: the expected total variation distance of the estimated shares.\n{}",
      Counted(forecast.at("rows"), "person", "people"), Aligned(rows, 1),
      forecast.contains("delta") ? "The curator counts everybody in every column, asked or not.\n"
                                 : "");
}

}  // namespace twofold
