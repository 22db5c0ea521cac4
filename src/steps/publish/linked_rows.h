#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "input/linked/table_scan.h"
#include "output/tables/writer.h"
#include "privacy/random/key.h"
#include "privacy/random/random.h"
#include "schema/linked/linked_schema.h"

namespace twofold {

/// The name and keys that a private table has in the release.
[[nodiscard]] DatabaseTable KeysOfPrivate(const LinkedSchema& schema, size_t t);

/// Writes restored rows with fresh keys, such as "new-3fa9c2-17": a random tag for each table and
/// release, and the row's number in the output. They owe nothing to the original keys.
class TreeWriter {
 public:
  /// `sinks` is indexed like the private tables. In one file, the unit's is empty and its columns
  /// are written with each row of the child. `schema` must outlive the writer.
  TreeWriter(const LinkedSchema& schema, const std::vector<TableShape>& shapes,
             const std::vector<TableSink>& sinks, const Key& key);

  /// Adds a row below the latest rows of its ancestors. A row of the unit takes its kept cells from
  /// row `person` of `kept`.
  void Add(size_t t, std::span<const Code> codes, const TextColumns& kept, size_t person);
  void Finish();

 private:
  /// Where an output column's cell comes from: the latest row of a table.
  struct Origin {
    size_t table = 0;
    /// None for its fresh key.
    std::optional<size_t> column;
  };
  struct Table {
    std::string key_prefix;
    uint64_t rows = 0;
    /// Its latest row.
    std::string key;
    std::vector<Code> codes;
    TextColumns text;

    OutputLayout layout;
    std::vector<Origin> origins;
    OutputBlock block;
    std::unique_ptr<TableWriter> writer;
  };

  [[nodiscard]] std::optional<Origin> OriginOf(size_t t, size_t column) const;
  void Open(size_t t, const TableShape& shape, const TableSink& sink);
  static void Flush(Table& table);

  const LinkedSchema& schema_;
  std::string missing_;
  RandomStream random_;
  std::vector<Table> tables_;
};

}  // namespace twofold
