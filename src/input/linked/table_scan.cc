#include "input/linked/table_scan.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "input/column_match.h"
#include "input/reblock.h"
#include "schema/linked/split.h"

namespace twofold {
namespace {

constexpr size_t kScanRows = 4096;
constexpr size_t kMostScannedRows = 2'000'000'000;

}  // namespace

TableScan::TableScan(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor)
    : schema_(schema),
      input_(input),
      monitor_(monitor),
      tables_(schema.tables.size()),
      has_children_(schema.tables.size()) {
  for (size_t t = 1; t < tables_.size(); ++t) has_children_[schema.tables[t].parent()] = true;
}

TableShape TableScan::Read(size_t t, const std::function<void(const Block&)>& visit) {
  const PrivateTable& declared = schema_.tables[t];
  Table& table = tables_[t];
  // In one file, a row's own cells may rest on shared ones.
  const Schema read = schema_.one_file ? Rejoined(schema_) : declared.schema;
  const auto reader = Reblocked(input_.at(declared.name).open(&read), kScanRows);
  table.info = reader->info();
  const RawEncoder encoder(read, table.info);
  std::optional<KeyReader> key;
  if (!declared.key.empty())
    table.key_position = key.emplace(ReaderOf(t, declared.key, encoder)).position();
  std::vector<KeyReader> links;
  links.reserve(declared.links.size());
  for (const Link& link : declared.links) links.push_back(ReaderOf(t, link.columns, encoder));
  if (t > 0) table.counts.resize(rows(declared.parent()));

  const std::string stage = "Reading " + declared.name;
  CellBlock block;
  std::vector<uint32_t> numbers;
  uint64_t left_out = 0;
  while (reader->Next(block)) {
    if (t > 0) left_out += LeaveOut(t, key ? &*key : nullptr, links[0], block);
    if (block.rows == 0) continue;
    numbers.clear();
    for (size_t row = 0; row < block.rows; ++row) {
      if (t > 0) Attach(t, links, block, row);
      numbers.push_back(AddRow(t, key ? &*key : nullptr, block, row));
    }
    visit({block, encoder, table.info, Encode(t, encoder, block), numbers});
    monitor_.Progress(stage, static_cast<uint64_t>(1000 * reader->progress()), 1000);
  }
  table.mended = encoder.mended();
  if (t == 0 && table.rows == 0) FailInput(In(table.info.source), "the table has no rows.");
  if (!has_children_[t]) table.keys = TextIndex();
  if (left_out > 0) {
    Note(monitor_, In(table.info.source),
         "left out {} without a parent in {}, since a link is empty.\nTo keep them, "
         "take for their parent a table that they all name.",
         Counted(left_out, "row"), Quoted(schema_.tables[declared.parent()].name));
  }

  TableShape shape{table.info};
  for (size_t c = 0; c < declared.schema.columns.size(); ++c)
    shape.positions.push_back(encoder.position(c));
  return shape;
}

size_t TableScan::LeaveOut(size_t t, KeyReader* key, KeyReader& link, CellBlock& block) {
  const TextIndex& parents_left_out = tables_[schema_.tables[t].parent()].left_out;
  size_t kept = 0;
  for (size_t row = 0; row < block.rows; ++row) {
    const std::optional<std::string_view> parent = link.Read(block, row);
    if (!parent || (parents_left_out.size() > 0 && parents_left_out.Find(*parent) &&
                    !tables_[schema_.tables[t].parent()].keys.Find(*parent))) {
      const auto own = key != nullptr && has_children_[t] ? key->Read(block, row) : std::nullopt;
      if (own) tables_[t].left_out.Add(*own);
      continue;
    }
    if (kept < row) {
      std::copy_n(&block.cells[row * block.columns], block.columns,
                  &block.cells[kept * block.columns]);
      block.positions[kept] = block.positions[row];
    }
    ++kept;
  }
  return std::exchange(block.rows, kept) - kept;
}

KeyReader TableScan::ReaderOf(size_t t, const std::vector<size_t>& columns,
                              const RawEncoder& encoder) const {
  const Schema& schema = schema_.tables[t].schema;
  std::vector<size_t> positions;
  for (const size_t c : columns) {
    if (!encoder.position(c)) {
      FailInput(In(tables_[t].info.source), "there is no column {}, which says whose a row is.",
                Named(schema.columns[c].name));
    }
    positions.push_back(*encoder.position(c));
  }
  return {std::move(positions), schema.missing};
}

RawBatch TableScan::Encode(size_t t, const RawEncoder& encoder, const CellBlock& block) const {
  try {
    return encoder.Encode(block);
  } catch (const Error&) {
    // A reference has no `values` to add to, so it needs other advice.
    const Schema& schema = schema_.tables[t].schema;
    for (size_t c = 0; c < schema.columns.size(); ++c) {
      Column column = schema.columns[c];
      if (column.references.empty() || !column.is_protected()) continue;
      column.nullable = true;
      const Encoder keys(column, schema.missing, tables_[t].info.notation);
      for (size_t row = 0; row < block.rows; ++row) {
        if (keys.Encode(block.at(row, *encoder.position(c)))) continue;
        RefuseRepeatedHeader(tables_[t].info, block, row);
        FailInput(
            tables_[t].info.Where(block.positions[row], *encoder.position(c)),
            "the value is not a key of the public table {}.\nCorrect it, or add its row there.",
            Quoted(column.references));
      }
    }
    throw;
  }
}

uint32_t TableScan::AddRow(size_t t, KeyReader* key, const CellBlock& block, size_t row) {
  Table& table = tables_[t];
  if (table.rows == kMostScannedRows) {
    FailInput(In(table.info.source), "a linked table may have at most {}.",
              Counted(kMostScannedRows, "row"));
  }
  if (key == nullptr) return table.rows++;
  const auto where = [&] { return table.info.Where(block.positions[row], key->position()); };
  const std::optional<std::string_view> text = key->Read(block, row);
  if (!text)
    FailInput(where(), "the {} is missing.\nFill it in, or remove the row.",
              schema_.one_file ? "id" : "key");
  if (const uint32_t number = table.keys.Add(*text); number < table.rows) {
    if (schema_.one_file) return number;
    FailInput(where(), "an earlier row has the same key{}.\n{}",
              t > 0 && has_children_[t] ? ", so its children could belong to two people" : "",
              t == 0 ? "The unit has one row for each person: merge the rows, or correct `key`."
                     : "Remove one, or name in `key` every column that tells rows apart.");
  }
  if (has_children_[t]) table.lines.push_back(block.positions[row]);
  return table.rows++;
}

void TableScan::Attach(size_t t, std::vector<KeyReader>& links, const CellBlock& block,
                       size_t row) {
  Table& table = tables_[t];
  const PrivateTable& declared = schema_.tables[t];
  for (size_t i = 0; i < links.size(); ++i) {
    const size_t target = declared.links[i].table;
    const auto where = [&] { return table.info.Where(block.positions[row], links[i].position()); };
    const std::optional<std::string_view> text = links[i].Read(block, row);
    if (!text) continue;
    const std::optional<uint32_t> found = tables_[target].keys.Find(*text);
    if (!found) {
      RefuseRepeatedHeader(table.info, block, row);
      FailInput(
          where(),
          "this row is an orphan: no parent has this key, so it belongs to nobody.\nRemove it, "
          "or give it a parent in {}.",
          Quoted(schema_.tables[target].name));
    }
    if (i == 0) {
      table.parents.push_back(*found);
      ++table.counts[*found];
    } else if (*found != Ancestor(declared.parent(), table.parents.back(), target)) {
      FailInput(
          where(),
          "this names another row of {} than its parent does, so it can belong to two people.\n"
          "Correct it, or drop this column.",
          Quoted(schema_.tables[target].name));
    }
  }
}

uint32_t TableScan::Ancestor(size_t t, uint32_t row, size_t ancestor) const {
  for (; t != ancestor; t = schema_.tables[t].parent()) row = tables_[t].parents[row];
  return row;
}

void TableScan::RefuseChildless(size_t t) const {
  const PrivateTable& declared = schema_.tables[t];
  const std::vector<uint32_t>& found = counts(t);
  const auto few = std::ranges::find_if(
      found, [&](uint32_t count) { return count == 0 && declared.min_rows() > 0; });
  if (few == found.end()) return;
  const Table& parent = tables_[declared.parent()];
  FailInput(parent.info.Where(parent.lines[few - found.begin()], parent.key_position),
            "this row has fewer rows in {} than `min_rows`, {}.\nLower `min_rows` in {}.",
            Quoted(declared.name), declared.min_rows(), schema_.source);
}

}  // namespace twofold
