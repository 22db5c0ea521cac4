#include "verbs/as_original.h"

#include <algorithm>

#include "formats/formula.h"
#include "input/column_match.h"
#include "schema/since.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

class ReleaseReader final : public TableReader {
 public:
  ReleaseReader(const TableSource& released, const Schema& schema, const Notation& kept,
                const WriteOptions& writing)
      : schema_(schema),
        expected_(ExpectedOfRelease(schema, writing.delimiter)),
        escaped_(!writing.raw_text),
        reader_(released.open(&expected_)) {
    info_ = reader_->info();
    info_.notation = kept;
    info_.secret_order = false;
    positions_ = FindColumns(schema_, info_);
    columns_.resize(info_.columns.size());
    for (size_t c = 0; c < positions_.size(); ++c) {
      if (!positions_[c]) continue;
      const Column& column = schema_.columns[c];
      columns_[*positions_[c]] = &column;
      if (!column.is_protected() || column.bands.empty()) continue;
      Banded& banded = banded_.emplace_back(c, Encoder(expected_.columns[c], schema_.missing),
                                            ReservedUnits(column, schema_.missing));
      if (column.since && positions_[*column.since])
        banded.starts.emplace(WithoutSince(schema_, *column.since), schema_.missing, kept);
    }
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }
  bool Fetch(CellBlock& block) override { return reader_->Fetch(block); }
  [[nodiscard]] double progress() const override { return reader_->progress(); }

  void Split(CellBlock& block) const override {
    reader_->Split(block);
    for (size_t row = 0; row < block.rows; ++row) {
      for (size_t at = 0; at < block.columns; ++at) Respell(block, row, at);
      for (const Banded& banded : banded_) Unband(banded, block, row);
    }
  }

 private:
  struct Banded {
    size_t column;
    Encoder bands;
    std::vector<int64_t> reserved;
    /// For a column with `since`.
    std::optional<Encoder> starts;
  };

  static void Set(CellBlock& block, size_t row, size_t at, const std::string& text) {
    block.cells[row * block.columns + at] = {static_cast<uint32_t>(block.bytes.size()),
                                             static_cast<uint32_t>(text.size())};
    block.bytes.Append(text);
  }

  [[nodiscard]] std::string WithKeptMark(std::string number) const {
    std::ranges::replace(number, '.', info_.notation.decimal);
    return number;
  }

  void Respell(CellBlock& block, size_t row, size_t at) const {
    const std::string_view cell = block.at(row, at);
    const Column* column = columns_[at];
    const auto among = [&](const auto& texts) { return std::ranges::count(texts, cell) > 0; };
    if (escaped_ && Unescaped(cell) != cell) {
      if (column == nullptr || !among(column->values))
        Set(block, row, at, std::string(Unescaped(cell)));
    } else if (info_.notation.decimal != '.' && column != nullptr && column->is_protected() &&
               column->digits > 0 && column->bands.empty() && !among(column->special) &&
               !among(schema_.missing)) {
      Set(block, row, at, WithKeptMark(std::string(cell)));
    }
  }

  /// Puts a number of the same bin in the place of a band.
  void Unband(const Banded& banded, CellBlock& block, size_t row) const {
    const Column& column = schema_.columns[banded.column];
    const size_t at = *positions_[banded.column];
    const Code bin = banded.bands.CodeOf(block.at(row, at));
    if (bin >= column.bin_count()) return;
    int64_t units = column.bins[bin];
    while (std::ranges::binary_search(banded.reserved, units)) ++units;
    if (banded.starts) {
      const auto start = banded.starts->Units(block.at(row, *positions_[*column.since]));
      units = AddDifference(start.value_or(0), units, column);
    }
    Set(block, row, at,
        WithKeptMark(FormatUnits(units, {.type = column.type, .digits = column.digits})));
  }

  Schema schema_;
  Schema expected_;
  bool escaped_;
  std::unique_ptr<TableReader> reader_;
  TableInfo info_;
  std::vector<std::optional<size_t>> positions_;
  /// By position in the table; null for one that the schema does not name.
  std::vector<const Column*> columns_;
  std::vector<Banded> banded_;
};

}  // namespace

Schema ExpectedOfRelease(const Schema& schema, std::optional<char> delimiter) {
  Schema expected = schema;
  expected.header = true;
  expected.rest.reset();
  expected.reading = {
      .delimiter = delimiter, .decimal = '.', .date_order = DateOrder::kYearMonthDay};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (!schema.columns[c].bands.empty()) expected.columns[c] = AsPublished(schema, c);
  }
  return expected;
}

TableSource AsOriginal(TableSource released, const Recipe& recipe) {
  return {[released = std::move(released), kept = recipe.notation,
           writing = recipe.writing](const Schema* schema) {
    return std::make_unique<ReleaseReader>(released, schema != nullptr ? *schema : Schema(), kept,
                                           writing);
  }};
}

}  // namespace twofold
