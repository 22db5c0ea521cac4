#pragma once

#include <functional>
#include <vector>

#include "base/text_column.h"
#include "formats/table_info.h"
#include "input/cell_block.h"
#include "input/raw_batch.h"
#include "input/raw_encoder.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/keying.h"
#include "privacy/random/random.h"
#include "twofold/monitor.h"

namespace twofold {

/// Looks at raw rows on their way to the boundary, to warn the operator. It can change nothing.
class RawObserver {
 public:
  virtual ~RawObserver() = default;
  /// Comes before the first block.
  virtual void Start(const Schema& schema, const TableInfo& table, const RawEncoder& encoder) = 0;
  /// Is called from several threads, in any order; `index` is the block's place in the table.
  virtual void Observe(size_t index, const CellBlock& block, const RawBatch& raw) = 0;
};

/// Consecutive people, with their true values.
struct PeopleBlock {
  RawBatch raw;
  /// Their kept cells, which the receiver may swap for spare storage.
  TextColumns& kept;
  /// Who they are, if the keying has an id.
  const TextColumn& ids;
  /// Random bits that no other block gets.
  RandomStream& noise;
  /// How the kept cells spell numbers and dates.
  Notation notation;
  /// Where a curator counts each of them as several records: those, person after person.
  std::optional<RawBatch> records;
};

/// One reading of everybody.
struct Pass {
  const Plan& plan;
  const Keying& keying;
  const RunKeys& keys;
  size_t threads;
  Monitor& monitor;
  /// Whether another pass follows. The operator hears of what is found in the last one only.
  bool preliminary = false;
  /// Whether only the kept cells are wanted, so that `raw` may come without codes.
  bool kept_only = false;
  /// These get each block as the stages of a Pipeline do, with a slot below Pipeline::Slots.
  std::function<void(size_t slot, PeopleBlock block)> work = [](size_t, PeopleBlock) {};
  std::function<void(size_t slot)> finish = [](size_t) {};

  /// Tells the operator how many answers in each column of a table were `mended` for not applying.
  /// A key from before they were is refused.
  void NoteMended(const Schema& schema, std::span<const uint64_t> mended) const;
};

/// What a pass learns of an input, besides its people.
struct PassResult {
  /// What messages call the input.
  std::string source;
  std::vector<TableShape> shapes;
  /// If there is a key: a keyed hash of every protected code and kept cell.
  Key digest;
};

/// The people to protect, one record each: a table, linked tables or codes in memory.
class People {
 public:
  virtual ~People() = default;
  /// The people of linked tables are read in a secret random order.
  [[nodiscard]] virtual InputKind kind() const { return InputKind::kOneTable; }
  /// The most people that a batch of their reports should hold.
  [[nodiscard]] virtual size_t most_in_batch() const { return SIZE_MAX; }
  /// With a key, the blocks and their noise depend on the cells alone, and not on the number of
  /// threads or the format of a file.
  virtual PassResult Read(const Pass& pass) = 0;
};

}  // namespace twofold
