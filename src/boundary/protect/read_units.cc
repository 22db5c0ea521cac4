#include "boundary/protect/read_units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "input/linked/row_sorter.h"
#include "schema/code_sets.h"

namespace twofold {
namespace {

class UnitReader {
 public:
  UnitReader(const LinkedSchema& schema, const Record& record, const LinkedInput& input,
             Monitor& monitor)
      : schema_(schema),
        record_(record),
        monitor_(monitor),
        scan_(schema, input, monitor),
        places_(schema.tables.size()) {
    units_.kept.resize(record.schema.columns.size());
    units_.rows.resize(schema.tables.size());
    for (TableOfRows& rows : units_.rows) rows.codes.columns.resize(record.schema.columns.size());
  }

  RawUnits Read(RawObserver* observer) {
    ReadUnit(observer);
    for (size_t t = 1; t < schema_.tables.size(); ++t) ReadChild(t);
    // One file is read twice, and whole each time.
    for (size_t t = 0; t < (schema_.one_file ? 1 : schema_.tables.size()); ++t)
      units_.mended.push_back(scan_.mended(t));
    if (schema_.one_file) NoteConstants();
    return std::move(units_);
  }

 private:
  /// In one file, a shared cell is the first of the unit's that is not missing. Kept ones must
  /// agree but for those, since any choice among them would tell of the unit's rows.
  void ReadUnit(RawObserver* observer) {
    const Schema& unit = schema_.tables[0].schema;
    CodeBatch& codes = units_.rows[0].codes;
    size_t blocks = 0;
    TextColumns kept;
    // The kept cells that take the place of a missing one.
    std::vector<std::map<uint32_t, std::string>> later(unit.columns.size());
    std::vector<std::vector<bool>> differs(unit.columns.size());
    const auto add = [&](const TableScan::Block& block, size_t c, size_t row, bool known) {
      const uint32_t at = block.rows[row];
      if (!unit.columns[c].is_protected()) return AddKept(c, at, kept[c][row], later[c]);
      const Code code = block.raw.codes().columns[c][row];
      if (!known) codes.columns[c].push_back(code);
      Code& held = codes.columns[c][at];
      return (held == unit.columns[c].present() ? std::exchange(held, code) : held) != code;
    };
    units_.shapes.push_back(scan_.Read(0, [&](const TableScan::Block& block) {
      if (observer != nullptr) {
        if (blocks == 0) observer->Start(unit, block.info, block.encoder);
        observer->Observe(blocks++, block.cells, block.raw);
      }
      block.encoder.Keep(block.cells, kept);
      for (size_t row = 0; row < block.rows.size(); ++row) {
        const bool known = block.rows[row] < codes.rows;
        codes.rows += known ? 0 : 1;
        for (size_t c = 0; c < differs.size(); ++c) {
          if (unit.columns[c].role == Role::kDrop || !add(block, c, row, known)) continue;
          differs[c].resize(codes.rows);
          differs[c][block.rows[row]] = true;
        }
      }
    }));
    places_[0].resize(codes.rows);
    std::iota(places_[0].begin(), places_[0].end(), 0);
    for (size_t c = 0; c < differs.size(); ++c) {
      if (differs[c].empty()) continue;
      Note(monitor_,
           "column {} is shared, yet differs within {}. The first value that is not missing is "
           "used.",
           Named(unit.columns[c].name), Parents(1, std::ranges::count(differs[c], true)));
      if (later[c].empty()) continue;
      const TextColumn read = std::exchange(units_.kept[c], {});
      for (uint32_t at = 0; at < read.size(); ++at)
        units_.kept[c].Add(later[c].contains(at) ? std::string_view(later[c][at]) : read[at]);
    }
  }

  /// Takes in a kept cell of unit `at`. Returns whether it differs from the unit's first.
  bool AddKept(size_t c, uint32_t at, std::string_view cell,
               std::map<uint32_t, std::string>& later) {
    const Schema& unit = schema_.tables[0].schema;
    TextColumn& cells = units_.kept[c];
    if (cells.bytes().size() + cell.size() > UINT32_MAX)
      FailInput("column {} has more than 4 GB of kept text.", Named(schema_.NameOf(0, c)));
    if (at == cells.size()) cells.Add(cell);
    if (cells[at] == cell) return false;
    const auto is_missing = [&](std::string_view text) {
      return Trim(text).empty() || std::ranges::count(unit.missing, Trim(text)) > 0;
    };
    if (is_missing(cell) ||
        (is_missing(cells[at]) && later.try_emplace(at, cell).first->second == cell))
      return true;
    FailInput(
        "column {0} is shared and kept, yet differs within a {1}.\nPublishing one of its values "
        "would "
        "tell of that {1}'s rows. Protect the column, or make it agree.",
        Named(unit.columns[c].name), schema_.unit_name());
  }

  void ReadChild(size_t t) {
    const PrivateTable& table = schema_.tables[t];
    std::vector<std::vector<Code>>& codes = units_.rows[t].codes.columns;
    RowSorter order(table);
    std::vector<uint32_t> parents;
    units_.shapes.push_back(scan_.Read(t, [&](const TableScan::Block& block) {
      order.Add(block);
      for (const uint32_t row : block.rows)
        parents.push_back(places_[table.parent()][scan_.Ancestor(t, row, table.parent())]);
      for (const Record::Field& field : record_.parts[t].fields) {
        if (field.column)
          std::ranges::copy(block.raw.codes().columns[*field.column],
                            std::back_inserter(codes[field.place]));
      }
    }));
    scan_.RefuseChildless(t);

    CodeBatch& above = units_.rows[table.parent()].codes;
    RowSorter::Arranged arranged = order.Arrange(parents, above.rows);
    places_[t].assign(parents.size(), kNoRow);
    for (uint32_t place = 0; place < arranged.rows.size(); ++place)
      places_[t][arranged.rows[place]] = place;
    for (std::vector<Code>& column : codes) {
      if (column.empty()) continue;
      const std::vector<Code> read = std::exchange(column, std::vector<Code>(arranged.rows.size()));
      std::ranges::transform(arranged.rows, column.begin(),
                             [&](uint32_t row) { return read[row]; });
    }
    size_t few = 0;
    for (size_t p = 0; p < above.rows; ++p) {
      const size_t count = arranged.starts[p + 1] - arranged.starts[p];
      above.columns[*record_.parts[t].count].push_back(CountCode(table, count));
      few += count < table.min_rows() ? 1 : 0;
    }
    units_.rows[t].codes.rows = arranged.rows.size();
    units_.rows[t].starts = std::move(arranged.starts);
    NoteArranged(t, arranged, few);
    if (table.role()) MendFirst(t);
  }

  /// A first row gets the first of the values that `first` lists, where it has none of them. A
  /// later row that meets `first` gets the first value that is not listed.
  void MendFirst(size_t t) {
    TableOfRows& rows = units_.rows[t];
    const Schema& table = schema_.tables[t].schema;
    const std::vector<ColumnCodes>& first = table.sequence.first;
    const auto cell = [&](const ColumnCodes& term, size_t row) -> Code& {
      const auto field =
          std::ranges::find(record_.parts[t].fields, term.column, &Record::Field::column);
      return rows.codes.columns[field->place][row];
    };
    const Code other = OtherCodes(first[0].codes, table.columns[first[0].column].size())[0];
    size_t mended = 0;
    for (size_t p = 0; p + 1 < rows.starts.size(); ++p) {
      bool mends = false;
      for (size_t row = rows.starts[p]; row < rows.starts[p + 1]; ++row) {
        const auto holds = [&](const ColumnCodes& term) {
          return std::ranges::binary_search(term.codes, cell(term, row));
        };
        if (std::ranges::all_of(first, holds) == (row == rows.starts[p])) continue;
        mends = true;
        if (row > rows.starts[p]) cell(first[0], row) = other;
        for (const ColumnCodes& term : first) {
          if (row == rows.starts[p] && !holds(term)) cell(term, row) = term.codes[0];
        }
      }
      mended += mends ? 1 : 0;
    }
    if (mended == 0) return;
    Note(monitor_,
         "in {}, not exactly one row meets `first`. The first row then counts as that "
         "one, and no other does.",
         Parents(t, mended));
  }

  [[nodiscard]] std::string Parents(size_t t, size_t count) const {
    return schema_.one_file ? Counted(count, "unit")
                            : fmt::format("{} of {}", Counted(count, "row"),
                                          Quoted(schema_.tables[schema_.tables[t].parent()].name));
  }

  void NoteArranged(size_t t, const RowSorter::Arranged& arranged, size_t few) {
    const PrivateTable& table = schema_.tables[t];
    const std::string of = schema_.one_file ? "" : " of " + Quoted(table.name);
    if (arranged.cut > 0) {
      Note(monitor_,
           "cut {}{} at `max_rows`, which are {:.3g}% of them. Totals come out that much too low.",
           Counted(arranged.cut, "row"), of,
           100.0 * static_cast<double>(arranged.cut) / static_cast<double>(scan_.rows(t)));
    }
    if (arranged.repeated > 0) {
      Note(monitor_, "left out {}{} that repeat an earlier row's value of {}.",
           Counted(arranged.repeated, "row"), of,
           Quoted(table.schema.columns[*table.order_by].name));
    }
    if (arranged.unordered > 0) {
      Note(monitor_, "left out {}{} without a value of {}.", Counted(arranged.unordered, "row"), of,
           Quoted(table.schema.columns[*table.order_by].name));
    }
    if (few > 0) {
      Note(monitor_, "there are fewer rows{} than `min_rows` in {}. Each counts as having {}.", of,
           Parents(t, few), table.min_rows());
    }
  }

  void NoteConstants() {
    constexpr size_t kEnoughRows = 100;
    const TableOfRows& rows = units_.rows[1];
    const size_t units = rows.starts.size() - 1;
    std::vector<std::string> names;
    for (size_t c = 0; c < rows.codes.columns.size(); ++c) {
      const std::vector<Code>& codes = rows.codes.columns[c];
      if (codes.empty()) continue;
      const auto changes = std::inner_product(codes.begin() + 1, codes.end(), codes.begin(),
                                              size_t{0}, std::plus(), std::not_equal_to());
      size_t between_units = 0;
      for (size_t p = 1; p < units; ++p)
        between_units += codes[rows.starts[p]] != codes[rows.starts[p] - 1] ? 1 : 0;
      // A column that nearly everybody has the same value in agrees by chance.
      if (changes == between_units && 10 * changes > units && codes.size() >= units + kEnoughRows)
        names.push_back(Quoted(record_.schema.columns[c].name));
    }
    if (names.empty()) return;
    Note(monitor_,
         "a {}'s rows seem to agree in {}, and may not in the release.\nIf that is so "
         "by nature, say so with `shared` or {}.",
         schema_.unit_name(), fmt::join(names, ", "), Option("per-person"));
  }

  const LinkedSchema& schema_;
  const Record& record_;
  Monitor& monitor_;
  TableScan scan_;
  /// For each table and each row of its scan, the row's place among those that are held.
  std::vector<std::vector<uint32_t>> places_;
  RawUnits units_;
};

}  // namespace

Key RawUnits::Digest(const Key& key) const {
  Hasher hasher(key);
  for (const TableOfRows& table : rows) {
    hasher.Add(table.codes.rows).Add(table.starts);
    for (const std::vector<Code>& codes : table.codes.columns) hasher.Add(codes);
  }
  for (const TextColumn& cells : kept) hasher.Add(cells.ends()).Add(cells.bytes().view());
  return hasher.Finish();
}

RawUnits ReadUnits(const LinkedSchema& schema, const Record& record, const LinkedInput& input,
                   RawObserver* observer, Monitor& monitor) {
  return UnitReader(schema, record, input, monitor).Read(observer);
}

}  // namespace twofold
