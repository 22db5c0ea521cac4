#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/json_fwd.h"
#include "privacy/mechanism/plan.h"
#include "schema/linked/linked_schema.h"
#include "schema/scalar.h"
#include "twofold/options.h"

namespace twofold {

/// What a receipt tells of how to run its mechanism again. It has one of `plan`, `schema` and
/// `linked`.
struct Recipe {
  /// The plan of a collection. It is stored whole, since the options that made it are not known.
  std::shared_ptr<const Plan> plan;
  std::optional<Schema> schema;
  std::optional<LinkedSchema> linked;
  Budget budget;
  /// How the kept cells spell numbers and dates.
  Notation notation;
  /// How the table was written, where that is not what its name says.
  WriteOptions writing;
  bool shuffled = false;
};

/// The `recipe` of a receipt, for a plan that was made in this run or that was `collected` with.
[[nodiscard]] Json RecipeToJson(const Plan& plan, bool collected, const Notation& notation);

/// Adds the options that the table was written with.
void AddWriting(const WriteOptions& writing, Json& recipe);
/// Reads them back. Call it through ReadStored.
[[nodiscard]] WriteOptions WritingOfRecipe(const Json& recipe);

/// What takes the place of its `schema` where people have several rows.
[[nodiscard]] Json RecipeSchema(const LinkedSchema& schema);

/// A receipt that has no recipe, or a damaged one, is an input error.
[[nodiscard]] Recipe RecipeOf(const Json& receipt, const std::string& source);

}  // namespace twofold
