#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "schema/schema.h"
#include "twofold/message.h"
#include "twofold/options.h"

namespace twofold {

/// A row from the top of a text file or a worksheet. Rows may differ in length, or be blank.
struct SampleRow {
  /// Its line or row number, counted from 1.
  uint64_t position = 0;
  std::vector<std::string> cells;
};

/// How many rows FindHeader would like to see.
inline constexpr size_t kSampleRows = 1000;

/// Where a table begins, and what its columns are.
struct Header {
  std::vector<std::string> names;
  /// For each name, its place in a row; ascending. Other places have no name and were empty in the
  /// sample, and a reader must refuse a value in one.
  std::vector<size_t> places;
  /// The index of the sample row that holds the names, or of the first person if none does.
  size_t top = 0;
  /// The index of the first sample row below the header.
  size_t body = 0;
  /// Whether the names come from the file.
  bool named = false;
  /// Whether they are a first row that only a lack of evidence made the header.
  bool doubtful = false;
  /// What was decided, for Monitor::Note.
  std::vector<std::pair<Place, Phrase>> notes;
};

/// What a table without a header has in its place: the schema's columns, in order.
[[nodiscard]] Header HeaderOf(const Schema& schema);

/// For each name of `header`, its column in `schema`, or null.
[[nodiscard]] std::vector<const Column*> ColumnsOf(const Header& header, const Schema& schema);

/// Finds the header below any titles and comments, and passes over a second one. It never takes a
/// row that looks like a person for a header or a title: that is an input error, as is a sample
/// with no rows. `rows` begins after `options.skip_rows`; `schema` may be null. Messages name
/// `source`, count in `unit`s ("line" or "row"), and show no cell.
[[nodiscard]] Header FindHeader(std::span<const SampleRow> rows, const ReadOptions& options,
                                const Schema* schema, const std::string& source,
                                std::string_view unit);

}  // namespace twofold
