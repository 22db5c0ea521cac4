#include "input/csv/sniffer.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/fail.h"
#include "base/text.h"
#include "formats/limits.h"
#include "input/csv/fixed_width.h"
#include "input/csv/plain_tokenizer.h"
#include "input/csv/swallowed_rows.h"
#include "input/text/encoding.h"
#include "input/text/footer.h"
#include "input/text/notation.h"
#include "input/text/row_evidence.h"

namespace twofold {
namespace {

/// Fewer rows do not show a rare separator.
constexpr size_t kFewestRows = 8;
constexpr size_t kDelimiterRows = 200;
constexpr size_t kSepLineBytes = size_t{1} << 16;
/// Separators that are too common inside values to be taken without asking.
constexpr std::string_view kRareDelimiters = "^~: ";

std::string Describe(char delimiter) {
  if (delimiter == ',') return "commas";
  if (delimiter == ';') return "semicolons";
  return delimiter == '\t' ? "tabs" : Quoted({&delimiter, 1});
}

/// Whether spaces around cells are layout: two thirds of the gaps have one, in the header or below
/// it. Under a declared schema, the spaces of kept cells alone count there.
bool IsPadded(const TextSample& sample, const Header& header, const Schema* schema) {
  std::set<size_t> kept;
  if (IsDeclared(schema)) {
    const std::vector<const Column*> columns = ColumnsOf(header, *schema);
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c] != nullptr && columns[c]->role == Role::kKeep) kept.insert(header.places[c]);
    }
    // Nothing public could show it, and nothing that is published would lose its spaces.
    if (kept.empty() && !header.named) return true;
  }
  const auto mostly_spaced = [&](size_t first_row, size_t end_row, bool all_count) {
    size_t gaps = 0;
    size_t spaced = 0;
    for (const TextSample::Gap& gap : sample.gaps) {
      if (gap.row < first_row || gap.row >= end_row) continue;
      if (!all_count && !kept.contains(gap.place)) continue;
      ++gaps;
      if (gap.space_after || (gap.space_before && (all_count || kept.contains(gap.place - 1)))) {
        ++spaced;
      }
    }
    return 3 * spaced > 2 * gaps;
  };
  return (header.named && mostly_spaced(header.top, header.top + 1, true)) ||
         mostly_spaced(header.body, sample.rows.size(), !IsDeclared(schema));
}

class Sniffer {
 public:
  Sniffer(Lookahead& text, const ReadOptions& options, const Schema* schema,
          const std::string& name)
      : text_(text), options_(options), schema_(schema), name_(name) {}

  CsvLayout Run() {
    const std::string opening(text_.Peek(kSepLineBytes));
    std::optional<char> delimiter = TakeSepLine();
    const bool has_sep_line = delimiter.has_value();
    SkipLines(options_.skip_rows.value_or(0) -
              std::min<size_t>(options_.skip_rows.value_or(0), line_ - 1));
    if (options_.delimiter) delimiter = options_.delimiter;
    CsvDialect& dialect = layout_.shape.dialect;
    dialect = {delimiter ? *delimiter : ChooseDelimiter(), /*padded=*/true};
    layout_.table = {.source = name_, .has_lines = true};
    if (!options_.delimiter && dialect.delimiter != ',') {
      layout_.table.detected.delimiter = dialect.delimiter;
      layout_.findings.push_back(Describe(dialect.delimiter) +
                                 Say(" between cells ({})", Option("delimiter")));
    }
    TextSample sample = Sample(dialect, kSampleRows);
    Check(sample);
    Header header = FindHeader(sample.rows, options_, schema_, name_, "line");
    if (!IsPadded(sample, header, schema_)) {
      dialect.padded = false;
      sample = Sample(dialect, kSampleRows);
      Check(sample);
      header = FindHeader(sample.rows, options_, schema_, name_, "line");
    }
    CheckHeader(sample, header);
    if (!delimiter && schema_ != nullptr && schema_->rest) ConfirmDelimiter(header);
    layout_.notes = header.notes;
    if (dialect.padded && std::ranges::any_of(sample.gaps, [](const TextSample::Gap& gap) {
          return gap.space_before || gap.space_after;
        })) {
      layout_.notes.emplace_back(In(name_), "detected spaces around cells.");
    }
    if (IsDeclared(schema_)) layout_.people = RowCheck(schema_, header);
    if (has_sep_line && !header.named) RefusePersonAsSepLine(opening);

    const std::span<const SampleRow> body = std::span(sample.rows).subspan(header.body);
    layout_.table.doubtful_names = header.doubtful;
    for (const std::string& name : header.names) layout_.table.columns.emplace_back().name = name;
    DetectNotation(body, header, options_, schema_, dialect.delimiter == ';' ? ',' : '.',
                   layout_.table, layout_.findings);
    layout_.shape.places = header.places;
    layout_.shape.most_cells =
        std::max(header.places.back() + 1, sample.rows[header.top].cells.size());
    // Rows may end in a delimiter that the header lacks, but only if that is their habit.
    if (const size_t usual = UsualLength(body);
        std::ranges::all_of(body, [&](const SampleRow& row) { return Extent(row) < usual; })) {
      layout_.shape.most_cells = std::max(layout_.shape.most_cells, usual);
    }
    layout_.shape.blank_is_person = BlankIsPerson(schema_, header.names.size());
    layout_.totals_stand_out = TotalsStandOut(body, schema_);
    // Without a header, blank rows at the top are judged as those further down are.
    const bool from_start = std::all_of(sample.rows.begin(), sample.rows.begin() + header.body,
                                        [](const SampleRow& row) { return Extent(row) == 0; });
    const size_t above = from_start ? 0 : sample.ends[header.body - 1];
    layout_.first_line = line_ + CountLineEnds(text_.Peek(above));
    text_.Skip(above);
    return std::move(layout_);
  }

 private:
  /// Excel's `sep=;`, which it may have quoted or padded when it saved the file again.
  std::optional<char> TakeSepLine() {
    std::string_view top = text_.Peek(8);
    if (top.starts_with('"')) top.remove_prefix(1);
    if (top.size() < 6 || Folded(top.substr(0, 4)) != "sep=") return std::nullopt;
    const char delimiter = top[4];
    if (delimiter == '"' || LineEndLength(top.substr(4)) > 0 ||
        static_cast<signed char>(delimiter) <= 0 ||
        (LineEndLength(top.substr(5)) == 0 && top[5] != '"' && top[5] != delimiter)) {
      return std::nullopt;
    }
    SkipLines(1);
    return delimiter;
  }

  void RefusePersonAsSepLine(std::string_view opening) const {
    const TextSample first = Tokenize(opening, /*whole=*/true, layout_.shape.dialect, 1, 1);
    if (options_.skip_rows.value_or(0) > 0 || !layout_.people.IsPerson(first.rows[0])) return;
    FailInput(
        Where(1),
        "this line could name the separator, or be a person.\nPass over it with {} 1, or add a "
        "header.",
        Option("skip-rows"));
  }

  /// Quotes have no meaning in what is skipped.
  void SkipLines(size_t count) {
    while (count > 0) {
      const std::string_view top = text_.Peek(4096);
      if (top.empty()) FailInput(In(name_), "there is nothing below line {}.", line_ - 1);
      const size_t end = std::min(top.find_first_of("\r\n"), top.size());
      text_.Skip(end);
      if (end == top.size()) continue;
      text_.Skip(LineEndLength(text_.Peek(2)));
      --count;
      ++line_;
    }
  }

  TextSample Sample(const CsvDialect& dialect, size_t max_rows) {
    for (size_t size = kBlockBytes;; size *= 4) {
      const std::string_view top = text_.Peek(size);
      TextSample sample = Tokenize(top, top.size() < size, dialect, line_, max_rows);
      // The lengths of protected cells must not decide how many rows there are to look at.
      if (top.size() < size || size >= kMaxRowBytes || sample.full) return sample;
    }
  }

  /// Under a declared schema, the delimiter that makes a header of a row, or else people of the
  /// most rows. A lead of one row is not enough, since that row's cells could turn it around.
  std::optional<char> DelimiterBySchema() {
    const Schema& schema = *schema_;
    const RowCheck in_order(schema_, HeaderOf(schema));
    const size_t needed = std::ranges::count_if(schema.columns, [](const Column& column) {
      return column.role != Role::kDrop && !column.time_of;
    });
    // Negated, so that the best comes first and the comma wins a tie.
    std::vector<std::tuple<ptrdiff_t, size_t>> people;
    for (size_t d = 0; d < kCommonDelimiters.size(); ++d) {
      const TextSample sample = Sample({kCommonDelimiters[d], /*padded=*/true}, kDelimiterRows);
      const auto is_header = [&](const SampleRow& row) {
        const size_t names = CountNames(row, schema);
        return names > 0 && names >= needed && names == Filled(row);
      };
      if (options_.header.value_or(schema.header) && std::ranges::any_of(sample.rows, is_header)) {
        return kCommonDelimiters[d];
      }
      people.emplace_back(
          -std::ranges::count_if(sample.rows,
                                 [&](const SampleRow& row) { return in_order.IsPerson(row); }),
          d);
    }
    if (HeaderOf(schema).names.size() == 1) return ',';
    std::ranges::sort(people);
    const auto [most, best] = people[0];
    const auto [next, second] = people[1];
    if (most == 0) return std::nullopt;
    if (next != 0 && next - most < 2)
      FailTwoDelimiters(kCommonDelimiters[best], kCommonDelimiters[second]);
    return kCommonDelimiters[best];
  }

  /// Where a schema does not list every column, the delimiter was guessed from all cells. It stands
  /// only if the header alone shows it, or if there is none and no other delimiter divides the
  /// rows.
  void ConfirmDelimiter(const Header& header) {
    const auto parts = [&](char delimiter) {
      const TextSample sample = Sample({delimiter, /*padded=*/true}, kDelimiterRows);
      if (!header.named) return std::min<size_t>(UsualLength(sample.rows), 2);
      const auto first = std::ranges::find_if(sample.rows, Extent);
      return first == sample.rows.end() || sample.misquoted[first - sample.rows.begin()]
                 ? 0
                 : first->cells.size();
    };
    const char guess = layout_.shape.dialect.delimiter;
    const size_t needed = std::max<size_t>(parts(guess), guess == ',' ? 2 : 0);
    for (const char other : kCommonDelimiters) {
      if (other != guess && parts(other) >= needed) FailTwoDelimiters(guess, other);
    }
  }

  [[noreturn]] void FailTwoDelimiters(char first, char second) const {
    FailInput(In(name_), "both {} and {} divide the rows evenly.\nName the separator with {}.",
              Describe(first), Describe(second), Option("delimiter"));
  }

  /// The delimiter that finds the schema's names, or else cuts most rows to one length.
  char ChooseDelimiter() {
    const bool lists_all = schema_ != nullptr && !schema_->rest;
    if (const auto shown = lists_all && IsDeclared(schema_) ? DelimiterBySchema() : std::nullopt)
      return *shown;
    using Score = std::tuple<size_t, double, bool>;
    Score best;
    std::string winners = ",";
    for (const char delimiter : kCommonDelimiters) {
      const TextSample sample = Sample({delimiter, /*padded=*/true}, kDelimiterRows);
      const size_t usual = UsualLength(sample.rows);
      size_t names = 0;
      size_t rows = 0;
      size_t regular = 0;
      for (size_t r = 0; r < sample.rows.size(); ++r) {
        const SampleRow& row = sample.rows[r];
        if (schema_ != nullptr && row.cells.size() > 1 && names < schema_->columns.size()) {
          names = std::max(names, CountNames(row, *schema_));
        }
        if (Extent(row) == 0 || (IsComment(row) && row.cells.size() != usual)) continue;
        ++rows;
        if (row.cells.size() == usual && !sample.misquoted[r]) ++regular;
      }
      if (usual < 2 && names < 2) continue;
      // A tab is never part of a value by accident.
      const Score score(
          names, static_cast<double>(regular) / static_cast<double>(std::max<size_t>(rows, 1)),
          delimiter == '\t');
      if (score > best) winners.clear();
      if (score >= best && regular > 0) winners += delimiter;
      best = std::max(best, score);
    }
    if (winners.size() > 1 && std::get<1>(best) > 0) FailTwoDelimiters(winners[0], winners[1]);
    if (best == Score() && (!lists_all || HeaderOf(*schema_).names.size() > 1)) {
      RefuseRareDelimiter();
      RefuseFixedWidth();
    }
    return winners.empty() ? ',' : winners[0];
  }

  /// Read as one column, such a table would have whole people for its name and its values.
  void RefuseRareDelimiter() {
    for (const char delimiter : kRareDelimiters) {
      const std::vector<SampleRow> rows = Sample({delimiter}, kDelimiterRows).rows;
      const size_t usual = UsualLength(rows);
      const auto regular = [&](const SampleRow& row) { return row.cells.size() == usual; };
      // The first row is exempt: it may be a title, or lack a name for the row numbers.
      if (usual < 3 || rows.size() < kFewestRows || rows[0].cells.size() < 2 ||
          !std::all_of(rows.begin() + 1, rows.end() - 1, regular)) {
        continue;
      }
      FailInput(In(name_),
                "the cells seem to be separated by {0}.\nIf so, pass {1} {0}; if the table has one "
                "column, pass {1} \",\".",
                Quoted({&delimiter, 1}), Option("delimiter"));
    }
  }

  void RefuseFixedWidth() {
    if (!HasFixedWidth(Sample({','}, kDelimiterRows).rows, schema_ != nullptr)) return;
    FailInput(In(name_),
              "this seems to be a file of fixed width, which twofold does not read.\nConvert it to "
              "CSV by its record layout.\nIf the table has one column, pass {} \",\".",
              Option("delimiter"));
  }

  /// Refuses what is not a text table before its first row is judged.
  void Check(const TextSample& sample) {
    const std::string_view top = text_.Peek(kBlockBytes);
    if (sample.rows.empty() && !top.empty()) {
      RequireText(top.substr(0, top.find('\0') + 1), name_, line_);
      FailLongRow(Where(line_), top.find('"') != std::string_view::npos);
    }
    if (sample.rows.empty()) return;
    if (sample.rows.back().cells.size() > kMaxColumns)
      FailTooWide(Where(sample.rows.back().position));
    RequireText(text_.Peek(sample.ends.back()), name_, line_);
  }

  /// A stray quote in or above the header could hide rows in a name, or drop them as a title.
  void CheckHeader(const TextSample& sample, const Header& header) const {
    const size_t width = header.places.back() + 1;
    for (size_t r = 0; r < header.body; ++r) {
      const SampleRow& row = sample.rows[r];
      const bool several_lines = std::ranges::any_of(row.cells, CountLineEnds);
      if (sample.misquoted[r] && (r >= header.top || several_lines))
        FailMisquoted(Where(row.position));
      for (size_t place = 0; place < row.cells.size(); ++place) {
        if (row.cells[place].size() > kMaxCellBytes) FailLongCell(Where(row.position));
        if (!several_lines) continue;
        RefuseSwallowedRows(row.cells[place], place, width, layout_.shape.dialect,
                            Where(row.position));
      }
    }
  }

  [[nodiscard]] Place Where(uint64_t line) const { return AtLine(name_, line); }

  Lookahead& text_;
  const ReadOptions& options_;
  const Schema* schema_;
  const std::string& name_;
  uint64_t line_ = 1;
  CsvLayout layout_;
};

}  // namespace

CsvLayout Sniff(Lookahead& text, const ReadOptions& options, const Schema* schema,
                const std::string& name) {
  return Sniffer(text, options, schema, name).Run();
}

}  // namespace twofold
