#include "steps/publish/linked_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "steps/publish/table_rows.h"

namespace twofold {
namespace {

constexpr size_t kWrittenRows = 8192;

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

TreeWriter::TreeWriter(const LinkedSchema& schema, const std::vector<TableShape>& shapes,
                       const std::vector<TableSink>& sinks, const Key& key)
    : schema_(schema),
      missing_(schema.tables[0].schema.missing_spelling()),
      random_(key),
      tables_(schema.tables.size()) {
  std::set<uint64_t> tags;
  for (size_t t = 0; t < tables_.size(); ++t) {
    uint64_t tag = 0;
    do {
      tag = random_.Below(uint64_t{1} << 24);
    } while (!tags.insert(tag).second);
    tables_[t].key_prefix = fmt::format("new-{:06x}-", tag);
    tables_[t].text.resize(schema.tables[t].schema.columns.size());
    if (sinks[t]) Open(t, shapes[t], sinks[t]);
  }
}

std::optional<TreeWriter::Origin> TreeWriter::OriginOf(size_t t, size_t column) const {
  const PrivateTable& table = schema_.tables[t];
  for (const Link& link : table.links) {
    const auto found = std::ranges::find(link.columns, column);
    if (found == link.columns.end()) continue;
    return OriginOf(link.table, schema_.tables[link.table].key[found - link.columns.begin()]);
  }
  if (table.Joins(column)) return Origin{t};
  if (table.schema.columns[column].role != Role::kDrop) return Origin{t, column};
  return schema_.one_file && t > 0 ? OriginOf(0, column) : std::nullopt;
}

void TreeWriter::Open(size_t t, const TableShape& shape, const TableSink& sink) {
  Table& table = tables_[t];
  table.layout.missing = missing_;
  std::vector<std::optional<size_t>> by_position(shape.info.columns.size());
  for (size_t c = 0; c < shape.positions.size(); ++c) {
    if (shape.positions[c]) by_position[*shape.positions[c]] = c;
  }
  for (size_t position = 0; position < by_position.size(); ++position) {
    const size_t c = *by_position[position];
    const std::optional<Origin> origin = OriginOf(t, c);
    if (!origin) continue;
    const std::string& name = schema_.tables[t].schema.columns[c].name;
    OutputColumn output{{name, Role::kKeep}, table.origins.size(), {.name = name}};
    if (origin->column) {
      output.column = schema_.tables[origin->table].schema.columns[c];
      output.declared = shape.info.columns[position];
    }
    table.layout.columns.push_back(std::move(output));
    table.origins.push_back(*origin);
  }
  table.block.codes.columns.resize(table.origins.size());
  table.block.text.resize(table.origins.size());
  table.writer = sink(table.layout);
}

void TreeWriter::Add(size_t t, std::span<const Code> codes, const TextColumns& kept,
                     size_t person) {
  Table& table = tables_[t];
  table.key.assign(table.key_prefix).append(fmt::format_int(++table.rows).c_str());
  table.codes.assign(codes.begin(), codes.end());
  const std::vector<Column>& columns = schema_.tables[t].schema.columns;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role == Role::kKeep) {
      table.text[c].Clear();
      table.text[c].Add(kept[c][person]);
    } else if (columns[c].is_protected() && columns[c].binned()) {
      DrawInBins(columns[c], codes.subspan(c, 1), missing_, random_, table.text[c]);
    }
  }
  if (!table.writer) return;
  for (size_t i = 0; i < table.origins.size(); ++i) {
    const std::optional<size_t>& column = table.origins[i].column;
    const Table& from = tables_[table.origins[i].table];
    if (table.layout.columns[i].as_codes()) {
      table.block.codes.columns[i].push_back(from.codes[*column]);
    } else {
      table.block.text[i].Add(column ? from.text[*column][0] : std::string_view(from.key));
    }
  }
  const auto large = [](const TextColumn& cells) { return cells.bytes().size() > size_t{1} << 24; };
  if (++table.block.codes.rows == kWrittenRows || std::ranges::any_of(table.block.text, large))
    Flush(table);
}

void TreeWriter::Flush(Table& table) {
  OutputBlock& block = table.block;
  if (block.rows() == 0) return;
  table.writer->Render(block);
  table.writer->Append(block);
  block.codes.rows = 0;
  for (std::vector<Code>& codes : block.codes.columns) codes.clear();
  for (TextColumn& cells : block.text) cells.Clear();
}

void TreeWriter::Finish() {
  for (Table& table : tables_) {
    if (!table.writer) continue;
    Flush(table);
    table.writer->Finish();
  }
}

}  // namespace twofold
