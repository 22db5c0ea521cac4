#include "output/tables/csv_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "base/fail.h"
#include "base/names.h"
#include "base/short_copy.h"
#include "formats/csv/classify.h"
#include "formats/csv/dialect.h"
#include "formats/formula.h"

namespace twofold {
namespace {

/// What quotes, an apostrophe and a delimiter add to a cell.
constexpr size_t kCellOverhead = 4;

/// First bytes that may call for quotes or an apostrophe.
constexpr auto kRiskyStart = [] {
  std::array<bool, 256> risky{};
  for (const unsigned char c : std::string_view("=+-@\t ")) risky[c] = true;
  return risky;
}();

class Writer : public TableWriter {
 public:
  Writer(const OutputLayout& layout, const CsvStyle& style, StagedFile& file, Monitor& monitor)
      : style_(style), file_(file), monitor_(monitor), alone_(layout.columns.size() == 1) {
    Buffer header;
    if (style.excel) header.Append("\xEF\xBB\xBF");
    for (const OutputColumn& output : layout.columns) {
      formulas_ += AppendCell(output.column.name, header, /*guarded=*/true) ? 1 : 0;
      columns_.push_back({.index = output.index, .coded = output.as_codes()});
      if (!output.as_codes()) continue;
      for (const std::string& value : output.column.values) AddLabel(value, columns_.back());
      AddLabel(layout.missing, columns_.back());
    }
    if (!columns_.empty()) header.Resize(header.size() - 1);
    header.Append(style.excel ? "\r\n" : "\n");
    Compress(style.compression, header);
    file.Write(header.view());
  }

  void Render(OutputBlock& block) const override {
    std::vector<Cursor> cursors;
    cursors.reserve(columns_.size());
    size_t most = block.rows() * 3;
    for (const WrittenColumn& column : columns_) cursors.push_back(Begin(column, block, most));
    block.rendered.Resize(most);
    char* out = block.rendered.data();
    const char delimiter = style_.delimiter;
    const size_t rows = cursors.empty() ? 0 : block.rows();
    for (size_t row = 0; row < rows; ++row) {
      char* const start = out;
      for (const Cursor& cursor : cursors) {
        if (cursor.codes != nullptr) {
          const Label label = cursor.labels[cursor.codes[row]];
          out = CopyShort({cursor.bytes + label.offset, label.size}, out);
          continue;
        }
        const char* cell = cursor.bytes + cursor.ends[row];
        const size_t size = cursor.ends[row + 1] - cursor.ends[row];
        if (size > 0 && (cursor.special || kRiskyStart[static_cast<unsigned char>(cell[0])] ||
                         cell[size - 1] == ' ')) [[unlikely]] {
          const bool formula = IsFormula({cell, size});
          if (formula) ++formulas_;
          out = WriteCell({cell, size}, formula, alone_, out);
        } else {
          out = CopyShort({cell, size}, out);
          *out++ = delimiter;
        }
      }
      out = EndRow(start, out);
    }
    block.rendered.Resize(out - block.rendered.data());
    Compress(style_.compression, block.rendered);
  }

  void Append(const OutputBlock& block) override { file_.Write(block.rendered.view()); }

  void Finish() override {
    if (formulas_ == 0) return;
    Note(
        monitor_,
        "{} that a spreadsheet would run as a formula got a leading apostrophe; {} turns this off.",
        Counted(formulas_, "cell"), Option("raw-text"));
  }

 private:
  /// A value as it is written, with the delimiter that follows it.
  struct Label {
    uint32_t offset;
    uint32_t size;
  };

  struct WrittenColumn {
    size_t index;
    bool coded;
    std::vector<Label> labels;
    size_t longest = 0;
    /// The codes whose labels are escaped, ascending.
    std::vector<Code> formulas;
  };

  /// One column of one block: codes and labels, or text.
  struct Cursor {
    const char* bytes = nullptr;
    const Code* codes = nullptr;
    const Label* labels = nullptr;
    const uint32_t* ends = nullptr;
    /// Whether some cell may hold a byte that needs quotes.
    bool special = false;
  };

  /// Adds to `most` the bytes that the column can take.
  Cursor Begin(const WrittenColumn& column, const OutputBlock& block, size_t& most) const {
    if (column.coded) {
      const Code* codes = block.codes.columns[column.index].data();
      if (!column.formulas.empty()) {
        formulas_ += std::count_if(codes, codes + block.rows(), [&](Code code) {
          return std::ranges::binary_search(column.formulas, code);
        });
      }
      if (column.longest <= kPadding) {
        most += block.rows() * column.longest;
      } else {
        for (size_t row = 0; row < block.rows(); ++row) most += column.labels[codes[row]].size;
      }
      return {.bytes = labels_.data(), .codes = codes, .labels = column.labels.data()};
    }
    const TextColumn& text = block.text[column.index];
    const Buffer& bytes = text.bytes();
    const bool special = alone_ || HasSpecialBytes(bytes.data(), bytes.size(), style_.delimiter);
    most += bytes.size() * (special ? 2 : 1) + block.rows() * kCellOverhead;
    return {.bytes = bytes.data(), .ends = text.ends().data(), .special = special};
  }

  /// Turns the last delimiter into a line end. A row of empty cells begins with a pair of quotes,
  /// which tells it from a blank line.
  char* EndRow(char* start, char* end) const {
    if (static_cast<size_t>(end - start) == columns_.size()) [[unlikely]] {
      std::memmove(start + 2, start, columns_.size());
      start[0] = start[1] = '"';
      end += 2;
    }
    if (style_.excel) end++ [-1] = '\r';
    end[-1] = '\n';
    return end;
  }

  [[nodiscard]] bool IsFormula(std::string_view cell) const {
    return style_.escape_formulas && LooksLikeFormula(cell);
  }

  /// Writes any cell and a delimiter. Outer spaces are quoted, so as not to be taken for padding.
  /// A `guarded` cell is quoted for any common separator, lest a reader take it for the one in use.
  char* WriteCell(std::string_view cell, bool formula, bool guarded, char* out) const {
    const bool quote =
        (guarded && cell.find_first_of(kCommonDelimiters) != std::string_view::npos) ||
        cell.starts_with(' ') || cell.starts_with('\t') || cell.ends_with(' ') ||
        std::ranges::any_of(cell, [this](char c) {
          return c == style_.delimiter || c == '"' || c == '\n' || c == '\r';
        });
    if (quote) *out++ = '"';
    if (formula) *out++ = '\'';
    for (const char c : cell) {
      *out++ = c;
      if (c == '"') *out++ = c;
    }
    if (quote) *out++ = '"';
    *out++ = style_.delimiter;
    return out;
  }

  /// Returns whether the cell was escaped.
  bool AppendCell(std::string_view cell, Buffer& bytes, bool guarded) const {
    const bool formula = IsFormula(cell);
    const char* end =
        WriteCell(cell, formula, guarded, bytes.Extend(2 * cell.size() + kCellOverhead));
    bytes.Resize(end - bytes.data());
    return formula;
  }

  void AddLabel(std::string_view value, WrittenColumn& column) {
    const size_t offset = labels_.size();
    if (AppendCell(value, labels_, alone_)) column.formulas.push_back(column.labels.size());
    const size_t size = labels_.size() - offset;
    column.labels.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(size)});
    column.longest = std::max(column.longest, size);
  }

  CsvStyle style_;
  StagedFile& file_;
  Monitor& monitor_;
  /// Whether there is one column, so that no delimiter shows which one is in use.
  bool alone_;
  std::vector<WrittenColumn> columns_;
  Buffer labels_;
  mutable std::atomic<uint64_t> formulas_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> CsvWriter(const OutputLayout& layout, const CsvStyle& style,
                                       StagedFile& file, Monitor& monitor) {
  return std::make_unique<Writer>(layout, style, file, monitor);
}

}  // namespace twofold
