#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/table_info.h"
#include "input/cell_block.h"
#include "schema/schema.h"
#include "steps/domains/hints.h"

namespace twofold {

/// Looks for an id that repeats, in one column or across two that stand close together. ε would
/// then hold for each row, and not for each person. An id is known by its name, by its cells, or
/// by marking short runs of rows.
///
/// Memory is bounded: of more than `kMostIds` different ids a random part is followed, each with
/// all its rows. The result depends on the blocks, and not on the order in which they come.
class IdWatch {
 public:
  static constexpr size_t kMostIds = size_t{1} << 18;

  /// `table` may lack columns of `schema`.
  IdWatch(const Schema& schema, const TableInfo& table);

  /// Callable from several threads at once; `index` is the block's place in the table.
  void Observe(size_t index, const CellBlock& block);

  /// The columns of an id that repeats, as the table spells them. None if there is no such id.
  [[nodiscard]] std::vector<std::string> Repeated() const;
  /// Fails with an input error if an id repeats.
  void RefuseRepeats() const;

  /// The columns whose names say that they are ids, as the table spells them.
  [[nodiscard]] std::vector<std::string> Columns() const;

 private:
  /// A column that may be an id or a part of one.
  struct Part {
    size_t position = 0;
    Role role = Role::kProtect;
    NameHint hint = NameHint::kNone;
    /// Whether a curator's discovery may have given it its role. It can then be a measurement
    /// although it is dropped, or an id although it has bins.
    bool found = false;
  };
  /// The rows of one value, and how many of them follow a row with the same value.
  struct Seen {
    uint32_t rows = 0;
    uint32_t following = 0;
  };
  struct Candidate {
    std::vector<Part> parts;
    std::mutex mutex;
    /// By the hash of the value. Only hashes up to `cutoff` are followed.
    std::unordered_map<uint64_t, Seen> values;
    std::atomic<uint64_t> cutoff = UINT64_MAX;
    /// Of some rows of each block: how many had a value, and how many of those were whole numbers
    /// or codes such as "S4", or were long codes such as "P00417".
    uint64_t looked_at = 0;
    uint64_t numbered = 0;
    uint64_t like_ids = 0;
    /// The pairs of runs that follow each other, and the squared differences of their rows.
    uint64_t steps = 0;
    uint64_t squared_steps = 0;
  };
  enum class Verdict { kNoRepeatedId, kRepeatedId, kRepeatedIdInRuns };

  /// The hash of a row's value, or 0 if a part of it is missing.
  [[nodiscard]] uint64_t HashOf(const Candidate& candidate, const CellBlock& block,
                                size_t row) const;
  void Follow(const CellBlock& block, Candidate& candidate) const;
  [[nodiscard]] const Candidate* FindRepeated() const;
  [[nodiscard]] static Verdict Judge(const Candidate& candidate);

  TableInfo table_;
  std::vector<std::string> missing_;
  /// Single columns come before pairs.
  std::deque<Candidate> candidates_;
};

}  // namespace twofold
