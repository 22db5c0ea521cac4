#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.h"
#include "schema/scalar.h"
#include "schema/schema.h"
#include "twofold/message.h"

namespace twofold {

/// What spellings of one value have in common: "Yes " and "YES", or "1" and "1.0".
[[nodiscard]] std::string LooseSpelling(std::string_view text, char decimal = '.');

/// Turns one column's cells into codes. Safe to share between threads.
///
/// A cell matches a value after trimming and Unicode normalization, and in any letter case where
/// that is unambiguous. In a typed table it also matches the one value with its TypedReading.
class Encoder {
 public:
  /// `column` has values or bins; `missing` is the schema's spellings of missing.
  Encoder(const Column& column, const std::vector<std::string>& missing, Notation notation = {});

  /// The code of a cell, or nothing when the column has no place for it. `cell` must be followed
  /// by `kPadding` readable bytes, as cells of a CellBlock or a TextColumn are.
  [[nodiscard]] std::optional<Code> EncodePadded(std::string_view cell) const {
    const Code code = CodeOf(cell);
    return code == kNoCode ? std::nullopt : std::optional(code);
  }

  /// EncodePadded with `kNoCode` for nothing, for the hottest loops.
  [[nodiscard]] Code CodeOf(std::string_view cell) const {
    const Code code = plain_integers_ ? BinOfDigits(cell) : common_.Find(cell);
    if (code != kNoCode) [[likely]] {
      return code;
    }
    return CodeOfUnusual(cell);
  }

  /// Sets each `codes[i]` to the CodeOf `cell(i)`. Returns whether every cell has a code.
  template <typename Cell>
  bool CodesOf(Cell cell, std::span<Code> codes) const {
    if (plain_integers_) {
      for (size_t i = 0; i < codes.size(); ++i) codes[i] = BinOfDigits(cell(i));
    } else {
      common_.FindAll(cell, codes);
    }
    if (!HasNoCode(codes)) return true;
    for (size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] == kNoCode) codes[i] = CodeOfUnusual(cell(i));
    }
    return !HasNoCode(codes);
  }

  /// Like EncodePadded, for any text.
  [[nodiscard]] std::optional<Code> Encode(std::string_view cell) const;

  /// The number or date in a cell, in units; nothing if it is missing, special or unreadable. For
  /// this the column needs a type only.
  [[nodiscard]] std::optional<int64_t> Units(std::string_view cell) const;

  [[nodiscard]] Code BinOf(int64_t units) const {
    size_t first = 0;
    for (size_t count = edges_.size() - 1; count > 1; count -= count / 2) {
      first += (edges_[first + count / 2] <= units) * (count / 2);
    }
    return static_cast<Code>(first);
  }

  /// Why a cell has no code and what to do about it, without showing the cell.
  [[nodiscard]] Phrase Explain(std::string_view cell, std::string_view schema_source) const;

 private:
  struct Spellings;

  [[nodiscard]] static bool HasNoCode(std::span<const Code> codes);

  /// The bin of a cell of one to eight digits, which are converted together.
  [[nodiscard]] Code BinOfDigits(std::string_view cell) const {
    if (cell.size() - 1 >= 8) return kNoCode;
    uint64_t word = (LoadWord(cell.data()) ^ 0x3030303030303030) << (64 - 8 * cell.size());
    if ((((word + 0x7676767676767676) | word) & 0x8080808080808080) != 0) return kNoCode;
    word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    word = word * (1 + (uint64_t{10'000} << 32)) >> 32;
    if (word - first_reserved_ < reserved_span_) return kNoCode;
    const Code bin = run_bins_[std::min<size_t>(word >> run_bits_, run_bins_.size() - 1)];
    return bin != kNoCode ? bin : BinOf(static_cast<int64_t>(word));
  }

  [[nodiscard]] Code CodeOfUnusual(std::string_view padded_cell) const;
  /// Like CodeOf, but missing has its code even where the column is not nullable.
  [[nodiscard]] Code Match(std::string_view trimmed) const;
  /// The code of a declared spelling, given the cell's `units` if it is a number.
  [[nodiscard]] Code Declared(std::string_view trimmed, std::optional<int64_t> units) const;

  WordTable common_;
  /// Whether every run of digits is a number in this column's units.
  bool plain_integers_ = false;
  /// But those in this range may be special or missing.
  uint64_t first_reserved_ = 0;
  uint64_t reserved_span_ = 0;
  std::vector<int64_t> edges_;
  /// The bin of each run of 2^`run_bits_` integers, from zero to the last edge, or `kNoCode` for a
  /// run that an edge divides.
  std::vector<Code> run_bins_;
  int run_bits_ = 0;
  std::shared_ptr<const Spellings> spellings_;
};

}  // namespace twofold
