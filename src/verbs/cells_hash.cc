#include "verbs/cells_hash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "base/text_index.h"
#include "base/word_table.h"
#include "formats/formula.h"
#include "input/column_match.h"
#include "schema/column_index.h"
#include "schema/encoder.h"
#include "schema/spellings.h"
#include "verbs/as_original.h"

namespace twofold {
namespace {

/// FNV-1a. A missing cell has the hash of the empty text.
constexpr uint64_t HashOfBytes(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

constexpr uint64_t kMissingHash = HashOfBytes("");

/// To 12 significant digits, which survive every reader of numbers.
uint64_t HashOfNumber(Number number) {
  constexpr int64_t kTooLong = 1'000'000'000'000;
  int64_t digits = std::abs(number.mantissa);
  bool up = false;
  for (; digits >= kTooLong; digits /= 10, ++number.exponent) up = digits % 10 >= 5;
  for (digits += up ? 1 : 0; digits != 0 && digits % 10 == 0; digits /= 10) ++number.exponent;
  if (digits == 0) return 0;
  return Scatter(number.mantissa < 0 ? -digits : digits) + number.exponent;
}

/// A kept cell has no declared spelling, so it is hashed by what remains of it when a program
/// guesses its type: "007" is 7, "TRUE" is 1, "NA" is missing, and midnight is a date.
uint64_t HashOfKept(std::string_view cell, std::string_view missing) {
  constexpr auto kMissing = std::to_array<std::string_view>(
      {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"});
  constexpr auto kTruths =
      std::to_array<std::string_view>({"false", "true", "False", "True", "FALSE", "TRUE"});
  constexpr std::string_view kMidnight = " 00:00:00";
  cell = Trim(Unescaped(cell));
  if (cell.empty() || cell == missing) return kMissingHash;
  if (IsDigit(cell[0]) || cell[0] == '-' || cell[0] == '+' || cell[0] == '.') {
    if (const std::optional<Number> number = ParseNumber(cell, '.')) return HashOfNumber(*number);
  }
  if (std::ranges::find(kMissing, cell) != kMissing.end()) return kMissingHash;
  if (const auto* truth = std::ranges::find(kTruths, cell); truth != kTruths.end())
    return HashOfNumber({.mantissa = (truth - kTruths.begin()) % 2});
  if (cell.ends_with(kMidnight)) cell.remove_suffix(kMidnight.size());
  return HashOfBytes(cell);
}

/// What a cell adds to the hash of its row. The salt is the hash of its column's name.
uint64_t Salted(uint64_t salt, uint64_t hash) { return Scatter(salt ^ hash); }

/// The Salted HashOfKept for the cells of one column of a block. Most cells are short and repeat,
/// so it remembers the hashes of those of up to 15 bytes.
class KeptHashes {
 public:
  KeptHashes(uint64_t salt, std::string_view missing, size_t rows)
      : salt_(salt),
        missing_(missing),
        slots_(std::bit_ceil(std::min<size_t>(rows, 1024)), {0, 0, Compute("")}) {}

  /// `cell` must be followed by `kPadding` readable bytes.
  uint64_t operator()(std::string_view cell) {
    static constexpr std::array<uint64_t, 4> kMasks = {UINT64_MAX, UINT64_MAX, 0, 0};
    if (cell.size() > 15) return Compute(cell);
    const char* mask = reinterpret_cast<const char*>(kMasks.data()) + 16 - cell.size();
    const uint64_t low = LoadWord(cell.data()) & LoadWord(mask);
    const uint64_t high = (LoadWord(cell.data() + 8) & LoadWord(mask + 8)) | cell.size() << 56;
    const uint64_t mixed = (low + std::rotl(high, 19)) * 0x9e3779b97f4a7c15;
    Slot& slot = slots_[(mixed >> 54) & (slots_.size() - 1)];
    if (slot.low != low || slot.high != high) slot = {low, high, Compute(cell)};
    return slot.hash;
  }

 private:
  /// A cell with its size in the last byte, and its hash. At first that is the empty cell.
  struct Slot {
    uint64_t low;
    uint64_t high;
    uint64_t hash;
  };

  [[nodiscard]] uint64_t Compute(std::string_view cell) const {
    return Salted(salt_, HashOfKept(cell, missing_));
  }

  uint64_t salt_;
  std::string_view missing_;
  std::vector<Slot> slots_;
};

/// Keys are left out because they are new in each release, and derived columns because they follow
/// from the others.
bool IsHashed(const Column& column) { return column.role != Role::kDrop && !column.time_of; }

/// The hashes of a block's rows, which grow column by column.
class RowHashes {
 public:
  explicit RowHashes(size_t rows) : rows_(rows) {}

  /// Adds `term(row)` to each row, which is the Salted hash of its cell in one column.
  template <typename Term>
  void Add(Term term) {
    for (size_t row = 0; uint64_t& sum : rows_) sum += term(row++);
  }

  [[nodiscard]] uint64_t Sum() const {
    uint64_t sum = 0;
    for (const uint64_t row : rows_) sum += Scatter(row);
    return sum;
  }

 private:
  std::vector<uint64_t> rows_;
};

class HashingWriter : public TableWriter {
 public:
  HashingWriter(std::unique_ptr<TableWriter> next, const Schema& schema, const OutputLayout& layout,
                std::atomic<uint64_t>& sum)
      : next_(std::move(next)), missing_(layout.missing), sum_(sum) {
    const ColumnIndex index(schema);
    for (const OutputColumn& output : layout.columns) {
      const std::optional<size_t> c = index.Find(output.column.name);
      if (!c || !IsHashed(schema.columns[*c])) continue;
      Hashed& hashed = columns_.emplace_back(
          Hashed{HashOfBytes(output.column.name), output.index, !output.column.is_protected()});
      if (!output.as_codes()) continue;
      for (const std::string& value : output.column.values)
        hashed.of_codes.push_back(Salted(hashed.salt, HashOfBytes(value)));
      hashed.of_codes.push_back(Salted(hashed.salt, kMissingHash));
    }
  }

  void Render(OutputBlock& block) const override {
    RowHashes rows(block.rows());
    for (const Hashed& column : columns_) {
      if (!column.of_codes.empty()) {
        rows.Add([hashes = column.of_codes.data(),
                  codes = block.codes.columns[column.index].data()](size_t row) {
          return hashes[codes[row]];
        });
        continue;
      }
      const TextColumn& cells = block.text[column.index];
      if (column.kept) {
        KeptHashes hash(column.salt, missing_, block.rows());
        rows.Add([&](size_t row) { return hash(cells[row]); });
      } else {
        rows.Add([&](size_t row) {
          return Salted(column.salt,
                        cells[row] == missing_ ? kMissingHash : HashOfBytes(cells[row]));
        });
      }
    }
    sum_ += rows.Sum();
    next_->Render(block);
  }
  void Append(const OutputBlock& block) override { next_->Append(block); }
  void Finish() override { next_->Finish(); }

 private:
  struct Hashed {
    uint64_t salt;
    size_t index;
    bool kept;
    /// Empty for a column that arrives as text.
    std::vector<uint64_t> of_codes;
  };

  std::unique_ptr<TableWriter> next_;
  std::string missing_;
  std::vector<Hashed> columns_;
  std::atomic<uint64_t>& sum_;
};

/// The hash of the text that a release wrote for a protected cell, or nothing if it wrote no such.
std::optional<uint64_t> HashOfProtected(std::string_view cell, const Column& column,
                                        const Encoder& encoder) {
  std::optional<Code> code = encoder.EncodePadded(cell);
  if (!code) code = encoder.Encode(Unescaped(cell));
  if (!code) return std::nullopt;
  if (*code >= column.present()) return kMissingHash;
  if (!column.binned()) return HashOfBytes(column.values[*code]);
  if (*code >= column.bin_count()) return HashOfBytes(column.special[*code - column.bin_count()]);
  // A reader of numbers may give 12.299999999 for 12.3, and Units would round that down.
  const std::optional<Number> number =
      column.numeric() ? ParseNumber(Trim(cell), '.') : std::nullopt;
  const int64_t units = number ? std::llround(number->value() * std::pow(10.0, column.digits))
                               : encoder.Units(cell).value_or(0);
  return HashOfBytes(FormatUnits(units, column));
}

}  // namespace

TableSink CellsHash::Watching(Schema schema, TableSink sink) {
  return [this, schema = std::move(schema), sink = std::move(sink)](const OutputLayout& layout) {
    return std::make_unique<HashingWriter>(sink(layout), schema, layout, sum_);
  };
}

void CellsHash::Read(const TableSource& released, const Schema& schema, const WriteOptions& writing,
                     Monitor& monitor) {
  const Schema expected = ExpectedOfRelease(schema, writing.delimiter);
  const std::unique_ptr<TableReader> reader = released.open(&expected);
  const TableInfo& info = reader->info();
  const std::vector<std::optional<size_t>> positions = MatchColumns(schema, info);
  const std::string missing = schema.missing_spelling();
  std::vector<Column> columns;
  std::vector<std::optional<Encoder>> encoders(schema.columns.size());
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    Column& column = columns.emplace_back(AsPublished(schema, c));
    // A release holds the declared values only, so no other spelling may pass for one.
    column.other.reset();
    if (schema.columns[c].is_protected()) encoders[c].emplace(column, schema.missing);
  }
  for (CellBlock block; reader->Next(block);) {
    RowHashes rows(block.rows);
    for (size_t c = 0; c < columns.size(); ++c) {
      if (!IsHashed(schema.columns[c])) continue;
      const uint64_t salt = HashOfBytes(columns[c].name);
      rows.Add([&](size_t row) {
        const std::string_view cell = block.at(row, *positions[c]);
        if (!encoders[c]) return Salted(salt, HashOfKept(cell, missing));
        if (const auto hash = HashOfProtected(cell, columns[c], *encoders[c]))
          return Salted(salt, *hash);
        FailInput(info.Where(block.positions[row], *positions[c]), "{}",
                  encoders[c]->Explain(cell, schema.source));
      });
    }
    sum_ += rows.Sum();
    monitor.Progress("Checking", 0, 0);
  }
}

std::string CellsHash::Hex() const { return fmt::format("{:016x}", sum_.load()); }

}  // namespace twofold
