#include "input/typed/frame_reader.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "formats/typed/stat_codes.h"
#include "input/typed/arrow.h"
#include "input/typed/stat_decoder.h"

namespace twofold {
namespace {

/// Whether these are all numbers that `read_number` takes, or all booleans.
bool AreTypedValues(const std::vector<std::string>& texts,
                    std::optional<double> (*read_number)(std::string_view)) {
  const auto is_number = [&](auto& text) {
    return text.empty() || std::isfinite(read_number(text).value_or(NAN));
  };
  const auto is_boolean = [](auto& text) { return text.empty() || ReadBoolean(text); };
  return std::ranges::all_of(texts, is_number) || std::ranges::all_of(texts, is_boolean);
}

/// Calls `change(position, cell)` on each cell of a column that is not empty.
template <typename Change>
void Respell(CellBlock& block, size_t column, Change change) {
  std::string cell;
  for (size_t row = 0; row < block.rows; ++row) {
    cell = block.at(row, column);
    if (cell.empty()) continue;
    change(block.positions[row], cell);
    block.cells[row * block.columns + column] = {static_cast<uint32_t>(block.bytes.size()),
                                                 static_cast<uint32_t>(cell.size())};
    block.bytes.Append(cell);
  }
}

void ToDays(std::string& duration) {
  const bool negative = duration.starts_with('-');
  const std::optional<Instant> time = ReadTime(std::string_view(duration).substr(negative ? 1 : 0));
  if (!time) return;
  const double seconds =
      static_cast<double>(time->seconds) + static_cast<double>(time->nanos) / kNanosPerSecond;
  duration.clear();
  SpellReal((negative ? -seconds : seconds) / kSecondsPerDay, duration);
}

class FrameReader final : public TableReader {
 public:
  FrameReader(std::unique_ptr<TableReader> cells, std::span<const ColumnInfo> codebook,
              const Schema* schema, FrameDestination destination, const NoteTaker& note)
      : cells_(std::move(cells)), info_(cells_->info()) {
    const std::vector<const Column*> wanted = WantedColumns(schema, info_);
    const bool carry = destination != FrameDestination::kOther;
    std::unordered_map<std::string_view, const ColumnInfo*> by_name;
    for (const ColumnInfo& entry : codebook) by_name.emplace(entry.name, &entry);
    for (size_t c = 0; c < info_.columns.size(); ++c) {
      ColumnInfo& column = info_.columns[c];
      const auto found = by_name.find(column.name);
      if (found == by_name.end()) continue;
      const ColumnInfo* declared = found->second;
      column.label = declared->label;
      if (IsPackage(declared->dialect)) {
        column = *declared;
        decoders_.emplace_back(column, schema, wanted[c], carry);
        coded_.push_back(c);
      } else if (declared->measure == MeasureLevel::kNominal) {
        DeclareCategory(c, wanted[c], destination);
      } else if (!declared->format.empty()) {
        DeclareDuration(c, declared->format, schema == nullptr, wanted[c]);
      }
    }
    NoteMissingCodes(info_, decoders_, coded_, carry, note);
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }
  [[nodiscard]] double progress() const override { return cells_->progress(); }
  [[nodiscard]] std::vector<std::string> Order(size_t column) const override {
    return cells_->Order(column);
  }

  bool Fetch(CellBlock& block) override {
    const bool more = cells_->Fetch(block);
    for (const size_t c : std::exchange(typed_categories_, {})) RequireMadeOnPurpose(c);
    return more;
  }

  void Split(CellBlock& block) const override {
    cells_->Split(block);
    for (size_t i = 0; i < coded_.size(); ++i) {
      Respell(block, coded_[i], [&](uint64_t row, std::string& cell) { Decode(i, row, cell); });
    }
    for (const size_t c : in_days_) Respell(block, c, [](uint64_t, auto& cell) { ToDays(cell); });
    if (block.bytes.size() > UINT32_MAX) FailInput("a block of rows is larger than 4 GB.");
  }

 private:
  void DeclareCategory(size_t c, const Column* wanted, FrameDestination destination) {
    ColumnInfo& column = info_.columns[c];
    const bool nominal = column.measure == MeasureLevel::kNominal;
    if (destination != FrameDestination::kFrame) {
      if (nominal) column.measure = MeasureLevel::kUnknown;
    } else if (wanted != nullptr && wanted->is_protected() && !wanted->open && !wanted->binned() &&
               AreTypedValues(wanted->values, ReadPlainReal)) {
      // A category of numbers is released as one, even if its entries are spelled as text.
      column.storage = Storage::kReal;
      if (nominal) typed_categories_.push_back(c);
    }
  }

  /// R chooses a duration's unit by its smallest cell, so one person could change everybody's
  /// number. Only one unit can safely be read as numbers, and dates differ by days.
  void DeclareDuration(size_t c, std::string_view unit, bool drafting, const Column* wanted) {
    const auto is_number = [](const std::string& value) { return ReadReal(value).has_value(); };
    const bool numbers = wanted != nullptr && wanted->role != Role::kDrop &&
                         (wanted->numeric() || std::ranges::any_of(wanted->values, is_number));
    if (unit == "days" && (numbers || drafting)) {
      info_.columns[c].storage = Storage::kReal;
      info_.columns[c].type = "g";
      info_.columns[c].read_otherwise_before = true;
      in_days_.push_back(c);
    } else if (numbers) {
      FailInput(info_.Where(c),
                "the schema has numbers, and these are durations in a unit that their cells may "
                "have chosen.\nConvert them to numbers in a unit of your choice.");
    }
  }

  void Decode(size_t i, uint64_t position, std::string& cell) const {
    const ColumnInfo& column = info_.columns[coded_[i]];
    if (!RespellCode(column, cell))
      FailInput(info_.Where(position, coded_[i]), "the code is not a number.");
    if (!cell.empty()) decoders_[i].Decode(cell, NAN, IsMissingCode(column, cell));
  }

  /// One person's text among numbers can make a program read their column as a category. That it
  /// comes back as one must not tell of that person.
  void RequireMadeOnPurpose(size_t c) const {
    if (AreTypedValues(cells_->Order(c), ReadReal)) return;
    FailInput(
        info_.Where(c),
        "this category has a level that is text, and the schema lists none. The released "
        "type would tell of that level.\nConvert the column to plain text, or remove the level.");
  }

  std::unique_ptr<TableReader> cells_;
  TableInfo info_;
  std::vector<StatDecoder> decoders_;
  /// The column of each decoder.
  std::vector<size_t> coded_;
  /// Durations that are read as numbers of days.
  std::vector<size_t> in_days_;
  /// Nominal columns that would otherwise be released as numbers or booleans, until checked.
  std::vector<size_t> typed_categories_;
};

}  // namespace

std::unique_ptr<TableReader> ReadFrame(ArrowOwned<ArrowArrayStream> stream, std::string source,
                                       uint64_t rows, std::span<const ColumnInfo> codebook,
                                       const Schema* schema, FrameDestination destination,
                                       const NoteTaker& note) {
  std::vector<std::string> nominal;
  for (const ColumnInfo& column : codebook) {
    if (column.measure == MeasureLevel::kNominal) nominal.push_back(column.name);
  }
  auto cells = ReadArrow(std::move(stream), std::move(source), rows, nominal);
  if (codebook.empty()) return cells;
  return std::make_unique<FrameReader>(std::move(cells), codebook, schema, destination, note);
}

bool RespellCode(const ColumnInfo& column, std::string& code) {
  if (column.type == kStringType || IsTag(code)) return true;
  const std::optional<double> number = ReadReal(code);
  code.clear();
  if (number) SpellReal(*number, code);
  return number.has_value();
}

}  // namespace twofold
