#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "input/text/row_check.h"
#include "input/typed/block_channel.h"
#include "input/typed/checks.h"
#include "input/typed/sas_files.h"
#include "input/typed/spss_files.h"
#include "input/typed/stat_decoder.h"
#include "input/typed/stat_file.h"
#include "input/typed/stat_parser.h"

namespace twofold {
namespace {

/// For each column of `table`, its column in `schema`, or null. The writer puts a name that the
/// package does not allow into the label, and this takes it back.
std::vector<const Column*> MatchVariables(const Schema* schema, TableInfo& table) {
  if (schema == nullptr) return WantedColumns(schema, table);
  std::unordered_map<std::string, std::string> absent;
  std::unordered_set<std::string_view> declared;
  for (const Column& column : schema->columns) {
    absent[AsVariableLabel(column.name)] = column.name;
    declared.insert(column.name);
  }
  for (const ColumnInfo& column : table.columns) absent.erase(column.name);
  for (ColumnInfo& column : table.columns) {
    if (!absent.contains(column.label) || declared.contains(column.name)) continue;
    column.name = absent.extract(column.label).mapped();
  }
  return WantedColumns(schema, table);
}

/// Where a range `LO THRU x` of missing codes ends, or NaN if there is none.
double EndOfLowestRange(const ColumnInfo& column) {
  for (const auto& [low, high] : column.missing) {
    if (column.type != kStringType && ReadReal(low) == -HUGE_VAL)
      return ReadReal(high).value_or(NAN);
  }
  return NAN;
}

/// The packages count widths in bytes, and can cut a text in the middle of its last character.
/// Unless the text is `surely_utf8`, the end of "café" in Latin-1 must not pass for such a cut.
void DropCutCharacter(std::string& text, bool surely_utf8) {
  if (text.empty() || static_cast<unsigned char>(text.back()) < 0x80) return;
  const std::string_view whole = Utf8Prefix(text, text.size() - 1);
  const auto lead = static_cast<unsigned char>(text[whole.size()]);
  const size_t bytes = text.size() - whole.size();
  if (lead < 0xC2 || lead > 0xF4 || std::cmp_greater_equal(bytes, std::countl_one(lead))) return;
  const bool ascii = std::ranges::all_of(whole, [](unsigned char c) { return c < 0x80; });
  const bool small_letter = bytes == 1 && lead >= 0xDF;
  if (surely_utf8 || !ascii || !small_letter) text.resize(whole.size());
}

void MendLabels(TableInfo& table, bool surely_utf8) {
  for (ColumnInfo& column : table.columns) {
    DropCutCharacter(column.label, surely_utf8);
    for (ValueLabel& entry : column.value_labels) {
      DropCutCharacter(entry.code, surely_utf8);
      DropCutCharacter(entry.label, surely_utf8);
    }
  }
}

void CheckLabels(const TableInfo& table) {
  const auto is_text = [](const ValueLabel& e) { return IsUtf8(e.code) && IsUtf8(e.label); };
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const ColumnInfo& column = table.columns[c];
    if (IsUtf8(column.label) && std::ranges::all_of(column.value_labels, is_text)) continue;
    FailInput(table.Where(c), "a label is not UTF-8.\nName its encoding with {}.",
              Option("encoding"));
  }
}

/// ReadStat looks for a strL as format 118 places it, finds none, and gives an empty text.
void RefuseLongTexts(const StatDescription& file, const std::vector<const Column*>& wanted) {
  for (size_t c = 0; file.version > 118 && c < wanted.size(); ++c) {
    if (file.widths[c] > 0 || (wanted[c] != nullptr && wanted[c]->role == Role::kDrop)) continue;
    FailInput(file.table.Where(c),
              "long strings (strL) cannot be read from Stata's format {}.\nSave the file in "
              "format 118, as Stata does up to 32,767 variables, or `recast` them to str2045.",
              file.version);
  }
}

class StatReader final : public TableReader {
 public:
  StatReader(StatParser parser, const Schema* schema, bool carry_missing_codes,
             const NoteTaker& note)
      : parser_(std::move(parser)) {
    if (parser_.format == Format::kSas) RefuseDeletedRows(parser_.path);
    StatDescription file = parser_.Describe();
    if (DialectOf(parser_.format) == Dialect::kSpss) CheckLongTexts(file);
    CheckColumns(file.table);
    if (DialectOf(parser_.format) == Dialect::kSas) AddCatalogueLabels(parser_, file.table, note);
    MendLabels(file.table, surely_utf8_);
    CheckLabels(file.table);
    const std::vector<const Column*> wanted = MatchVariables(schema, file.table);
    if (parser_.format == Format::kStata) RefuseLongTexts(file, wanted);
    if (parser_.format == Format::kSasTransport) CheckTransportFile(file);
    total_ = file.rows;
    info_ = std::move(file.table);
    info_.notation = {.takes_options = false, .typed = true};
    may_lose_last_ =
        parser_.format == Format::kSasTransport && AllowsBlankPerson(IfColumns(schema));
    for (size_t c = 0; c < wanted.size(); ++c) {
      decoders_.emplace_back(info_.columns[c], schema, wanted[c], carry_missing_codes);
      missing_up_to_.push_back(EndOfLowestRange(info_.columns[c]));
      protected_.push_back(wanted[c] != nullptr && wanted[c]->is_protected());
      may_lose_last_ &= info_.columns[c].type == kStringType;
    }
    std::vector<size_t> all(decoders_.size());
    std::iota(all.begin(), all.end(), 0);
    NoteMissingCodes(info_, decoders_, all, carry_missing_codes, note);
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
  void Produce(BlockChannel& channel) {
    CellBlock block;
    block.Start(decoders_.size());
    uint64_t row = 1;
    size_t column = 0;
    std::string cell;
    // The last row with a cell that is not protected.
    uint64_t marked = 0;
    parser_.ReadValues([&](readstat_variable_t* variable, readstat_value_t value) {
      if (std::cmp_not_equal(readstat_variable_get_index(variable), column)) Damaged(row);
      cell.clear();
      SpellCode(value, cell);
      DropCutCharacter(cell, surely_utf8_);
      if (!cell.empty()) {
        if (!protected_[column]) marked = row;
        const double number = readstat_double_value(value);
        const bool missing =
            readstat_value_is_missing(value, variable) != 0 || number <= missing_up_to_[column];
        decoders_[column].Decode(cell, number, missing);
      }
      CheckCellSize(info_, row, column, cell.size());
      if (!IsUtf8(cell)) {
        FailInput(info_.Where(row, column), "the text is not UTF-8.\nName its encoding with {}.",
                  Option("encoding"));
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
    if (may_lose_last_ && marked + 1 < row) {
      FailInput(In(info_.source),
                "a transport file of text alone does not show a last person whose cells are all "
                "missing.\nGive every row a number, and drop that column.");
    }
    if (block.rows > 0) channel.Put(block);
  }

  [[noreturn]] void Damaged(uint64_t row) const {
    FailInput(AtRow(info_.source, row), "the file is damaged or ends early.");
  }

  StatParser parser_;
  /// Whether the format or the user names the encoding, so that ReadStat's text must be UTF-8.
  bool surely_utf8_ = parser_.format != Format::kSasTransport || parser_.encoding.has_value();
  uint64_t total_ = 0;
  TableInfo info_;
  std::vector<StatDecoder> decoders_;
  std::vector<double> missing_up_to_;
  std::vector<bool> protected_;
  /// Whether a person can be all spaces, as the padding at the end of a transport file is.
  bool may_lose_last_ = false;
  std::atomic<uint64_t> fetched_ = 0;
  /// Last, so that its thread has stopped before the rest goes.
  std::optional<BlockChannel> channel_;
};

}  // namespace

std::unique_ptr<TableReader> OpenStatFile(const std::filesystem::path& path, Format format,
                                          const StatOptions& options, const Schema* schema,
                                          const NoteTaker& note) {
  return std::make_unique<StatReader>(StatParser{path.string(), format, options.encoding}, schema,
                                      options.carry_missing_codes, note);
}

}  // namespace twofold
