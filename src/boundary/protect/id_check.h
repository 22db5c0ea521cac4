#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <mutex>

#include "base/text_column.h"
#include "formats/table_info.h"
#include "input/cell_block.h"
#include "privacy/random/key.h"
#include "schema/schema.h"

namespace twofold {

/// The schema column that `--id` names, which must be kept or dropped.
[[nodiscard]] size_t IdColumn(const Schema& schema, const std::string& name);

/// Reads a table's ids and checks that none is missing or repeated. Two people with one id would
/// share their noise, which shows whether their values are equal. It takes 24 bytes a row.
class IdCheck {
 public:
  /// The ids are in the table's column `position`.
  IdCheck(const Schema& schema, TableInfo table, size_t position);

  /// Replaces `ids` by the block's, trimmed and normalized. Callable from several threads at once.
  void Read(const CellBlock& block, TextColumn& ids);

  /// Fails if two rows had the same id.
  void Finish();

 private:
  struct Seen {
    std::array<unsigned char, 16> hash;
    uint64_t row_position;
    auto operator<=>(const Seen&) const = default;
  };

  std::vector<std::string> missing_;
  TableInfo table_;
  size_t position_;
  std::mutex mutex_;
  std::deque<Seen> seen_;
};

}  // namespace twofold
