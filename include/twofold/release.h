#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "twofold/error.h"
#include "twofold/export.h"
#include "twofold/grouping.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// The options of `twofold release`.
struct ReleaseOptions {
  Budget budget;
  /// It must be declared. Without one, a curator finds the values and bins privately.
  std::optional<std::filesystem::path> schema;
  Roles roles;
  ReadOptions reading;
  WriteOptions writing;
  /// Where the receipt goes; by default the output's path with ".receipt.json" added.
  std::optional<std::filesystem::path> receipt;
  std::optional<std::filesystem::path> tally;
  /// A web page about the release, with public figures only.
  std::optional<std::filesystem::path> html;
  /// Without this the rows keep the input's order, which is then published.
  bool shuffle = true;
  /// A key file, which makes the run repeatable.
  std::optional<std::filesystem::path> key;
  /// With a key: the column that identifies people across waves.
  std::optional<std::string> id;
  std::optional<size_t> threads;
  /// For linked tables: the one that holds the people, if it is to be checked against the schema.
  std::optional<std::string> unit;
  Grouping grouping;
  /// The account to which this release is added, and the ε that it may not pass.
  std::optional<std::filesystem::path> ledger;
  std::optional<double> cap;
  /// Says that no person has two rows, although an id repeats.
  bool rows_are_people = false;
  /// Where to save the schema that a curator found. It is public.
  std::optional<std::filesystem::path> schema_out;
};

struct ReleaseResult {
  std::string receipt;  ///< The JSON that was written.
  std::string summary;  ///< A few lines for the operator, leading with ε per person.
};

/// Publishes the table at `input` as `output`, with its receipt. Linked tables are a folder or
/// an SQLite file. Throws Error, and has then written nothing.
TWOFOLD_API ReleaseResult Release(const std::filesystem::path& input,
                                  const std::filesystem::path& output,
                                  const ReleaseOptions& options, Monitor& monitor);

}  // namespace twofold
