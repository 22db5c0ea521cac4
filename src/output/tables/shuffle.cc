#include "output/tables/shuffle.h"

#include <cstring>
#include <optional>
#include <utility>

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

  /// Passes every record to `emit`, in a uniform order.
  void Drain(RandomStream& random, const std::function<void(std::string_view)>& emit) {
    std::vector<std::string_view> records;
    Buffer bytes;
    Buffer piece;
    for (Pile& pile : piles_) {
      if (pile.rows > kDirectRows) {
        Deal again;
        const auto add = [&](std::string_view record) { again.Add(record, random); };
        for (const Spool::Extent extent : pile.spilled) {
          spool_->Read(extent, piece);
          ForEach(piece, add);
        }
        ForEach(std::exchange(pile, {}).latest, add);
        again.Drain(random, emit);
        continue;
      }
      bytes.Clear();
      for (const Spool::Extent extent : pile.spilled) {
        spool_->Read(extent, piece);
        bytes.Append(piece.view());
      }
      bytes.Append(pile.latest.view());
      records.clear();
      ForEach(bytes, [&](std::string_view record) { records.push_back(record); });
      random.Shuffle(std::span(records));
      for (const std::string_view record : records) emit(record);
    }
  }

 private:
  struct Pile {
    size_t rows = 0;
    std::vector<Spool::Extent> spilled;
    Buffer latest;
  };

  template <typename Visit>
  static void ForEach(const Buffer& bytes, const Visit& visit) {
    for (const char* cursor = bytes.data(); cursor < bytes.data() + bytes.size();) {
      const auto size = Take<uint64_t>(cursor);
      visit(std::string_view(cursor, size));
      cursor += size;
    }
  }

  std::vector<Pile> piles_{kPiles};
  std::optional<Spool> spool_;
};

class ShufflingWriter : public TableWriter {
 public:
  ShufflingWriter(std::unique_ptr<TableWriter> next, const OutputLayout& layout, const Key& key)
      : next_(std::move(next)), random_(key) {
    size_t width = 0;
    for (const OutputColumn& column : layout.columns) {
      (column.as_codes() ? coded_ : textual_).push_back(column.index);
      width = std::max(width, column.index + 1);
    }
    out_.codes.columns.resize(width);
    out_.text.resize(width);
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
    const char* cursor = block.rendered.data();
    for (size_t row = 0; row < block.rows(); ++row) {
      const auto size = Take<uint64_t>(cursor);
      deal_.Add({cursor, size}, random_);
      cursor += size;
    }
  }

  void Finish() override {
    deal_.Drain(random_, [this](std::string_view record) { Unpack(record); });
    if (out_.rows() > 0) Flush();
    next_->Finish();
  }

 private:
  void Unpack(std::string_view record) {
    const char* cursor = record.data();
    for (const size_t c : coded_) out_.codes.columns[c].push_back(Take<Code>(cursor));
    for (const size_t c : textual_) {
      const auto size = Take<uint32_t>(cursor);
      out_.text[c].Add({cursor, size});
      cursor += size;
    }
    out_bytes_ += record.size();
    if (++out_.codes.rows == kOutputRows || out_bytes_ >= kOutputBytes) Flush();
  }

  void Flush() {
    next_->Render(out_);
    next_->Append(out_);
    for (const size_t c : coded_) out_.codes.columns[c].clear();
    for (const size_t c : textual_) out_.text[c].Clear();
    out_.codes.rows = 0;
    out_bytes_ = 0;
  }

  std::unique_ptr<TableWriter> next_;
  RandomStream random_;
  std::vector<size_t> coded_;
  std::vector<size_t> textual_;
  Deal deal_;
  OutputBlock out_;
  size_t out_bytes_ = 0;
};

}  // namespace

TableSink Shuffled(TableSink sink, const Key& key) {
  return [sink = std::move(sink), key](const OutputLayout& layout) {
    return std::make_unique<ShufflingWriter>(sink(layout), layout, key);
  };
}

}  // namespace twofold
