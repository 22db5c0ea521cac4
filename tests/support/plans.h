#pragma once

#include <memory>
#include <string>
#include <vector>

#include "privacy/mechanism/plan.h"
#include "privacy/random/random.h"
#include "steps/plan/make_plan.h"
#include "support/checks.h"

namespace twofold {

/// Protected columns "c0", "c1", ... with these numbers of values.
inline Schema SchemaOfSizes(const std::vector<size_t>& sizes) {
  Schema schema;
  for (const size_t size : sizes) {
    Column column{.name = "c" + std::to_string(schema.columns.size())};
    for (size_t v = 0; v < size; ++v) column.values.push_back("v" + std::to_string(v));
    schema.columns.push_back(column);
  }
  return schema;
}

inline std::shared_ptr<const Plan> SharedPlan(const Schema& schema, const Budget& budget) {
  return std::make_shared<const Plan>(MakePlan(schema, budget));
}

/// Each person has a hidden trait, which each column shows with probability `tie`.
inline CodeBatch RelatedPeople(const Schema& schema, size_t rows, double tie, uint64_t seed) {
  RandomStream random(TestKey(seed));
  CodeBatch table{rows, std::vector<std::vector<Code>>(schema.columns.size())};
  for (size_t row = 0; row < rows; ++row) {
    const uint64_t trait = std::min(random.Below(4), random.Below(4));
    for (size_t c = 0; c < table.columns.size(); ++c) {
      const size_t size = schema.columns[c].size();
      table.columns[c].push_back(random.Uniform() < tie ? trait % size : random.Below(size));
    }
  }
  return table;
}

/// The joint shares of two columns, at a · size(second) + b.
inline std::vector<double> JointShares(const Schema& schema, const CodeBatch& table, size_t first,
                                       size_t second) {
  const size_t width = schema.columns[second].size();
  std::vector<double> shares(schema.columns[first].size() * width);
  for (size_t row = 0; row < table.rows; ++row) {
    shares[table.columns[first][row] * width + table.columns[second][row]] += 1.0 / table.rows;
  }
  return shares;
}

}  // namespace twofold
