#include "steps/publish/linked_rows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "privacy/mechanism/records.h"
#include "steps/fit/agree.h"
#include "steps/fit/count_tails.h"
#include "steps/receipt/linked_receipt.h"

namespace twofold {
namespace {

constexpr size_t kPieceRows = 4096;

std::vector<std::string> NamesOf(const PrivateTable& table, const std::vector<size_t>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const size_t c : columns) names.push_back(table.schema.columns[c].name);
  return names;
}

}  // namespace

DatabaseTable KeysOfPrivate(const LinkedSchema& schema, size_t t) {
  const PrivateTable& table = schema.tables[t];
  DatabaseTable keys{table.name, NamesOf(table, table.key)};
  for (const Link& link : table.links) {
    const PrivateTable& above = schema.tables[link.table];
    keys.foreign_keys.push_back(
        {NamesOf(table, link.columns), above.name, NamesOf(above, above.key)});
  }
  for (const Column& column : table.schema.columns) {
    if (column.references.empty() || column.role == Role::kDrop) continue;
    const PublicTable& target = schema.public_tables[*schema.FindPublic(column.references)];
    keys.foreign_keys.push_back({{column.name}, target.name, target.key});
  }
  return keys;
}

void LinkedRows::Revise(const Tally& tally, FittedModel& model, Monitor& monitor) const {
  const std::vector<Shares> estimates = EstimateColumns(tally);
  ThinUnseenCounts(schema_, record_, estimates, model, monitor);
  AgreeOnRows(schema_, record_, estimates, model);
}

void LinkedRows::Start(const Setting& setting) {
  maker_.emplace(schema_, record_, setting);
  batches_.resize(setting.slots);
  threads_ = setting.threads;
  blocks_.resize(Pipeline::Slots(threads_));
  RandomStream random(setting.sealed.key.Derive("write"));
  std::set<uint64_t> tags;
  for (size_t t = 0; t < tables_.size(); ++t) {
    uint64_t tag = 0;
    do {
      tag = random.Below(uint64_t{1} << 24);
    } while (!tags.insert(tag).second);
    tables_[t].key_prefix = fmt::format("new-{:06x}-", tag);
    if (sinks_[t]) Open(t, setting.sealed.shapes[t], sinks_[t]);
  }
}

std::optional<LinkedRows::Origin> LinkedRows::OriginOf(size_t t, size_t column) const {
  const PrivateTable& table = schema_.tables[t];
  for (const Link& link : table.links) {
    const auto found = std::ranges::find(link.columns, column);
    if (found == link.columns.end()) continue;
    return OriginOf(link.table, schema_.tables[link.table].key[found - link.columns.begin()]);
  }
  if (table.Joins(column)) return Origin{t};
  for (size_t child = t + 1; child < tables_.size(); ++child) {
    if (schema_.tables[child].parent() == t && schema_.tables[child].size == column)
      return Origin{t, {}, child};
  }
  if (table.schema.columns[column].time_of) return std::nullopt;
  if (table.schema.columns[column].published()) return Origin{t, column};
  return schema_.one_file && t > 0 ? OriginOf(0, column) : std::nullopt;
}

void LinkedRows::Open(size_t t, const TableShape& shape, const TableSink& sink) {
  Table& table = tables_[t];
  table.layout.missing = schema_.tables[0].schema.missing_spelling();
  table.layout.threads = threads_;
  for (const size_t c : InInputOrder(shape)) {
    const std::optional<Origin> origin = OriginOf(t, c);
    if (!origin) continue;
    const std::string& name = schema_.tables[t].schema.columns[c].name;
    OutputColumn output{{name, Role::kKeep}, table.origins.size(), {.name = name}};
    if (origin->counted) {
      output.column = schema_.tables[*origin->counted].count;
      output.column.name = name;
    } else if (origin->column) {
      const Schema& owner = schema_.tables[origin->table].schema;
      output = OutputOf(owner, c, output.index);
      if (const auto at = shape.positions[c])
        Declare(owner.columns[c], shape.info.columns[*at], output);
    }
    table.layout.columns.push_back(std::move(output));
    table.origins.push_back(*origin);
  }
  table.writer = sink(table.layout);
}

void LinkedRows::Complete(size_t slot, Restored& people, const CodeBatch& kept,
                          RandomStream& random) {
  for (size_t c = 0; c < kept.columns.size(); ++c) {
    if (!kept.columns[c].empty()) people.codes.columns[c] = kept.columns[c];
  }
  std::vector<uint32_t> units(people.codes.rows);
  std::iota(units.begin(), units.end(), 0);
  batches_[slot] = maker_->Make(std::move(people.codes), std::exchange(people.kept, {}), random);
  people.codes = RecordsOf(schema_, record_, batches_[slot].rows, units, kRecordsOfUnit, random);
}

void LinkedRows::Fill(const UnitMaker::Made& batch, Piece piece, OutputBlock& block) const {
  // For the piece's table and each one above it: the row there to which each of the rows belongs.
  std::vector<std::vector<uint32_t>> rows(tables_.size());
  rows[piece.table].resize(piece.rows);
  std::iota(rows[piece.table].begin(), rows[piece.table].end(), piece.first);
  for (size_t t = piece.table; t > 0; t = schema_.tables[t].parent()) {
    const std::vector<uint32_t>& starts = batch.rows[t].starts;
    for (const uint32_t row : rows[t])
      rows[schema_.tables[t].parent()].push_back(std::ranges::upper_bound(starts, row) -
                                                 starts.begin() - 1);
  }

  const Table& table = tables_[piece.table];
  block.codes = {piece.rows, std::vector<std::vector<Code>>(table.origins.size())};
  block.text.resize(table.origins.size());
  for (size_t i = 0; i < table.origins.size(); ++i) {
    const auto& [from, column, counted] = table.origins[i];
    TextColumn& cells = block.text[i];
    cells.Clear();
    for (const uint32_t row : rows[from]) {
      if (counted) {
        const std::vector<uint32_t>& starts = batch.rows[*counted].starts;
        cells.Add(fmt::format_int(starts[row + 1] - starts[row]).c_str());
      } else if (!column) {
        cells.bytes().Append(tables_[from].key_prefix);
        cells.Add(fmt::format_int(tables_[from].rows + row + 1).c_str());
      } else if (table.layout.columns[i].as_codes()) {
        block.codes.columns[i].push_back(batch.cells[from].codes.columns[*column][row]);
      } else {
        cells.Add(batch.cells[from].text[*column][row]);
      }
    }
  }
}

void LinkedRows::Append(size_t slot) {
  // Keys are numbered in order, so a batch is rendered only now, and then on every thread.
  const UnitMaker::Made batch = std::move(batches_[slot]);
  size_t longest = 1;
  for (const TextColumn& cells : batch.cells[0].text) {
    for (size_t row = 0; row < cells.size(); ++row) longest = std::max(longest, cells[row].size());
  }
  const size_t step = std::clamp<size_t>((size_t{1} << 24) / longest, 1, kPieceRows);
  std::vector<Piece> pieces;
  for (size_t t = 0; t < tables_.size(); ++t) {
    const size_t rows = tables_[t].writer ? batch.rows[t].codes.rows : 0;
    for (size_t first = 0; first < rows; first += step)
      pieces.push_back({t, first, std::min(step, rows - first)});
  }
  size_t fetched = 0;
  size_t written = 0;
  const auto render = [&](size_t place, size_t piece, size_t) {
    Fill(batch, pieces[piece], blocks_[place]);
    tables_[pieces[piece].table].writer->Render(blocks_[place]);
  };
  const auto append = [&](size_t place) {
    tables_[pieces[written++].table].writer->Append(blocks_[place]);
  };
  Pipeline{[&](size_t) { return fetched++ < pieces.size(); }, render, append}.Run(threads_);
  for (size_t t = 0; t < tables_.size(); ++t) tables_[t].rows += batch.rows[t].codes.rows;
}

void LinkedRows::Finish(Json& receipt) {
  for (Table& table : tables_) {
    if (table.writer) table.writer->Finish();
  }
  DescribeLinks(schema_, record_, receipt);
}

}  // namespace twofold
