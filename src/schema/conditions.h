#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "schema/encoder.h"
#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {

/// The place of the column that `name`, which `node` holds or belongs to, refers to.
[[nodiscard]] size_t ReadColumnName(const SchemaNode& node, const std::string& name,
                                    const Schema& schema);

/// Reads the names that a schema has for a column's codes: a value, a band, the lower edge of a
/// bin, a special code or a spelling of missing.
class CodeNames {
 public:
  /// `column` must outlive this.
  CodeNames(const Column& column, const Schema& schema);
  [[nodiscard]] Code Read(const SchemaNode& node, const std::string& name) const;

 private:
  const Column& column_;
  Encoder encoder_;
};

/// Adds to the schema that is being read a copy of the column `name`, which `at` holds or belongs
/// to, for the row that `of` names. Returns its place.
using Borrow =
    std::function<size_t(const SchemaNode& of, const SchemaNode& at, const std::string& name)>;

/// Reads a table of conditions, as a rule or `applies_if` is. A condition on a derived column
/// becomes one on its source. A kept column without a type takes that of what it is compared with.
[[nodiscard]] ComparingRule ReadConditions(const SchemaNode& node, Schema& schema,
                                           const Borrow& borrow = {});

/// Gives a kept column that declares nothing the type of `like`.
void LendType(const Column& like, Column& column);

}  // namespace twofold
