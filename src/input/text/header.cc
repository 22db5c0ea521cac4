#include "input/text/header.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/formula.h"
#include "input/column_match.h"
#include "input/text/row_check.h"
#include "input/text/row_evidence.h"
#include "input/text/subheaders.h"

namespace twofold {
namespace {

/// How far down a header is looked for, in rows that are not blank.
constexpr size_t kMaxTitles = 100;

class HeaderFinder {
 public:
  HeaderFinder(std::span<const SampleRow> rows, const ReadOptions& options, const Schema* schema,
               const std::string& source, std::string_view unit)
      : rows_(rows), options_(options), schema_(schema), source_(source), unit_(unit) {
    for (size_t r = 0; r < rows.size() && candidates_.size() <= kMaxTitles; ++r) {
      if (Extent(rows[r]) > 0) candidates_.push_back(r);
    }
    // How far most rows reach, however many empty cells follow.
    std::vector<size_t> extents;
    for (const SampleRow& row : rows) {
      if (Extent(row) > 0 && !IsComment(row)) extents.push_back(Extent(row));
    }
    std::ranges::sort(extents);
    width_ = extents.empty() ? 0 : extents[extents.size() * 3 / 4];
    if (schema != nullptr) in_order_ = RowCheck(schema, HeaderOf(*schema));
  }

  Header Find() {
    if (candidates_.empty()) {
      // Blank rows can be people, if no header is expected and a schema says what they lack.
      if (rows_.empty() || schema_ == nullptr || options_.header.value_or(schema_->header)) {
        FailInput("{} is empty: it has no header and no rows.", source_);
      }
      MakeNames();
      return std::move(header_);
    }
    if (schema_ != nullptr && schema_->rest) return FindUnlisted();
    header_.named = options_.header != false && Locate();
    if (header_.named) {
      header_.body = header_.top + 1;
      ReadNames();
      RefusePeopleAbove();
      NoteTitles();
      PassSubheaders();
      if (schema_ == nullptr) RefuseRepeats();
      header_.doubtful = schema_ == nullptr && !options_.header &&
                         header_.body == header_.top + 1 && !LikenessOf(header_.top).like_header();
    } else {
      header_.body = header_.top = FirstPerson();
      NoteTitles();
      MakeNames();
    }
    return std::move(header_);
  }

 private:
  /// A schema with `rest` cannot tell the header by its names, and the cells below must not decide
  /// it. So it is the first row, and whatever else they suggest only stops the run.
  Header FindUnlisted() {
    header_.named = options_.header.value_or(schema_->header);
    header_.body = header_.top = candidates_[0];
    if (!header_.named) {
      MakeNames();
      return std::move(header_);
    }
    const SampleRow& row = rows_[header_.top];
    const size_t listed = HeaderOf(*schema_).names.size();
    const bool known = listed > 0 && CountNames(row, *schema_) == listed;
    if (const size_t below = known ? header_.top : FirstBelowTitles(); below != header_.top) {
      FailInput(
          Where(below),
          "the table seems to begin here, below titles or comments.\nIf so, pass {} {}.\nUnless "
          "a schema lists every column, the header must be the first row that is read.",
          Option("skip-rows"), rows_[below].position - 1);
    }
    if (!known) RefusePersonAsHeader();
    ++header_.body;
    for (size_t place = 0; place < row.cells.size(); ++place) {
      const std::string_view name = Unescaped(CellAt(row, place));
      if (place >= Extent(row) && !schema_->Find(Unnamed(place))) continue;
      header_.names.push_back(name.empty() ? Unnamed(place) : std::string(name));
      header_.places.push_back(place);
    }
    header_.doubtful = !known && !options_.header && !LikenessOf(header_.top).like_header();
    return std::move(header_);
  }

  void RefusePersonAsHeader() const {
    if (options_.header || !LikenessOf(header_.top).like_person()) return;
    FailInput(Where(header_.top),
              "the first row looks like a person, and as a header it would be published "
              "unprotected.\nPass {} if it is a person.\nIf it names the columns, pass {}.",
              Option("no-header"), Option("header"));
  }

  /// Sets `top` to the header, or returns false if the table has none.
  bool Locate() {
    if (schema_ == nullptr || (options_.header == true && options_.skip_rows)) {
      header_.top = FirstBelowTitles();
      RefusePersonAsHeader();
      return true;
    }
    const size_t columns = HeaderOf(*schema_).names.size();
    size_t most = 0;
    for (size_t i = 0; i < candidates_.size() && most < columns; ++i) {
      const size_t count = CountNames(rows_[candidates_[i]], *schema_);
      if (count > most) header_.top = candidates_[i];
      most = std::max(most, count);
    }
    const SampleRow& best = rows_[header_.top];
    const bool expected = options_.header.value_or(schema_->header);
    if (most == columns && (expected || !in_order_.IsPerson(best))) return true;
    if (options_.header == true) {
      if (2 * most <= Filled(best)) header_.top = FirstBelowTitles();
      return true;
    }
    if (!expected) return false;
    // Where the names are valid values too, a person could have them, so a header is not guessed
    // away.
    if (in_order_.IsPerson(rows_[FirstPerson()]) &&
        !in_order_.IsPerson({.cells = HeaderOf(*schema_).names})) {
      Note(FirstPerson(), "this is a person, so the columns are the schema's, in order.");
      return false;
    }
    if (2 * most > Filled(best) || (most > 0 && LikenessOf(header_.top).like_header())) return true;
    FailInput(
        Where(FirstBelowTitles()),
        "the first row does not hold the column names of {}, and is not clearly a person with "
        "its {}.\nCheck that the schema is for this file.\nIf it has no header, pass {}.\n{}{} and "
        "{} say how it is laid out.",
        schema_->source, Counted(columns, "column"), Option("no-header"), Option("header"),
        unit_ == "line" ? ", " + Option("delimiter") : "", Option("skip-rows"));
  }

  /// With no header to stop at, only a comment too short to be a person is passed over.
  [[nodiscard]] size_t FirstPerson() const {
    const size_t length = UsualLength(rows_);
    for (size_t r = 0; r <= candidates_.back(); ++r) {
      const SampleRow& row = rows_[r];
      if (in_order_.IsPerson(row)) return r;
      const bool comment = IsComment(row) || CellAt(row, 0).starts_with('|');
      if (Extent(row) > 0 && (!comment || row.cells.size() == length)) return r;
    }
    return candidates_[0];
  }

  [[nodiscard]] size_t FirstBelowTitles() const {
    size_t i = 0;
    if (options_.skip_rows) return candidates_[i];
    // Any row gives way to a later one that is clearly a header, if it is narrower or set apart.
    for (size_t next = 1; next < candidates_.size(); ++next) {
      const size_t r = candidates_[next - 1];
      const bool apart = rows_[candidates_[next]].position > rows_[r].position + 1;
      if (IsTitle(r) && i + 1 == next) {
        i = next;
      } else if (!IsComment(rows_[r]) && !apart && Extent(rows_[r]) >= width_) {
        break;
      } else if (Extent(rows_[candidates_[next]]) >= width_ &&
                 !IsComment(rows_[candidates_[next]])) {
        const Likeness likeness = LikenessOf(candidates_[next]);
        if (likeness.like_header() && (likeness.alike == 0 || !apart) && !IsSubheader(next))
          i = next;
        break;
      }
    }
    return candidates_[i];
  }

  /// Whether a row is too sparse to be the header.
  [[nodiscard]] bool IsTitle(size_t r) const {
    const SampleRow& row = rows_[r];
    if (IsComment(row) && Extent(row) != width_) return true;
    return Filled(row) == 1 && (width_ > 2 || Extent(row) < width_);
  }

  /// Whether a candidate leaves blank a cell that the one above fills, as "Response" rows do.
  [[nodiscard]] bool IsSubheader(size_t i) const {
    return CellAt(rows_[candidates_[i]], 0).empty() && Filled(rows_[candidates_[i - 1]]) > 1;
  }

  /// No row above the header is read, so one that may be a person stops the run.
  void RefusePeopleAbove() const {
    if (header_.top == candidates_[0]) return;
    const RowCheck by_name(schema_, header_);
    for (size_t i = 0; candidates_[i] < header_.top; ++i) {
      const size_t r = candidates_[i];
      if (by_name.HasValues(rows_[r]) ||
          (2 * Filled(rows_[r]) > width_ && !IsComment(rows_[r]) &&
           rows_[r].cells.size() >= width_ && IsPerson(LikenessOf(r)))) {
        FailInput(Where(r),
                  "this row looks like a person, and lies above the header on {} {}.\nMove the "
                  "header to the top, or pass over the rows above it with {}.",
                  unit_, rows_[header_.top].position, Option("skip-rows"));
      }
    }
  }

  void NoteTitles() {
    const size_t count = std::ranges::lower_bound(candidates_, header_.top) - candidates_.begin();
    if (count == 0) return;
    Note(header_.top, fmt::format("the table begins here, below {} of titles or comments.",
                                  Counted(count, unit_)));
  }

  /// A title such as "Year, 2024" can resemble the rows in one cell.
  static bool IsPerson(Likeness likeness) { return likeness.alike > 1 && likeness.like_person(); }

  void PassSubheaders() {
    if (options_.header == true) return;
    const size_t people = header_.body + CountSubheaders(rows_.subspan(header_.top), width_);
    while (header_.body < people) {
      const SampleRow& row = rows_[header_.body];
      // The columns that the first header leaves without a name may need the second to get one.
      const RowCheck by_name(schema_, header_);
      const bool all_named = header_.names.size() == Filled(rows_[header_.top]);
      if (by_name.IsPerson(row) && (by_name.complete() || all_named)) return;
      if (Extent(row) == 0) {
        ++header_.body;
        continue;
      }
      Note(header_.body++,
           Say("this is a second header, and was passed over; with {} it is read as a person.",
               Option("header")));
      ReadNames();
    }
  }

  void ReadNames() {
    const SampleRow& row = rows_[header_.top];
    const bool has_subheader = header_.body > header_.top + 1;
    // A few values beyond this come from rows that an unquoted separator has shifted.
    const size_t reach = std::max(Extent(row), width_);
    header_.names.clear();
    header_.places.clear();
    std::string question;
    for (size_t place = 0; place < row.cells.size(); ++place) {
      std::string name(Unescaped(CellAt(row, place)));
      if (!name.empty()) {
        question = name;
      } else if (has_subheader && !question.empty() && IsUsed(place, header_.top + 1)) {
        name = fmt::format("{} ({})", question, place + 1);
      } else if ((place < reach && IsUsed(place, header_.body)) ||
                 (schema_ != nullptr && schema_->Find(Unnamed(place)))) {
        name = Unnamed(place);
      } else {
        continue;
      }
      header_.names.push_back(std::move(name));
      header_.places.push_back(place);
    }
  }

  void MakeNames() {
    if (schema_ != nullptr) header_.names = HeaderOf(*schema_).names;
    while ((schema_ == nullptr || schema_->rest) && header_.names.size() < UsualLength(rows_))
      header_.names.push_back(Unnamed(header_.names.size()));
    header_.places.resize(header_.names.size());
    std::iota(header_.places.begin(), header_.places.end(), 0);
  }

  void RefuseRepeats() const {
    std::map<std::string, size_t> seen;
    for (size_t c = 0; c < header_.names.size(); ++c) {
      const auto [first, fresh] = seen.emplace(Normalized(header_.names[c]), header_.places[c]);
      if (fresh) continue;
      FailInput(Where(header_.top),
                "columns {} and {} have the same name.\nRename one.\nIf this row is a person, pass "
                "{}.",
                first->second + 1, header_.places[c] + 1, Option("no-header"));
    }
  }

  static std::string Unnamed(size_t place) { return fmt::format("column{}", place + 1); }

  /// A note that stands alone in a margin does not make the margin a column.
  [[nodiscard]] bool IsUsed(size_t place, size_t from) const {
    return std::ranges::any_of(rows_.subspan(from), [&](const SampleRow& row) {
      return !CellAt(row, place).empty() && Filled(row) > 1;
    });
  }

  [[nodiscard]] Likeness LikenessOf(size_t r) const {
    // A second header would hide that a column holds numbers, so a long sample starts below it.
    const size_t gap = std::max(rows_.size() - r > kMaxTitles ? kMaxSubheaders : 0,
                                CountSurveyRows(rows_.subspan(r)));
    return Compare(rows_[r], rows_.subspan(r + 1 + gap));
  }

  [[nodiscard]] Place Where(size_t r) const {
    return (unit_ == "line" ? AtLine : AtRow)(source_, rows_[r].position);
  }

  void Note(size_t r, const Phrase& text) { header_.notes.emplace_back(Where(r), text); }

  std::span<const SampleRow> rows_;
  const ReadOptions& options_;
  const Schema* schema_;
  const std::string& source_;
  std::string_view unit_;
  /// The first rows that are not blank.
  std::vector<size_t> candidates_;
  size_t width_ = 0;
  /// For rows whose cells are in the order of the schema's columns.
  RowCheck in_order_;
  Header header_;
};

}  // namespace

Header HeaderOf(const Schema& schema) {
  Header header;
  for (const Column& column : schema.columns) {
    if (column.time_of) continue;
    header.places.push_back(header.names.size());
    header.names.push_back(column.name);
  }
  return header;
}

std::vector<const Column*> ColumnsOf(const Header& header, const Schema& schema) {
  TableInfo table;
  for (const std::string& name : header.names) table.columns.push_back({.name = name});
  const std::vector<std::optional<size_t>> positions = FindColumns(schema, table);
  std::vector<const Column*> columns(header.names.size());
  for (size_t c = 0; c < positions.size(); ++c) {
    if (positions[c]) columns[*positions[c]] = &schema.columns[c];
  }
  return columns;
}

Header FindHeader(std::span<const SampleRow> rows, const ReadOptions& options, const Schema* schema,
                  const std::string& source, std::string_view unit) {
  return HeaderFinder(rows, options, schema, source, unit).Find();
}

}  // namespace twofold
