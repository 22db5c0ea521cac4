#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "input/text/footer.h"
#include "input/text/notation.h"
#include "input/text/row_check.h"
#include "input/text/row_evidence.h"
#include "input/typed/checks.h"
#include "input/typed/xlsx.h"
#include "input/typed/xlsx_sheet.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

bool HasCells(const std::filesystem::path& path, const Workbook& book,
              const Workbook::Sheet& sheet) {
  try {
    return SheetRows(path, book, sheet).Fill(1);
  } catch (const Error& error) {
    // What is wrong with a sheet matters only once it is chosen.
    if (error.kind() != ErrorKind::kInput) throw;
    return true;
  }
}

const Workbook::Sheet& ChooseSheet(const std::filesystem::path& path, const Workbook& book,
                                   const std::optional<std::string>& wanted) {
  std::vector<std::string> names;
  std::vector<const Workbook::Sheet*> filled;
  for (const Workbook::Sheet& sheet : book.sheets) {
    names.push_back(sheet.name);
    if (!wanted && !sheet.hidden && HasCells(path, book, sheet)) filled.push_back(&sheet);
  }
  if (wanted) {
    if (const auto index = FindName(*wanted, names)) return book.sheets[*index];
    FailInput(In(path.string()), "there is no sheet {}. It holds: {}.", Quoted(*wanted),
              fmt::join(names, ", "));
  }
  if (filled.empty()) FailInput(In(path.string()), "no visible sheet has any cells.");
  if (filled.size() == 1) return *filled[0];
  FailInput(In(path.string()), "the workbook holds several sheets: {}.\nChoose one with {}.",
            fmt::join(names, ", "), Option("sheet"));
}

class XlsxReader final : public TableReader {
 public:
  XlsxReader(const std::filesystem::path& path, ReadOptions options, const Schema* schema,
             NoteTaker note)
      : book_(Workbook::Load(path)),
        sheet_(path, book_, ChooseSheet(path, book_, options.sheet), AllowsBlankPerson(schema)),
        note_(std::move(note)) {
    info_.source = sheet_.source();
    for (size_t left = options.skip_rows.value_or(0); left > 0 && sheet_.Fill(1); --left) {
      sheet_.Take();
    }
    const size_t count = sheet_.Fill(kSampleRows) ? kSampleRows : sheet_.waiting().size();
    std::vector<SampleRow> sample(sheet_.waiting().begin(), sheet_.waiting().begin() + count);
    // In a text file, every row would have all of its separators.
    size_t width = schema != nullptr ? schema->columns.size() : 0;
    for (const SampleRow& row : sample) width = std::max(width, row.cells.size());
    for (SampleRow& row : sample) row.cells.resize(width);
    const Header header = FindHeader(sample, options, schema, info_.source, "row");
    for (const auto& [place, text] : header.notes) note_(place, text);
    for (const std::string& name : header.names) info_.columns.push_back({.name = name});
    info_.doubtful_names = header.doubtful;
    places_ = header.places;
    if (options.decimal == ',') FindCommaColumns(header, schema);
    for (size_t r = 0; r < header.body; ++r) sheet_.Take();
    if (!sheet_.Fill(1)) FailInput("{} has a header and no rows.", info_.source);

    const auto body = std::span<const SampleRow>(sample).subspan(header.body);
    std::vector<Phrase> findings;
    options.decimal = '.';
    DetectNotation(body, header, options, schema, '.', info_, findings);
    info_.notation.takes_encoding = false;
    if (!findings.empty()) {
      note_(In(info_.source), Say("detected {}.", WithCommas(findings)));
    }
    totals_stand_out_ = TotalsStandOut(body, schema);
    blank_is_person_ = BlankIsPerson(schema, places_.size());
    if (IsDeclared(schema)) people_ = RowCheck(schema, header);
  }

  // Blocks are read on any thread, so what they showed is told only now.
  ~XlsxReader() override {
    try {
      if (std::uncaught_exceptions() > 0) return;
      if (blank_people_ > 0) {
        note_(In(info_.source), Say("read {} without any value, since a person may lack them all.",
                                    Counted(blank_people_, "row")));
      }
      if (footer_rows_ == 0) return;
      note_(In(info_.source),
            Say("passed over {} of notes or totals at the end.", Counted(footer_rows_, "row")));
    } catch (...) {  // NOLINT(bugprone-empty-catch): a destructor cannot fail for want of a note.
    }
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }
  [[nodiscard]] double progress() const override { return progress_; }

  bool Fetch(CellBlock& block) override {
    block.Start(places_.size());
    while (!IsFull(block)) {
      if (!ended_ && !sheet_.Fill(kFooterRows + 1)) FindEnd();
      if (sheet_.waiting().size() == footer_rows_) break;
      SheetRow row = sheet_.Take();
      UsePoints(row);
      if (Extent(row) == 0 && !blank_is_person_) continue;
      if (Extent(row) == 0) ++blank_people_;
      Add(row, block);
    }
    progress_ = sheet_.progress();
    return block.rows > 0;
  }

 private:
  /// Stored numbers are spelled with a point, so text is brought to that. A kept column stays as it
  /// is, unless the schema has it read.
  void FindCommaColumns(const Header& header, const Schema* schema) {
    const auto columns =
        schema != nullptr ? ColumnsOf(header, *schema) : std::vector<const Column*>(places_.size());
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c] != nullptr && !columns[c]->coded() && !columns[c]->binned()) continue;
      std::set<std::string>& declared = comma_columns_[places_[c]];
      if (columns[c] == nullptr) continue;
      for (const std::string& text : DeclaredSpellings(*columns[c]))
        declared.insert(Normalized(text));
      declared.insert(schema->missing.begin(), schema->missing.end());
    }
  }

  void UsePoints(SheetRow& row) const {
    for (const auto& [place, declared] : comma_columns_) {
      const std::string_view cell = CellAt(row, place);
      if (cell.empty() || !row.is_text[place] || !ParseNumber(cell, ',') ||
          declared.contains(Normalized(cell))) {
        continue;
      }
      std::erase(row.cells[place], '.');
      std::ranges::replace(row.cells[place], ',', '.');
    }
  }

  void FindEnd() {
    ended_ = true;
    std::vector<SampleRow> last(sheet_.waiting().begin(), sheet_.waiting().end());
    for (SampleRow& row : last) row.cells.resize(std::max(places_.back() + 1, row.cells.size()));
    const size_t people = people_.ThroughLastPerson(last);
    const size_t width = places_.back() + 1 - places_.front();
    for (SampleRow& row : last) {
      // Notes and totals begin in the table's first column, or in the margin to its left.
      for (size_t margin = places_.front(); margin > 0 && Extent(row) > 1; --margin) {
        if (row.cells[0].empty()) row.cells.erase(row.cells.begin());
      }
      row.cells.resize(std::max(width, row.cells.size()));
    }
    footer_rows_ = last.size() - std::max(people, FindFooter(last, width, totals_stand_out_));
  }

  void Add(const SampleRow& row, CellBlock& block) const {
    size_t next = 0;
    for (size_t place = 0; place < std::max(row.cells.size(), places_.back() + 1); ++place) {
      if (next < places_.size() && places_[next] == place) {
        block.AddCell(place < row.cells.size() ? std::string_view(row.cells[place]) : "");
        ++next;
      } else if (!CellAt(row, place).empty()) {
        FailInput("{}, cell {}{}: the value is in a column that has no name.", info_.source,
                  ColumnLetters(place), row.position);
      }
    }
    block.EndRow(row.position);
  }

  Workbook book_;
  SheetRows sheet_;
  NoteTaker note_;
  TableInfo info_;
  std::vector<size_t> places_;
  /// The places whose text has decimal commas, with the spellings that the schema declares there.
  std::map<size_t, std::set<std::string>> comma_columns_;
  /// The rows that are never a footer.
  RowCheck people_;
  size_t blank_people_ = 0;
  bool totals_stand_out_ = false;
  bool blank_is_person_ = false;
  bool ended_ = false;
  size_t footer_rows_ = 0;
  std::atomic<double> progress_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> OpenWorksheet(const std::filesystem::path& path,
                                           const ReadOptions& options, const Schema* schema,
                                           NoteTaker note) {
  return std::make_unique<XlsxReader>(path, options, schema, std::move(note));
}

}  // namespace twofold
