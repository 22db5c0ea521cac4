#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/typed/arrow_abi.h"
#include "formats/typed/arrow_format.h"
#include "input/cell_block.h"

namespace twofold {

/// Spells the values of arrays of one Arrow type. Lists and structures become "[1, 2]" and
/// "{a: 1}", so that a table which has them can be read and those columns dropped.
class ArrowCells {
 public:
  /// Nothing if the type, or one nested in it, has no spelling.
  [[nodiscard]] static std::optional<ArrowCells> For(const ArrowSchema& schema);

  /// The format of the values, behind any dictionary.
  [[nodiscard]] const ArrowFormat& format() const {
    return dictionary_ ? children_[0].format() : format_;
  }

  /// Whether it has timestamps, at any depth, in another zone than UTC.
  [[nodiscard]] bool zoned() const {
    return format_.zone != nullptr || std::ranges::any_of(children_, &ArrowCells::zoned);
  }

  /// About how many bytes `count` cells take, from `first` on. It is a sum over the cells.
  [[nodiscard]] size_t Bytes(const ArrowArray& array, int64_t first, int64_t count) const;

  /// The entries of a dictionary, used or not.
  [[nodiscard]] std::vector<std::string> Entries(const ArrowArray& array) const;

  /// Where a column's cells go: their text onto `bytes`, their spans `stride` apart.
  struct Target {
    Buffer& bytes;
    CellBlock::Span* spans;
    size_t stride;
  };
  /// Spells `count` cells, from `first` on. Equal cells may share their bytes.
  void Copy(const ArrowArray& array, int64_t first, int64_t count, Target target) const;

 private:
  /// The cell at `index`. It lies in the array or in `scratch`.
  [[nodiscard]] std::string_view At(const ArrowArray& array, int64_t index,
                                    std::string& scratch) const;
  void CopyEntries(const ArrowArray& array, int64_t first, int64_t count, Target target) const;
  void SpellNested(const ArrowArray& array, int64_t slot, std::string& out) const;

  ArrowFormat format_;
  std::string name_;
  bool dictionary_ = false;
  /// The dictionary's values, a list's elements or a structure's fields.
  std::vector<ArrowCells> children_;
};

}  // namespace twofold
