#include "input/csv/splitter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "base/vectorized.h"
#include "formats/limits.h"
#include "input/csv/plain_tokenizer.h"
#include "input/csv/scanner.h"
#include "input/csv/swallowed_rows.h"
#include "input/text/encoding.h"

namespace twofold {
namespace {

using Span = CellBlock::Span;

/// What is known of a text so far.
struct Stretches {
  size_t cells = 0;
  size_t rows = 0;
  /// Where the unfinished cell starts.
  uint32_t start = 0;
  uint64_t quotes = 0;
  uint64_t unusual = 0;
  uint64_t inner_lines = 0;
};

/// Lists the stretches between separators, and how many of them there are up to each row's end.
/// It writes a few entries too many rather than branch on how many a word has.
TWOFOLD_VECTORIZED Stretches FindStretches(Scanner& scanner, std::string_view text, Stretches found,
                                           Span* cells, uint64_t* row_ends) {
  scanner.Scan(text.data(), text.size(), [&](const Scanner::Word& word) {
    found.quotes |= word.quotes;
    found.unusual |= word.unusual;
    found.inner_lines |= word.line_ends ^ word.row_ends;
    const uint64_t separators = word.delimiters | word.row_ends;
    uint64_t rest = word.row_ends;
    uint64_t* row_end = row_ends + found.rows;
    do {
      *row_end++ = found.cells + std::popcount(separators & (rest ^ (rest - 1)));
      rest &= rest - 1;
    } while (rest != 0);
    found.rows += std::popcount(word.row_ends);
    if (separators == 0) return true;

    const auto offset = static_cast<uint32_t>(word.offset);
    uint32_t start = found.start;
    Span* cell = cells + found.cells;
    rest = separators;
    do {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i, rest &= rest - 1) {
        const uint32_t end = offset + std::countr_zero(rest);
        *cell++ = {start, end - start};
        start = end + 1;
      }
    } while (rest != 0);
    found.cells += std::popcount(separators);
    found.start = offset + std::bit_width(separators);
    return true;
  });
  return found;
}

class Splitter {
 public:
  Splitter(const RowShape& shape, const TableInfo& table, uint64_t first_line, CellBlock& block)
      : shape_(shape), table_(table), block_(block), text_(block.bytes.data()), line_(first_line) {}

  uint64_t Run() {
    FindCells();
    if (unusual_ != 0) RequireText(block_.bytes.view(), table_.source, line_);
    block_.rows = 0;
    block_.columns = shape_.places.size();
    size_t first = 0;
    // `positions` holds where each row's cells end, until the row's line replaces that.
    for (size_t r = 0; r < found_rows_; ++r, ++line_) {
      const size_t end = block_.positions[r];
      TakeRow({block_.cells.data() + first, end - first});
      first = end;
    }
    block_.positions.resize(block_.rows);
    if (unfinished_cells_ > kMaxColumns) FailTooWide(WhereRow());
    return blank_rows_;
  }

 private:
  /// Lists the stretches between separators, quotes included.
  void FindCells() {
    std::vector<Span>& cells = block_.cells;
    std::vector<uint64_t>& row_ends = block_.positions;
    const size_t size = block_.bytes.size();
    text_[size] = '\0';
    Scanner scanner(shape_.dialect);
    Stretches found;
    for (size_t done = 0; done < size && unfinished_cells_ <= kMaxColumns;) {
      constexpr size_t kPiece = 64 * kWordBytes;
      constexpr size_t kRoom = kPiece + kWordBytes;
      if (found.cells + kRoom > cells.size()) cells.resize(found.cells + found.cells / 4 + kRoom);
      if (found.rows + kRoom > row_ends.size()) row_ends.resize(found.rows + kRoom);
      done = std::min(done + kPiece, size);
      found = FindStretches(scanner, {text_, done}, found, cells.data(), row_ends.data());
      unfinished_cells_ = found.cells - (found.rows > 0 ? row_ends[found.rows - 1] : 0);
    }
    if (unfinished_cells_ <= kMaxColumns && (found.start < size || unfinished_cells_ > 0)) {
      cells[found.cells++] = {found.start, static_cast<uint32_t>(size - found.start)};
      row_ends[found.rows++] = found.cells;
    }
    found_rows_ = found.rows;
    unusual_ = found.unusual;
    has_inner_lines_ = found.inner_lines != 0;
    bare_ = found.quotes == 0 && !shape_.dialect.padded && size <= kMaxCellBytes;
  }

  void TakeRow(std::span<Span> cells) {
    Span& last = cells.back();
    if (last.size > 0 && text_[last.offset + last.size - 1] == '\r') --last.size;
    const size_t width = block_.columns;
    const uint64_t line = line_;
    // A writer marks a person with no values by quoting the first cell and no other.
    const bool marked =
        View(cells[0]) == "\"\"" && last.offset + last.size - cells[0].offset == cells.size() + 1;
    if (!bare_) Clean(cells);
    if (!marked && IsBlank(cells) && !(shape_.blank_is_person && Fits(cells.size()))) {
      if (cells.size() > 1) ++blank_rows_;
      return;
    }
    if (cells.size() != width || shape_.places.back() >= width) Project(cells, line);
    Span* const out = block_.cells.data() + block_.rows * width;
    if (out != cells.data()) std::memmove(out, cells.data(), width * sizeof(Span));
    block_.positions[block_.rows++] = line;
  }

  /// Removes padding and quotes, and advances the line past line ends inside cells.
  void Clean(std::span<Span> cells) {
    const CsvDialect dialect = shape_.dialect;
    for (size_t place = 0; place < cells.size(); ++place) {
      Span& cell = cells[place];
      if (dialect.padded) {
        for (; cell.size > 0 && dialect.IsPadding(text_[cell.offset]); --cell.size) ++cell.offset;
        while (cell.size > 0 && dialect.IsPadding(text_[cell.offset + cell.size - 1])) --cell.size;
      }
      const bool quoted = cell.size > 0 && text_[cell.offset] == '"';
      if (quoted && !Unquote(cell)) FailMisquoted(Where(line_, place));
      if (cell.size > kMaxCellBytes) FailLongCell(Where(line_, place));
      if (!quoted || !has_inner_lines_) continue;
      const size_t lines = CountLineEnds(View(cell));
      if (lines == 0) continue;
      RefuseSwallowedRows(View(cell), place, cells.size(), dialect, Where(line_, place));
      line_ += lines;
    }
  }

  /// Returns false unless the cell is one pair of quotes with only doubled ones between them.
  bool Unquote(Span& cell) {
    while (text_[cell.offset + cell.size - 1] == ' ') --cell.size;
    if (cell.size < 2 || text_[cell.offset + cell.size - 1] != '"') return false;
    char* const begin = text_ + cell.offset + 1;
    char* const end = begin + cell.size - 2;
    auto* out = static_cast<char*>(std::memchr(begin, '"', cell.size - 1));
    for (const char* in = out; in < end; ++in) {
      if (*in == '"') {
        if (in + 1 == end || in[1] != '"') return false;
        ++in;
      }
      *out++ = *in;
    }
    cell = {cell.offset + 1, static_cast<uint32_t>(out - begin)};
    return true;
  }

  /// Moves the columns' cells to the front of a row that has others, or fails.
  void Project(std::span<Span> cells, uint64_t line) {
    if (cells.size() > kMaxColumns) FailTooWide(WhereRow());
    if (!Fits(cells.size())) FailWidth(cells.size(), line);
    size_t column = 0;
    for (size_t place = 0; place < cells.size(); ++place) {
      if (column < block_.columns && shape_.places[column] == place) {
        cells[column++] = cells[place];
      } else if (!IsBlank(cells.subspan(place, 1))) {
        FailInput(Where(line, place),
                  "there is a value under no column name.\nName the column, or remove it.");
      }
    }
  }

  [[noreturn]] void FailWidth(size_t count, uint64_t line) const {
    FailInput(
        AtLine(table_.source, line), "the row has {}, and the table has {}.\n{}",
        Counted(count, "cell"), Counted(shape_.places.back() + 1, "column"),
        count > shape_.places.back()
            ? Say("Quote any cell that holds the separator, or name the separator with {}.",
                  Option("delimiter"))
            : "Complete the row, or remove it if it is a note. If it is the last, the file may "
              "be cut short.");
  }

  [[nodiscard]] bool Fits(size_t count) const {
    return count > shape_.places.back() && count <= shape_.most_cells;
  }

  [[nodiscard]] bool IsBlank(std::span<const Span> cells) const {
    for (const Span cell : cells) {
      // Spaces in quotes are meant.
      if (cell.size > 0 && cell.offset > 0 && text_[cell.offset - 1] == '"') return false;
      for (const char c : View(cell)) {
        if (c != ' ' && c != '\t') return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::string_view View(Span cell) const { return {text_ + cell.offset, cell.size}; }

  [[nodiscard]] Place WhereRow() const { return AtLine(table_.source, line_); }

  [[nodiscard]] Place Where(uint64_t line, size_t place) const {
    const auto column = std::ranges::lower_bound(shape_.places, place);
    return column != shape_.places.end() && *column == place
               ? table_.Where(line, column - shape_.places.begin())
               : Place{.file = table_.source, .line = line, .column_number = place + 1};
  }

  const RowShape& shape_;
  const TableInfo& table_;
  CellBlock& block_;
  char* text_;
  uint64_t line_;
  size_t found_rows_ = 0;
  size_t unfinished_cells_ = 0;
  uint64_t unusual_ = 0;
  uint64_t blank_rows_ = 0;
  bool has_inner_lines_ = false;
  /// Whether every stretch is a cell as it stands.
  bool bare_ = false;
};

}  // namespace

uint64_t SplitRows(const RowShape& shape, const TableInfo& table, uint64_t first_line,
                   CellBlock& block) {
  return Splitter(shape, table, first_line, block).Run();
}

void FailMisquoted(const Place& where) {
  FailInput(where,
            "a quote opens the cell, and is not closed where the cell ends.\nClose it, and write a "
            "quote inside a quoted cell as two quotes.");
}

void FailTooWide(const Place& where) {
  FailInput(where, "the row has more than {}, which is the limit.\nCheck the file's line ends.",
            Counted(kMaxColumns, "column"));
}

void FailLongCell(const Place& where) {
  FailInput(where, "a cell is longer than {} MB, which is the limit.\nLook for a stray quote.",
            kMaxCellBytes >> 20);
}

void FailLongRow(const Place& where, bool in_quotes) {
  FailInput(where, "the row is longer than {} MB, which is the limit.\n{}", kMaxRowBytes >> 20,
            in_quotes ? "A quote in it is never closed." : "Check the file's line ends.");
}

}  // namespace twofold
