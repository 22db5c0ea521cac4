#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/message.h"
#include "base/text.h"
#include "schema/conditions.h"
#include "schema/schema_io.h"
#include "schema/structure_reader.h"

namespace twofold {
namespace {

/// Published totals are rounded, so their sums may differ by this share.
constexpr double kTotalsSlack = 1e-3;
/// The combinations of codes are numbered in 64 bits.
constexpr double kMostCombinations = 1e18;

std::vector<double> ReadSums(const SchemaNode& node, const Column& column, const Schema& schema) {
  if (column.size() == 0 || !column.references.empty()) {
    node.Fail(Say("column {} has no `values` or `bins` to give totals for.\nAdd them.",
                  Named(column.name)));
  }
  const CodeNames names(column, schema);
  std::vector<double> sums(column.size());
  for (const auto& [name, entry] : node.Entries()) {
    double& sum = sums[names.Read(entry, name)];
    if (sum > 0) entry.Fail(Say("{} has a total already.", Quoted(name)));
    sum = entry.Real();
    if (!(sum > 0 &&
          sum * std::pow(10.0, schema.weight() ? schema.columns[*schema.weight()].digits : 0) <
              1e18)) {
      entry.Fail(
          "a total is positive, and has at most 18 digits with the weight's decimals.\nRemove a "
          "value that nobody has from its column.");
    }
  }
  const auto lacking = static_cast<size_t>(std::ranges::find(sums, 0) - sums.begin());
  if (lacking < (column.binned() ? column.bin_count() : column.present())) {
    node.Fail(Say("[totals] lacks {}, a value of column {}.\nGive a total for every value.",
                  Quoted(DescribeCode(column, static_cast<Code>(lacking))), Named(column.name)));
  }
  return sums;
}

double GrandTotal(const Totals& totals) {
  return std::reduce(totals.sums.begin(), totals.sums.end());
}

}  // namespace

void ReadTotals(const SchemaNode& node, Schema& schema) {
  double combinations = 1;
  for (const auto& [name, entry] : node.Entries()) {
    const size_t c = ReadColumnName(entry, name, schema);
    if (std::ranges::count(schema.totals, c, &Totals::column) > 0) {
      entry.Fail(Say("[totals] names column {} twice.", Named(name)));
    }
    schema.totals.push_back({c, ReadSums(entry, schema.columns[c], schema)});
    combinations *= static_cast<double>(schema.columns[c].size());
  }
  if (combinations > kMostCombinations) node.Fail("[totals] names too many columns.\nRemove some.");
  std::ranges::sort(schema.totals, {}, &Totals::column);
  for (const Totals& whole : schema.totals) {
    // Without a total for missing or a special code, a column covers only a part of the people.
    if (std::ranges::count(whole.sums, 0) > 0) continue;
    for (const Totals& other : schema.totals) {
      if (GrandTotal(other) <= GrandTotal(whole) * (1 + kTotalsSlack)) continue;
      node.Fail(
          Say("the totals contradict each other: those of {} add up to {}, and those of {} "
              "to {}.\nMake "
              "them count the same people.",
              Quoted(schema.columns[whole.column].name), GrandTotal(whole),
              Quoted(schema.columns[other.column].name), GrandTotal(other)));
    }
  }
}

}  // namespace twofold
