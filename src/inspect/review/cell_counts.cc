#include "inspect/review/cell_counts.h"

#include <algorithm>
#include <map>

#include "base/names.h"
#include "boundary/discovery/census.h"
#include "input/column_match.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_counts.h"
#include "inspect/draft/row_sample.h"
#include "inspect/review/bin_chart.h"
#include "inspect/review/outline.h"
#include "schema/column_reader.h"
#include "schema/encoder.h"
#include "schema/schema_io.h"
#include "schema/schema_reader.h"
#include "steps/domains/find_bins.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

using CellCounts = std::map<std::string, uint64_t>;

/// Nothing unless the census lists every cell, and no more than `most` different ones.
std::optional<CellCounts> ExactCounts(const ColumnCensus& census, uint64_t rows, size_t most) {
  if (census.values.size() > most) return std::nullopt;
  uint64_t counted = census.shape.kinds()[static_cast<size_t>(CellKind::kMissing)];
  CellCounts counts = {{"", counted}};
  for (const auto& [cell, value] : census.values) counted += counts[cell] = value.people;
  return counted == rows ? std::optional(counts) : std::nullopt;
}

Notation NotationOfCells(const Json& counted) {
  Notation notation{.decimal = counted.at("decimal") == "," ? ',' : '.',
                    .typed = counted.at("typed")};
  if (counted.contains("date_order"))
    notation.date_order = ParseDateOrder(counted["date_order"].get<std::string>());
  return notation;
}

Schema SettingsOf(const TomlEditor& schema) {
  const SchemaDocument document{Schema().source, schema.document(), {}};
  Schema settings;
  ReadSettings(SchemaNode(document), settings);
  return settings;
}

/// Gives a code to the cells that `column` lists and to missing ones, and to no other.
Encoder StrictEncoder(Column column, const Json& counted, const TomlEditor& schema) {
  column.other.reset();
  column.nullable = true;
  column.missing_as_other = false;
  return {column, SettingsOf(schema).missing, NotationOfCells(counted)};
}

/// One bin for its owner to go on from, where too few cells are of that type to draft any.
Json FirstBin(ColumnType type) {
  if (type == ColumnType::kDate) return Json::array({"1900-01-01", "2100-01-01"});
  if (type == ColumnType::kMonth) return Json::array({"1900-01", "2100-01"});
  return type < ColumnType::kDate ? Json::array({0, 100}) : Json::array({"00:00", "24:00"});
}

}  // namespace

Json CountCells(const TableSource& source, const Schema& schema, size_t threads, Monitor& monitor) {
  const TableInfo info = source.open(&schema)->info();
  const std::vector<std::optional<size_t>> found = MatchColumns(schema, info);
  CensusOptions options{.lowest_floor = true, .threads = threads};
  std::vector<size_t> positions;
  std::vector<std::string> names;
  for (size_t c = 0; c < found.size(); ++c) {
    if (!found[c] || schema.columns[c].time_of) continue;
    positions.push_back(*found[c]);
    names.push_back(schema.columns[c].name);
    options.columns.push_back({*found[c], {}, YearOf(Today())});
  }
  // The bounds keep the answer within a few megabytes.
  const size_t most = std::clamp<size_t>(400'000 / (positions.size() + 1), 100, 8000);
  RowSample sample(positions, most);
  options.observe = [&](const CellBlock& block) { sample.Add(block); };
  const Census census = TakeCensus([&] { return source.open(&schema); }, options, monitor);

  const Notation& notation = info.notation;
  Json columns = Json::array();
  for (size_t c = 0; c < positions.size(); ++c) {
    std::optional<CellCounts> counts = ExactCounts(census.columns[c], census.rows, most);
    double scale = 1;
    if (!counts) {
      const TextColumn& cells = sample.at(positions[c]);
      counts.emplace();
      for (size_t row = 0; row < cells.size(); ++row) ++(*counts)[std::string(cells[row])];
      scale = static_cast<double>(census.rows) / static_cast<double>(cells.size());
    }
    Json column = {{"name", names[c]},
                   {"scale", scale},
                   {"decimal", std::string(1, notation.likely_decimal.value_or(notation.decimal))},
                   {"typed", notation.typed},
                   {"cells", Json::array()}};
    if (const auto order = notation.date_order ? notation.date_order : notation.likely_order)
      column["date_order"] = Name(*order);
    for (const auto& [cell, rows] : *counts) {
      if (rows > 0) column["cells"].push_back(Json::array({cell, rows}));
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

Column ColumnAlone(const Json& keys, const TomlEditor& schema) {
  const SchemaDocument document{Schema().source, keys, {}};
  return ReadColumn(SchemaNode(document), /*linked=*/true, SettingsOf(schema));
}

Json EdgeAsJson(int64_t units, const Column& column) {
  const std::string text = FormatEdge(units, column);
  return column.edge_type() < ColumnType::kDate ? Json::parse(text) : Json(text);
}

Json DraftDomain(const Json& counted, const Column& column, const TomlEditor& schema) {
  const size_t min_count = DraftHints().min_count;
  Column none{.bins = {0, 1}, .missing = column.missing};
  none.type = ColumnType::kInteger;
  const Encoder missing = StrictEncoder(none, counted, schema);
  ColumnCensus census{Shape(YearOf(Today()))};
  Json keys = {{column.binned() ? "bins" : "values", Json::array()}};
  for (const Json& entry : counted.at("cells")) {
    const std::string cell = entry.at(0);
    if (missing.Encode(cell) == none.present()) {
      keys["nullable"] = true;
    } else if (column.binned()) {
      census.shape.Add(cell, entry.at(1));
    } else if (entry.at(1) >= min_count && cell != "Other") {
      keys["values"].push_back(cell);
    } else {
      keys["other"] = "Other";
    }
  }
  if (!column.binned()) {
    if (keys.contains("other")) keys["values"].push_back("Other");
    return keys;
  }
  const Notation notation = NotationOfCells(counted);
  DraftCounts counts({std::move(census)}, min_count);
  const std::optional<Bins> bins = FindBins(
      counts, 0, {column.type, column.digits, notation.decimal, notation.date_order}, {}, 1);
  if (!bins) {
    keys["bins"] = FirstBin(column.type);
    return keys;
  }
  for (const int64_t edge : bins->edges) keys["bins"].push_back(EdgeAsJson(edge, column));
  for (const CommonValue& code : bins->codes) keys["special"].push_back(code.text);
  return keys;
}

Json HistogramOf(const Json& counted, const Json& path, const TomlEditor& schema) {
  constexpr size_t kMostUnlisted = 10;
  const Json keys = schema.At(path);
  const Column column = ColumnAlone(keys, schema);
  // The bins of a difference say nothing of the cells themselves.
  const bool has_codes = column.present() > 0 && !column.since;
  const std::optional<Encoder> encoder =
      has_codes ? std::optional(StrictEncoder(column, counted, schema)) : std::nullopt;
  const double scale = counted.at("scale");
  std::vector<double> rows(has_codes ? column.present() + 1 : 1);
  std::vector<std::pair<std::string, double>> unlisted;
  std::map<int64_t, double> numbers;
  double unlisted_rows = 0;
  double outside = 0;
  for (const Json& entry : counted.at("cells")) {
    const std::string cell = entry.at(0);
    const double count = entry.at(1).get<double>() * scale;
    const std::optional<Code> code = encoder ? encoder->Encode(cell) : std::nullopt;
    if (code || cell.empty()) {
      rows.at(code.value_or(rows.size() - 1)) += count;
    } else if (!column.since) {
      unlisted.emplace_back(cell, count);
      unlisted_rows += count;
    }
    const auto units = code && *code < column.bin_count() ? encoder->Units(cell) : std::nullopt;
    if (!units) continue;
    numbers[*units] += count;
    if (*units < column.bins.front() || *units >= column.bins.back()) outside += count;
  }
  const double missing = rows.back();
  rows.pop_back();
  if (column.other && *column.other < rows.size()) rows[*column.other] += unlisted_rows;
  std::ranges::stable_sort(unlisted, std::greater(), &std::pair<std::string, double>::second);
  unlisted.resize(std::min(unlisted.size(), kMostUnlisted));

  double most = 0;
  const auto entry_of = [&](const std::string& name, double count) {
    most = std::max(most, count);
    const bool rare = count > 0 && count < static_cast<double>(DraftHints().min_count);
    return Json{{"name", name}, {"rows", count}, {"rare", rare}};
  };
  const bool takes_missing =
      column.nullable || column.missing_as_other || keys.contains("applies_if");
  Json json = {{"codes", Json::array()},
               {"unlisted", Json::array()},
               {"unlisted_rows", unlisted_rows},
               {"missing", missing},
               {"missing_refused", missing > 0 && !takes_missing},
               {"outside", outside},
               {"sampled", scale > 1}};
  for (size_t code = 0; code < rows.size(); ++code)
    json["codes"].push_back(entry_of(DescribeCode(column, static_cast<Code>(code)), rows[code]));
  for (const auto& [cell, count] : unlisted) json["unlisted"].push_back(entry_of(cell, count));
  json["most"] = most;
  if (!numbers.empty()) json["chart"] = BinChart(numbers, column);
  return json;
}

}  // namespace twofold
