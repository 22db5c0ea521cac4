#include <algorithm>
#include <atomic>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "input/typed/block_channel.h"
#include "input/typed/checks.h"
#include "input/typed/stat_file.h"
#include "input/typed/stat_parser.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// How one column's stored values become cells.
struct Decoder {
  std::optional<Storage> time;
  std::unordered_map<std::string, std::string> cell_of_code;
  bool carry_missing_codes = false;
  /// The schema's special codes, which stay values although the file calls them missing.
  std::unordered_set<std::string> special;
};

bool IsMissing(const ColumnInfo& column, const std::string& code) {
  return code.empty() || (column.type != kStringType && IsTag(code)) ||
         std::ranges::any_of(column.missing,
                             [&](const auto& range) { return Covers(range, code); });
}

/// Whether a schema describes a labelled column by its numbers, not by its labels.
bool WantsCodes(const Column& wanted, const ColumnInfo& column) {
  if (wanted.binned()) return true;
  std::unordered_set<std::string> values;
  for (const std::string& value : DeclaredSpellings(wanted)) values.insert(Folded(value));
  const auto declares = [&](std::string ValueLabel::* part) {
    return std::ranges::any_of(column.value_labels, [&](const ValueLabel& entry) {
      return values.contains(Folded(entry.*part));
    });
  };
  return declares(&ValueLabel::code) && !declares(&ValueLabel::label);
}

Decoder MakeDecoder(ColumnInfo& column, const Column* wanted) {
  Decoder decoder;
  if (wanted != nullptr) decoder.special.insert(wanted->special.begin(), wanted->special.end());
  if (column.storage == Storage::kDate || column.storage == Storage::kTimestamp) {
    decoder.time = column.storage;
    return decoder;
  }
  std::erase_if(column.value_labels,
                [](const ValueLabel& entry) { return Folded(entry.label).empty(); });
  std::unordered_map<std::string, size_t> uses;
  for (const ValueLabel& entry : column.value_labels) {
    if (!IsUtf8(entry.label)) FailInput("column \"{}\": a value label is not UTF-8.", column.name);
    if (!IsMissing(column, entry.code)) ++uses[entry.label];
  }
  // Codes that share a label are still different values.
  for (ValueLabel& entry : column.value_labels) {
    if (!IsMissing(column, entry.code) && uses[entry.label] > 1) {
      entry.label += " (" + entry.code + ")";
    }
  }
  if (wanted != nullptr && WantsCodes(*wanted, column)) return decoder;
  for (const ValueLabel& entry : column.value_labels) {
    if (IsMissing(column, entry.code)) continue;
    decoder.cell_of_code.emplace(entry.code, entry.label);
    column.storage = Storage::kText;
  }
  return decoder;
}

class StatReader final : public TableReader {
 public:
  StatReader(StatParser parser, const Schema* schema, bool carry_missing_codes)
      : parser_(std::move(parser)), info_(parser_.Describe(total_)) {
    for (ColumnInfo& column : info_.columns) {
      const Column* wanted = schema == nullptr ? nullptr : Match(*schema, column);
      decoders_.push_back(MakeDecoder(column, wanted));
      decoders_.back().carry_missing_codes =
          carry_missing_codes && wanted != nullptr && wanted->role == Role::kKeep;
    }
    CheckColumns(info_);
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }

  bool Fetch(CellBlock& block) override {
    if (!channel_) channel_.emplace([this](BlockChannel& channel) { Produce(channel); });
    if (!channel_->Take(block)) return false;
    fetched_ += block.rows;
    return true;
  }

  [[nodiscard]] double progress() const override {
    return total_ == 0 ? 0 : static_cast<double>(fetched_) / static_cast<double>(total_);
  }

 private:
  /// The writer puts a name that the package does not allow into the label, and this takes it back.
  const Column* Match(const Schema& schema, ColumnInfo& column) const {
    auto index = schema.Find(column.name);
    const auto taken = [&](const ColumnInfo& other) { return other.name == column.label; };
    if (!index && std::ranges::none_of(info_.columns, taken)) index = schema.Find(column.label);
    if (!index) return nullptr;
    column.name = schema.columns[*index].name;
    return &schema.columns[*index];
  }

  void Produce(BlockChannel& channel) {
    CellBlock block;
    block.Start(decoders_.size());
    uint64_t row = 1;
    size_t column = 0;
    std::string cell;
    parser_.ReadValues([&](readstat_variable_t* variable, readstat_value_t value) {
      if (std::cmp_not_equal(readstat_variable_get_index(variable), column)) Damaged(row);
      cell.clear();
      Decode(decoders_[column], variable, value, cell);
      CheckCellSize(info_, row, column, cell.size());
      if (!IsUtf8(cell)) {
        FailInput("{}: the text is not UTF-8.\nName its encoding with {}.",
                  info_.Where(row, column), Option("encoding"));
      }
      block.AddCell(cell);
      if (++column < decoders_.size()) return;
      column = 0;
      block.EndRow(row++);
      if (!IsFull(block)) return;
      channel.Put(block);
      block.Start(decoders_.size());
    });
    if (column != 0 || row <= total_) Damaged(row);
    if (block.rows > 0) channel.Put(block);
  }

  void Decode(const Decoder& decoder, readstat_variable_t* variable, readstat_value_t value,
              std::string& cell) const {
    SpellCode(value, cell);
    if (cell.empty()) return;
    if (readstat_value_is_missing(value, variable) != 0) {
      if (decoder.special.contains(cell)) return;
      cell = decoder.carry_missing_codes ? HideCode(cell) : "";
    } else if (decoder.time) {
      cell.clear();
      SpellInstant(ToInstant(readstat_double_value(value), parser_.dialect, *decoder.time), cell);
    } else if (const auto label = decoder.cell_of_code.find(cell);
               label != decoder.cell_of_code.end()) {
      cell = label->second;
    }
  }

  [[noreturn]] void Damaged(uint64_t row) const {
    FailInput("{}, row {}: the file is damaged or ends early.", info_.source, row);
  }

  StatParser parser_;
  uint64_t total_ = 0;
  TableInfo info_;
  std::vector<Decoder> decoders_;
  std::atomic<uint64_t> fetched_ = 0;
  /// Last, so that its thread has stopped before the rest goes.
  std::optional<BlockChannel> channel_;
};

}  // namespace

TableSource StatSource(const std::filesystem::path& path, Dialect dialect,
                       const StatOptions& options) {
  return {[=](const Schema* schema) {
    return std::make_unique<StatReader>(StatParser{path.string(), dialect, options.encoding},
                                        schema, options.carry_missing_codes);
  }};
}

}  // namespace twofold
