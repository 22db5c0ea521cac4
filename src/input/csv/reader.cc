#include "input/csv/reader.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/compression.h"
#include "formats/formula.h"
#include "input/csv/plain_tokenizer.h"
#include "input/csv/row_cutter.h"
#include "input/csv/scanner.h"
#include "input/csv/sniffer.h"
#include "input/signatures.h"
#include "input/text/encoding.h"
#include "input/text/footer.h"

namespace twofold {
namespace {

/// The columns with a declared value that a writer escapes as a formula.
std::vector<size_t> EscapedColumns(const TableInfo& table, const Schema* schema) {
  std::vector<size_t> escaped;
  if (schema == nullptr) return escaped;
  for (const Column& column : schema->columns) {
    const auto is_escaped = [](std::string_view value) { return Unescaped(value) != value; };
    if (!column.is_protected() || std::ranges::none_of(column.values, LooksLikeFormula) ||
        std::ranges::any_of(column.values, is_escaped)) {
      continue;
    }
    const std::string name = Folded(column.name);
    for (size_t c = 0; c < table.columns.size(); ++c) {
      if (Folded(table.columns[c].name) == name) escaped.push_back(c);
    }
  }
  return escaped;
}

/// Removes the Ctrl-Z with which DOS programs end a file, given the file's last rows.
void RemoveEndMark(Buffer& bytes) {
  if (bytes.view() == "\x1A" || bytes.view().ends_with("\n\x1A")) bytes.Resize(bytes.size() - 1);
}

class Reader : public TableReader {
 public:
  Reader(std::unique_ptr<Decoder> decoder, const std::string& name, const ReadOptions& options,
         const Schema* schema, NoteTaker note, bool may_be_empty)
      : decoder_(*decoder),
        text_(std::move(decoder)),
        layout_(Sniff(text_, options, schema, name)),
        cutter_(text_, layout_.shape.dialect, layout_.first_line, name),
        escaped_(EscapedColumns(layout_.table, schema)),
        note_(std::move(note)),
        needs_line_end_(info().columns.size() == 1 && AllowsBlankPerson(schema)) {
    NoteFindings(layout_.findings);
    for (const auto& [place, text] : layout_.notes) note_(place, text);
    // The first rows are split here too, so that a table without any is refused at once.
    while (first_.rows == 0) {
      if (!Cut(first_)) {
        if (may_be_empty) break;
        FailInput("{} has a header and no rows.\nIf its only row is a person, pass {}.", name,
                  Option("no-header"));
      }
      Split(first_);
    }
  }

  ~Reader() override {
    // Blocks are read on any thread, so what they showed is told only now.
    try {
      NoteFindings({});
      if (std::uncaught_exceptions() > 0) return;
      if (footer_line_ > 0) {
        note_(AtLine(info().source, footer_line_),
              "passed over totals or notes from here to the end.");
      }
      if (blank_rows_ == 0) return;
      note_(In(info().source),
            Say("passed over {} without any value.", Counted(blank_rows_, "row")));
    } catch (...) {  // NOLINT(bugprone-empty-catch): a destructor cannot fail for want of a note.
    }
  }

  [[nodiscard]] const TableInfo& info() const override { return layout_.table; }
  [[nodiscard]] double progress() const override { return text_.progress(); }

  bool Fetch(CellBlock& block) override {
    if (first_.rows == 0) return Cut(block);
    block = std::exchange(first_, {});
    return true;
  }

  void Split(CellBlock& block) const override {
    if (block.rows > 0) return;
    blank_rows_ += SplitRows(layout_.shape, info(), block.positions[0], block);
    for (const size_t c : escaped_) {
      for (size_t row = 0; row < block.rows; ++row) {
        CellBlock::Span& cell = block.cells[row * block.columns + c];
        if (Unescaped(block.at(row, c)).size() < cell.size) cell = {cell.offset + 1, cell.size - 1};
      }
    }
  }

 private:
  /// Leaves the block without rows, and with its first line as its first position.
  bool Cut(CellBlock& block) {
    block.rows = 0;
    if (block.positions.empty()) block.positions.resize(1);
    block.positions[0] = cutter_.line();
    if (!cutter_.Next(block.bytes)) return false;
    if (near_end_) return true;
    // Where a block ends follows from the lengths of protected cells, so it must not decide which
    // rows are a footer. The end of the file is therefore looked at in one piece, and cut again.
    const std::string_view rest = text_.Peek(FooterBytes() + 1);
    if (decoder_.guessed()) layout_.table.detected.encoding = decoder_.detected();
    if (rest.size() > FooterBytes()) return true;
    near_end_ = true;
    block.bytes.Append(rest);
    text_.Skip(rest.size());
    if (!layout_.people.IsPerson({.cells = {"\x1A"}})) RemoveEndMark(block.bytes);
    if (const std::string_view end = block.bytes.view();
        needs_line_end_ && !end.empty() && !end.ends_with('\n') && !end.ends_with('\r')) {
      FailInput(In(info().source),
                "the last line has no line end, so a last person with a missing value would go "
                "unseen.\nEnd every line of a table with one column.");
    }
    RemoveFooter(block.bytes, block.positions[0]);
    cutter_.PutBack(block.bytes.view(), block.positions[0]);
    return cutter_.Next(block.bytes);
  }

  /// How far from the end of the file a footer may start.
  [[nodiscard]] size_t FooterBytes() const {
    return (size_t{16} << 10) + 64 * info().columns.size();
  }

  /// `bytes` holds the last rows of the file, from `line` on.
  void RemoveFooter(Buffer& bytes, uint64_t line) {
    const CsvDialect& dialect = layout_.shape.dialect;
    std::vector<size_t> starts{0};
    bytes.data()[bytes.size()] = '\0';
    Scanner(dialect).Scan(bytes.data(), bytes.size(), [&](const Scanner::Word& word) {
      for (uint64_t ends = word.row_ends; ends != 0; ends &= ends - 1) {
        starts.push_back(word.offset + std::countr_zero(ends) + 1);
      }
      return true;
    });
    starts.erase(starts.begin(), starts.end() - std::min(starts.size(), kFooterRows));
    std::erase_if(starts, [&](size_t start) { return bytes.size() - start > FooterBytes(); });
    if (starts.empty()) return;
    const std::string_view text = bytes.view().substr(starts[0]);
    const TextSample tail = Tokenize(text, /*whole=*/true, dialect, 0, kFooterRows);
    if (tail.rows.empty() || tail.ends.back() != text.size() ||
        std::ranges::count(tail.misquoted, true) > 0)
      return;
    const size_t footer =
        std::max(FindFooter(tail.rows, info().columns.size(), layout_.totals_stand_out),
                 layout_.people.ThroughLastPerson(tail.rows));
    if (footer == tail.rows.size()) return;
    bytes.Resize(starts[footer]);
    footer_line_ = line + CountLineEnds(bytes.view());
  }

  void NoteFindings(std::vector<Phrase> findings) {
    if (!decoder_.detected().empty() && !std::exchange(encoding_told_, true)) {
      findings.insert(findings.begin(),
                      decoder_.detected() + Say(" text ({})", Option("encoding")));
    }
    if (findings.empty()) return;
    note_(In(info().source), Say("detected {}.", WithCommas(findings)));
  }

  const Decoder& decoder_;
  Lookahead text_;
  CsvLayout layout_;
  RowCutter cutter_;
  std::vector<size_t> escaped_;
  NoteTaker note_;
  /// Without its line end, a last person whose only cell is empty would leave no trace.
  bool needs_line_end_;
  CellBlock first_;
  bool encoding_told_ = false;
  bool near_end_ = false;
  uint64_t footer_line_ = 0;
  mutable std::atomic<uint64_t> blank_rows_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> CsvReader(std::unique_ptr<ByteSource> bytes, const std::string& name,
                                       const ReadOptions& options, const Schema* schema,
                                       NoteTaker note, bool may_be_empty) {
  auto plain = std::make_unique<Lookahead>(Decompressed(std::move(bytes), name));
  RefuseOtherFormats(plain->Peek(kSignatureBytes), name);
  auto decoder = std::make_unique<Decoder>(std::move(plain), options.encoding, schema, name);
  return std::make_unique<Reader>(std::move(decoder), name, options, IfColumns(schema),
                                  std::move(note), may_be_empty);
}

}  // namespace twofold
