#include "inspect/evaluate/combinations.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "schema/toml_text.h"

namespace twofold {
namespace {

/// A cell is common if it holds this many rows, at the size of either table, and this share of the
/// release. A second sample would have such a cell that the first lacks once in a thousand times.
constexpr double kCommonRows = 10;
constexpr double kCommonShare = 0.001;
/// A further value joins a block if it brings this many rows.
constexpr uint32_t kJoiningRows = 3;
constexpr size_t kMostValuesCrossed = 255;
constexpr size_t kMostBlocksOfPair = 3;
constexpr size_t kMostCombinations = 50;

/// The commonest values of a column that both tables have and a rule can name.
struct CrossedValues {
  std::vector<uint32_t> codes;
  /// For each code, its place in `codes`, or their number if it is not there.
  std::vector<uint8_t> places;
};

CrossedValues CommonValues(const TablePair& tables, size_t column) {
  const Histogram before = CountValues(tables.original, column);
  const Histogram after = CountValues(tables.released, column);
  CrossedValues values;
  for (uint32_t code = 0; code < after.size(); ++code) {
    if (before[code] == 0 || after[code] < kJoiningRows) continue;
    if (!tables.columns[column].terms[code].empty()) values.codes.push_back(code);
  }
  std::ranges::stable_sort(values.codes, std::greater(), [&](uint32_t v) { return after[v]; });
  values.codes.resize(std::min(values.codes.size(), kMostValuesCrossed));
  values.places.assign(after.size(), static_cast<uint8_t>(values.codes.size()));
  for (size_t i = 0; i < values.codes.size(); ++i) {
    values.places[values.codes[i]] = static_cast<uint8_t>(i);
  }
  return values;
}

/// Some values of each of two columns, and the released rows that have one of each.
struct EmptyBlock {
  std::array<size_t, 2> columns{};
  std::array<std::vector<uint32_t>, 2> codes;
  uint64_t rows = 0;
};

/// The table of two columns, in the original and in the release.
class Crossing {
 public:
  Crossing(const TablePair& tables, const Group& pair, const std::vector<CrossedValues>& values)
      : columns_{pair[0], pair[1]},
        values_{&values[pair[0]], &values[pair[1]]},
        before_(Count(tables.original)),
        after_(Count(tables.released)) {}

  /// Grows a block from the fullest cell that the original lacks, if that has `least` rows. Later
  /// blocks do not count its rows again.
  std::optional<EmptyBlock> TakeBlock(double least) {
    Sides sides;
    uint64_t rows = 0;
    for (size_t a = 0; a < size(0); ++a) {
      for (size_t b = 0; b < size(1); ++b) {
        if (before_[At(a, b)] > 0 || after_[At(a, b)] <= rows) continue;
        rows = after_[At(a, b)];
        sides = {{{a}, {b}}};
      }
    }
    if (static_cast<double>(rows) < least) return std::nullopt;
    while (const uint64_t more = Widen(sides)) rows += more;
    for (const size_t a : sides[0]) {
      for (const size_t b : sides[1]) after_[At(a, b)] = 0;
    }
    EmptyBlock block{.columns = columns_, .rows = rows};
    for (size_t side = 0; side < 2; ++side) {
      for (const size_t at : sides[side]) block.codes[side].push_back(values_[side]->codes[at]);
      std::ranges::sort(block.codes[side]);
    }
    return block;
  }

 private:
  using Sides = std::array<std::vector<size_t>, 2>;

  [[nodiscard]] size_t size(size_t side) const { return values_[side]->codes.size(); }
  [[nodiscard]] size_t At(size_t a, size_t b) const { return a * (size(1) + 1) + b; }

  [[nodiscard]] Histogram Count(const CodedTable& table) const {
    Histogram counts(At(size(0), size(1)) + 1);
    const CodedColumn& first = table.columns[columns_[0]];
    const CodedColumn& second = table.columns[columns_[1]];
    for (size_t row = 0; row < first.size(); ++row) {
      ++counts[At(values_[0]->places[first[row]], values_[1]->places[second[row]])];
    }
    return counts;
  }

  /// The released rows that a value would add to a block, or 0 if it would add an original one.
  [[nodiscard]] uint64_t Gain(const Sides& sides, size_t side, size_t value) const {
    if (std::ranges::count(sides[side], value) > 0) return 0;
    uint64_t rows = 0;
    for (const size_t across : sides[1 - side]) {
      const size_t cell = side == 0 ? At(value, across) : At(across, value);
      if (before_[cell] > 0) return 0;
      rows += after_[cell];
    }
    return rows;
  }

  /// Adds the value that brings the most rows, and returns them; 0 if none is worth adding.
  uint64_t Widen(Sides& sides) const {
    std::tuple<uint64_t, size_t, size_t> best;
    for (size_t side = 0; side < 2; ++side) {
      for (size_t value = 0; value < size(side); ++value) {
        best = std::max(best, {Gain(sides, side, value), side, value});
      }
    }
    const auto [rows, side, value] = best;
    if (rows < kJoiningRows) return 0;
    sides[side].push_back(value);
    return rows;
  }

  std::array<size_t, 2> columns_;
  std::array<const CrossedValues*, 2> values_;
  Histogram before_;
  Histogram after_;
};

Json BlockToJson(const EmptyBlock& block, const TablePair& tables, std::string_view heading) {
  Json json = {{"columns", Json::array()}, {"values", Json::array()}, {"rows", block.rows}};
  std::string rule = fmt::format("{}\n", heading);
  for (size_t side = 0; side < 2; ++side) {
    const ComparedColumn& column = tables.columns[block.columns[side]];
    std::vector<std::string> labels;
    std::vector<std::string> terms;
    for (const uint32_t code : block.codes[side]) {
      labels.push_back(column.labels[code]);
      terms.push_back(column.terms[code]);
    }
    json["columns"].push_back(column.name);
    json["values"].push_back(labels);
    rule += TomlList(TomlKey(column.name), terms);
  }
  json["rule"] = rule;
  return json;
}

}  // namespace

std::vector<std::string> RuleTerms(const Column& column, const Schema& schema,
                                   const std::vector<std::string>& labels) {
  std::vector<std::string> terms(labels.size());
  // A rule holds for whole bins of the source, which such bands may cut.
  if (column.derived && !column.derived->edges.empty()) return terms;
  // No rule may rest on a weight that is raked, or on the keys of another table.
  if ((column.weight && !schema.totals.empty()) || !column.references.empty()) return terms;
  for (size_t code = 0; code < terms.size(); ++code) {
    if (column.present() == 0) {
      terms[code] = Quoted(labels[code] == "(missing)" ? "" : labels[code]);
    } else if (code < column.size()) {
      terms[code] = TomlCode(column, static_cast<Code>(code));
    }
  }
  return terms;
}

Json InventedCombinations(const TablePair& tables, std::span<const Group> pairs,
                          std::string_view heading, size_t threads, Monitor& monitor) {
  const auto poll = [&monitor] { monitor.Progress("looking for invented combinations", 0, 0); };
  std::vector<CrossedValues> values(tables.columns.size());
  ParallelFor(threads, values.size(), [&](size_t c) { values[c] = CommonValues(tables, c); }, poll);

  const auto released = static_cast<double>(tables.released.rows());
  const double least =
      std::max({kCommonRows, kCommonRows * released / static_cast<double>(tables.original.rows()),
                kCommonShare * released});
  std::vector<std::vector<EmptyBlock>> found(pairs.size());
  const auto search = [&](size_t p) {
    Crossing crossing(tables, pairs[p], values);
    while (found[p].size() < kMostBlocksOfPair) {
      std::optional<EmptyBlock> block = crossing.TakeBlock(least);
      if (!block) break;
      found[p].push_back(std::move(*block));
    }
  };
  ParallelFor(threads, pairs.size(), search, poll);

  std::vector<EmptyBlock> blocks;
  for (std::vector<EmptyBlock>& some : found) std::ranges::move(some, std::back_inserter(blocks));
  std::ranges::stable_sort(blocks, std::greater(), &EmptyBlock::rows);
  blocks.resize(std::min(blocks.size(), kMostCombinations));
  Json list = Json::array();
  for (const EmptyBlock& block : blocks) list.push_back(BlockToJson(block, tables, heading));
  return list;
}

}  // namespace twofold
