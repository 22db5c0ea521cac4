#include "output/tables/shuffle.h"

#include <cstring>
#include <optional>
#include <utility>

#include "base/pipeline.h"
#include "base/spool.h"
#include "privacy/random/random.h"

// Rao and Sandelius's shuffle: deal the rows to piles at random, shuffle each pile in the same
// way, and join the piles. Every order is equally likely. Whether a pile is in memory or in the
// spool has no bearing on the draws.

namespace twofold {
namespace {

constexpr size_t kPiles = 256;
/// A pile of at most this many rows is shuffled directly.
constexpr size_t kDirectRows = 256;
constexpr size_t kSpillBytes = size_t{32} << 10;
constexpr size_t kOutputBytes = size_t{1} << 20;
constexpr size_t kOutputRows = 16'384;

template <typename T>
void Put(T value, Buffer& bytes) {
  std::memcpy(bytes.Extend(sizeof value), &value, sizeof value);
}

template <typename T>
T Take(const char*& cursor) {
  T value;
  std::memcpy(&value, cursor, sizeof value);
  cursor += sizeof value;
  return value;
}

template <typename Visit>
void ForEachRecord(const Buffer& bytes, const Visit& visit) {
  for (const char* cursor = bytes.data(); cursor < bytes.data() + bytes.size();) {
    const auto size = Take<uint64_t>(cursor);
    visit(std::string_view(cursor, size));
    cursor += size;
  }
}

/// Records dealt to piles. A pile keeps its latest records in memory and the rest in the spool.
class Deal {
 public:
  void Add(std::string_view record, RandomStream& random) {
    static_assert(kPiles == 256, "one random byte chooses the pile");
    Pile& pile = piles_[random.Next<uint8_t>()];
    ++pile.rows;
    Put<uint64_t>(record.size(), pile.latest);
    pile.latest.Append(record);
    if (pile.latest.size() < kSpillBytes) return;
    if (!spool_) spool_.emplace();
    pile.spilled.push_back(spool_->Write(pile.latest.view()));
    if (pile.latest.size() > 2 * kSpillBytes) pile.latest = Buffer();
    pile.latest.Clear();
  }

  /// Appends the next few records of a uniform order to `out`, each after its size, and returns
  /// their number. That is 0 at the end.
  size_t Draw(RandomStream& random, Buffer& out) {
    while (again_ || next_ < kPiles) {
      if (again_) {
        if (const size_t rows = again_->Draw(random, out)) return rows;
        again_.reset();
        continue;
      }
      const Pile pile = std::exchange(piles_[next_++], {});
      if (pile.rows > kDirectRows) {
        again_ = std::make_unique<Deal>();
        const auto add = [&](std::string_view record) { again_->Add(record, random); };
        for (const Spool::Extent extent : pile.spilled) {
          spool_->Read(extent, piece_);
          ForEachRecord(piece_, add);
        }
        ForEachRecord(pile.latest, add);
      } else if (pile.rows > 0) {
        ShuffleDirectly(pile, random, out);
        return pile.rows;
      }
    }
    return 0;
  }

 private:
  struct Pile {
    size_t rows = 0;
    std::vector<Spool::Extent> spilled;
    Buffer latest;
  };

  void ShuffleDirectly(const Pile& pile, RandomStream& random, Buffer& out) {
    bytes_.Clear();
    for (const Spool::Extent extent : pile.spilled) {
      spool_->Read(extent, piece_);
      bytes_.Append(piece_.view());
    }
    bytes_.Append(pile.latest.view());
    records_.clear();
    ForEachRecord(bytes_, [&](std::string_view record) { records_.push_back(record); });
    random.Shuffle(std::span(records_));
    for (const std::string_view record : records_) {
      Put<uint64_t>(record.size(), out);
      out.Append(record);
    }
  }

  std::vector<Pile> piles_{kPiles};
  std::optional<Spool> spool_;
  /// The first pile that is not drawn yet, and the deal of the one before it if that was large.
  size_t next_ = 0;
  std::unique_ptr<Deal> again_;
  Buffer piece_;
  Buffer bytes_;
  std::vector<std::string_view> records_;
};

class ShufflingWriter : public TableWriter {
 public:
  ShufflingWriter(std::unique_ptr<TableWriter> next, const OutputLayout& layout, const Key& key)
      : next_(std::move(next)), random_(key), threads_(layout.threads) {
    for (const OutputColumn& column : layout.columns) {
      (column.as_codes() ? coded_ : textual_).push_back(column.index);
      width_ = std::max(width_, column.index + 1);
    }
  }

  /// Packs each row as its size, its codes, then each text cell's size and bytes.
  void Render(OutputBlock& block) const override {
    Buffer& bytes = block.rendered;
    bytes.Clear();
    for (size_t row = 0; row < block.rows(); ++row) {
      uint64_t size = coded_.size() * sizeof(Code) + textual_.size() * sizeof(uint32_t);
      for (const size_t c : textual_) size += block.text[c][row].size();
      Put(size, bytes);
      for (const size_t c : coded_) Put(block.codes.columns[c][row], bytes);
      for (const size_t c : textual_) {
        Put(static_cast<uint32_t>(block.text[c][row].size()), bytes);
        bytes.Append(block.text[c][row]);
      }
    }
  }

  void Append(const OutputBlock& block) override {
    ForEachRecord(block.rendered, [&](std::string_view record) { deal_.Add(record, random_); });
  }

  void Finish() override {
    struct Slot {
      Buffer records;
      OutputBlock block;
    };
    std::vector<Slot> slots(Pipeline::Slots(threads_));
    const auto fetch = [&](size_t slot) {
      Buffer& records = slots[slot].records;
      records.Clear();
      size_t rows = 0;
      while (rows < kOutputRows && records.size() < kOutputBytes) {
        const size_t drawn = deal_.Draw(random_, records);
        if (drawn == 0) break;
        rows += drawn;
      }
      return rows > 0;
    };
    const auto render = [&](size_t slot, size_t, size_t) {
      Unpack(slots[slot].records, slots[slot].block);
      next_->Render(slots[slot].block);
    };
    Pipeline{fetch, render, [&](size_t slot) { next_->Append(slots[slot].block); }}.Run(threads_);
    next_->Finish();
  }

 private:
  void Unpack(const Buffer& records, OutputBlock& block) const {
    block.codes.rows = 0;
    block.codes.columns.resize(width_);
    block.text.resize(width_);
    for (const size_t c : coded_) block.codes.columns[c].clear();
    for (const size_t c : textual_) block.text[c].Clear();
    ForEachRecord(records, [&](std::string_view record) {
      const char* cursor = record.data();
      for (const size_t c : coded_) block.codes.columns[c].push_back(Take<Code>(cursor));
      for (const size_t c : textual_) {
        const auto size = Take<uint32_t>(cursor);
        block.text[c].Add({cursor, size});
        cursor += size;
      }
      ++block.codes.rows;
    });
  }

  std::unique_ptr<TableWriter> next_;
  RandomStream random_;
  size_t threads_;
  size_t width_ = 0;
  std::vector<size_t> coded_;
  std::vector<size_t> textual_;
  Deal deal_;
};

}  // namespace

TableSink Shuffled(TableSink sink, const Key& key) {
  return [sink = std::move(sink), key](const OutputLayout& layout) {
    return std::make_unique<ShufflingWriter>(sink(layout), layout, key);
  };
}

}  // namespace twofold
