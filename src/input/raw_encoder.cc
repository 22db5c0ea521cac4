#include "input/raw_encoder.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "base/fail.h"
#include "base/short_copy.h"
#include "input/column_match.h"
#include "input/typed_match.h"

namespace twofold {
namespace {

/// Cells lie row by row and are taken column by column, so many rows at a time as stay in the
/// first-level cache.
constexpr size_t kTileRows = 96;

/// Returns whether every cell had a code.
bool EncodeRun(const Encoder& encoder, const CellBlock& block, size_t position, size_t first,
               size_t last, Code* out) {
  const char* const bytes = block.bytes.data();
  const size_t stride = block.columns;
  const CellBlock::Span* const spans = block.cells.data() + first * stride + position;
  const auto cell = [=](size_t i) {
    return std::string_view(bytes + spans[i * stride].offset, spans[i * stride].size);
  };
  return encoder.CodesOf(cell, {out + first, out + last});
}

/// Appends a column's cells to `out`, which has room for their ends.
void CopyRun(const CellBlock& block, size_t position, size_t first, size_t last, TextColumn& out) {
  const char* const bytes = block.bytes.data();
  const size_t stride = block.columns;
  const CellBlock::Span* const spans = block.cells.data() + position;
  uint32_t* const ends = out.ends().data();
  uint32_t size = ends[first];
  for (size_t row = first; row < last; ++row) ends[row + 1] = size += spans[row * stride].size;
  char* to = out.bytes().Extend(size - ends[first]);
  for (size_t row = first; row < last; ++row)
    to = CopyShort({bytes + spans[row * stride].offset, spans[row * stride].size}, to);
  // The last short copy brought along its neighbours, which may be protected cells.
  std::memset(to, 0, kShortCopyBytes);
}

}  // namespace

RawEncoder::RawEncoder(const Schema& schema, const TableInfo& table)
    : table_(table),
      schema_source_(schema.source),
      positions_(MatchColumns(schema, table)),
      mender_(schema),
      mended_(schema.columns.size()) {
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (positions_[c]) table_.columns[*positions_[c]].name = column.name;
    if (column.time_of && column.is_protected()) positions_[c] = positions_[*column.time_of];
    if (column.role == Role::kKeep) kept_.push_back(c);
    if (!column.coded()) continue;
    RefuseLostSpellings(schema, column, table_, *positions_[c]);
    (column.is_protected() ? protected_ : kept_coded_)
        .push_back({c, Encoder(column, schema.missing, table.notation)});
    if (!column.since) continue;
    counted_.push_back({c, *column.since, column.bin_count(),
                        SinceEncoder(schema, c, table.notation, table.notation)});
  }
}

RawBatch RawEncoder::Encode(const CellBlock& block) const {
  CodeBatch codes{.rows = block.rows};
  codes.columns.resize(positions_.size());
  for (const Coded& coded : protected_) codes.columns[coded.column].resize(block.rows);
  for (size_t first = 0; first < block.rows; first += kTileRows) {
    const size_t last = std::min(first + kTileRows, block.rows);
    for (const auto& [column, encoder] : protected_) {
      if (!EncodeRun(encoder, block, *positions_[column], first, last,
                     codes.columns[column].data())) {
        FailAtFirst(block, protected_);
      }
    }
  }
  for (const Difference& counted : counted_)
    EncodeDifferences(counted, block, codes.columns[counted.column]);
  Mend(block, codes);
  return RawBatch(std::move(codes));
}

void RawEncoder::Mend(const CellBlock& block, CodeBatch& codes) const {
  for (const auto& [column, encoder] : kept_coded_) {
    if (!std::ranges::binary_search(mender_.kept(), column)) continue;
    codes.columns[column].resize(block.rows);
    if (!EncodeRun(encoder, block, *positions_[column], 0, block.rows,
                   codes.columns[column].data()))
      FailAtFirst(block, kept_coded_);
  }
  for (size_t c = 0; const uint64_t count : mender_.Mend(codes)) mended_[c++] += count;
  for (const size_t column : mender_.kept()) codes.columns[column].clear();
}

std::vector<uint64_t> RawEncoder::mended() const { return {mended_.begin(), mended_.end()}; }

void RawEncoder::EncodeDifferences(const Difference& counted, const CellBlock& block,
                                   std::vector<Code>& codes) const {
  const size_t position = *positions_[counted.column];
  for (size_t row = 0; row < block.rows; ++row) {
    if (codes[row] >= counted.bins) continue;
    const std::string_view start = block.at(row, *positions_[counted.start]);
    const std::optional<Code> code = counted.encoder.Encode(block.at(row, position), start);
    if (!code) {
      FailInput(table_.Where(block.positions[row], position), "{}",
                counted.encoder.Explain(start, schema_source_));
    }
    codes[row] = *code;
  }
}

void RawEncoder::Keep(const CellBlock& block, TextColumns& kept) const {
  kept.resize(positions_.size());
  for (TextColumn& cells : kept) cells.Clear();
  for (const size_t column : kept_) kept[column].ends().resize(block.rows + 1);
  for (size_t first = 0; first < block.rows; first += kTileRows) {
    const size_t last = std::min(first + kTileRows, block.rows);
    for (const size_t column : kept_)
      CopyRun(block, *positions_[column], first, last, kept[column]);
  }
  std::vector<Code> codes(kept_coded_.empty() ? 0 : block.rows);
  for (const auto& [column, encoder] : kept_coded_) {
    const auto cell = [&cells = kept[column]](size_t row) { return cells[row]; };
    if (!encoder.CodesOf(cell, codes)) FailAtFirst(block, kept_coded_);
  }
}

void RawEncoder::FailAtFirst(const CellBlock& block, const std::vector<Coded>& columns) const {
  for (size_t row = 0; row < block.rows; ++row) {
    for (const auto& [column, encoder] : columns) {
      const std::string_view cell = block.at(row, *positions_[column]);
      if (encoder.CodeOf(cell) != kNoCode) continue;
      RefuseRepeatedHeader(table_, block, row);
      FailInput(table_.Where(block.positions[row], *positions_[column]), "{}",
                encoder.Explain(cell, schema_source_));
    }
  }
  throw std::logic_error("a cell had no code, and then had one");
}

}  // namespace twofold
