#pragma once

#include <cstddef>

#include "base/codes.h"
#include "input/reader.h"
#include "privacy/random/random.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// The protected columns of a table, with the plain schema that every arm can serve: no column has
/// an ε or a matrix of its own, and there are no rules.
struct Population {
  Schema schema;
  CodeBatch codes;
};

/// Reads the whole table and holds a uniform sample of at most `most` rows.
[[nodiscard]] Population ReadPopulation(const TableSource& source, const Schema& schema,
                                        size_t most, RandomStream& random, Monitor& monitor);

/// `rows` of the table's rows, drawn without replacement.
[[nodiscard]] CodeBatch DrawRows(const CodeBatch& table, size_t rows, RandomStream& random);

}  // namespace twofold
