#include "inspect/evaluate/coded_table.h"

#include <algorithm>
#include <bit>

namespace twofold {

CodedColumn CodedColumn::Gather(std::span<const uint32_t> rows) const {
  CodedColumn result;
  result.low_.reserve(rows.size());
  for (const uint32_t row : rows) result.Add((*this)[row]);
  return result;
}

std::vector<uint16_t> NearestRows(std::span<const CodedColumn> table,
                                  std::span<const uint32_t> people,
                                  std::span<const CodedColumn> pool,
                                  const std::function<void()>& poll) {
  // A block of the pool stays in the cache while every person is compared with it.
  constexpr size_t kBlockRows = 2048;
  std::vector<uint16_t> nearest(people.size(), UINT16_MAX);
  std::vector<uint16_t> differences;
  for (size_t first = 0; first < pool[0].size(); first += kBlockRows) {
    poll();
    const size_t rows = std::min(kBlockRows, pool[0].size() - first);
    for (size_t p = 0; p < people.size(); ++p) {
      differences.assign(rows, 0);
      for (size_t c = 0; c < pool.size(); ++c) {
        // Of a wide column only the low half is compared, which tells nearly all codes apart.
        const Code own = table[c].narrow()[people[p]];
        const Code* codes = pool[c].narrow().data() + first;
        for (size_t row = 0; row < rows; ++row) differences[row] += codes[row] != own;
      }
      if (pool.data() == table.data() && people[p] - first < rows)
        differences[people[p] - first] = UINT16_MAX;
      uint16_t least = nearest[p];
      for (const uint16_t difference : differences) least = std::min(least, difference);
      nearest[p] = least;
    }
  }
  return nearest;
}

void Cells::Assign(std::span<const CodedTable* const> tables, std::span<const size_t> columns) {
  size_ = 1;
  numbers_.resize(tables.size());
  size_t total_rows = 0;
  for (size_t t = 0; t < tables.size(); ++t) {
    numbers_[t].assign(tables[t]->rows(), 0);
    total_rows += tables[t]->rows();
  }
  const size_t dense_limit = std::max<size_t>(1024, 2 * total_rows);
  for (const size_t column : columns) {
    if (size_ * tables[0]->sizes[column] <= dense_limit) {
      Multiply(tables, column);
    } else {
      Renumber(tables, column, total_rows);
    }
  }
}

std::vector<uint32_t> Cells::Count(size_t table) const {
  std::vector<uint32_t> counts(size_);
  for (const uint32_t cell : numbers_[table]) ++counts[cell];
  return counts;
}

std::vector<double> Cells::Sum(size_t table, std::span<const double> weights) const {
  std::vector<double> sums(size_);
  for (size_t row = 0; row < weights.size(); ++row) sums[numbers_[table][row]] += weights[row];
  return sums;
}

void Cells::Multiply(std::span<const CodedTable* const> tables, size_t column) {
  const auto values = static_cast<uint32_t>(tables[0]->sizes[column]);
  for (size_t t = 0; t < tables.size(); ++t) {
    const CodedColumn& codes = tables[t]->columns[column];
    const std::span<uint32_t> numbers = numbers_[t];
    const auto append = [&](const auto& source) {
      for (size_t row = 0; row < numbers.size(); ++row) {
        numbers[row] = numbers[row] * values + source[row];
      }
    };
    codes.wide() ? append(codes) : append(codes.narrow());
  }
  size_ *= values;
}

// Numbers only the cells that occur, through a hash table with linear probing.
void Cells::Renumber(std::span<const CodedTable* const> tables, size_t column, size_t total_rows) {
  constexpr uint32_t kFree = UINT32_MAX;
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const int bits = std::bit_width(2 * total_rows + 1);
  std::vector<uint32_t> slots(size_t{1} << bits, kFree);
  std::vector<uint64_t> keys;
  for (size_t t = 0; t < tables.size(); ++t) {
    const CodedColumn& codes = tables[t]->columns[column];
    for (size_t row = 0; row < codes.size(); ++row) {
      const uint64_t key = uint64_t{numbers_[t][row]} << 32 | codes[row];
      size_t slot = key * kGoldenRatio >> (64 - bits);
      while (slots[slot] != kFree && keys[slots[slot]] != key) {
        slot = (slot + 1) & (slots.size() - 1);
      }
      if (slots[slot] == kFree) {
        slots[slot] = static_cast<uint32_t>(keys.size());
        keys.push_back(key);
      }
      numbers_[t][row] = slots[slot];
    }
  }
  size_ = keys.size();
}

}  // namespace twofold
