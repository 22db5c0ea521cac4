#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "input/reader.h"
#include "inspect/evaluate/table_pair.h"
#include "schema/schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

struct EvaluateOptions {
  std::optional<Schema> schema;
  /// As given to the release.
  Roles roles;
  /// The columns that an attacker may know. If there are any, disclosure risk is measured.
  std::vector<std::string> quasi;
  /// The column that an attacker wants to learn. It needs `quasi`.
  std::optional<std::string> sensitive;
  std::optional<size_t> threads;
  /// What the release's receipt says of its order, if that is known.
  std::optional<bool> shuffled;
  /// The release's receipt, or null.
  const Json* receipt = nullptr;
  /// Whether `schema` is the receipt's. That lacks the spellings in `merge`, so a cell of one table
  /// that it does not allow counts as a value of its own.
  bool schema_of_receipt = false;
};

/// Compares a release with its original; docs/evidence.md gives the keys of the result. It is
/// computed from the original, so it is private, and the same tables always give the same one.
[[nodiscard]] Json Evaluate(const TableSource& original, const TableSource& released,
                            const EvaluateOptions& options, Monitor& monitor);

/// An evaluation of one table or of linked ones for a terminal, and as a self-contained web page
/// that is marked private. `subject` is a paragraph on what was compared.
[[nodiscard]] std::string EvaluationText(const Json& evaluation, std::string_view subject);
[[nodiscard]] std::string EvaluationPage(const Json& evaluation, std::string_view subject);

}  // namespace twofold
