#include "inspect/prepare/public_tables.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "base/text_index.h"
#include "input/linked/key_reader.h"
#include "inspect/draft/key_names.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

const DatabaseTable* DeclaredFor(const LinkedInput& input, const std::string& name) {
  const auto same = [&](const DatabaseTable& table) { return Folded(table.name) == Folded(name); };
  const auto found = std::ranges::find_if(input.declared, same);
  return found == input.declared.end() ? nullptr : &*found;
}

std::vector<std::string> PrimaryKey(const PublicTable& table, const LinkedInput& input) {
  const DatabaseTable* declared = DeclaredFor(input, table.name);
  return table.key.empty() && declared != nullptr ? declared->primary_key : table.key;
}

void RefusePrivateKeys(const PublicTable& table, const TableInfo& info, const LinkedInput& input,
                       const LinkedSchema& schema) {
  for (const PrivateTable& other : schema.tables) {
    const auto refuse = [&](const std::string& column) {
      FailInput(
          In(info.source),
          "this table is public, and its column {} points to the private table {}, whose keys "
          "it would publish.\nMake it a child of that table, or leave it out.",
          Named(column), Quoted(other.name));
    };
    if (const DatabaseTable* declared = DeclaredFor(input, table.name)) {
      for (const ForeignKey& key : declared->foreign_keys) {
        if (Folded(key.parent) == Folded(other.name)) refuse(key.columns[0]);
      }
    }
    if (other.key.size() != 1) continue;
    for (const ColumnInfo& column : info.columns) {
      if (IsNamedAsKey(column.name, other.name, other.schema.columns[other.key[0]].name))
        refuse(column.name);
    }
  }
}

std::vector<std::string> KeysIn(TableReader& reader, size_t position, const LinkedSchema& schema) {
  KeyReader key({position}, schema.tables[0].schema.missing);
  TextIndex seen;
  std::vector<std::string> keys;
  for (CellBlock block; reader.Next(block);) {
    for (size_t row = 0; row < block.rows; ++row) {
      const std::optional<std::string_view> text = key.Read(block, row);
      if (!text || seen.Add(*text) < keys.size()) {
        FailInput(reader.info().Where(block.positions[row], position),
                  "{}.\nA table that is referenced needs a different key in every row.",
                  text ? "an earlier row has the same key"
                       : "the key is empty, or a spelling in `missing`");
      }
      keys.emplace_back(block.at(row, position));
    }
    if (keys.size() <= kMaxValues) continue;
    FailInput(
        In(reader.info().source),
        "a public table that is referenced may have at most 10,000 rows.\nReference a coarser "
        "table, or drop the reference.");
  }
  if (keys.empty())
    FailInput(In(reader.info().source), "this table is referenced, and has no rows.");
  SortValues(keys);
  return keys;
}

}  // namespace

void ReadPublicKeys(const LinkedInput& input, LinkedSchema& schema) {
  const Schema reading = schema.PublicReading();
  for (size_t p = 0; p < schema.public_tables.size(); ++p) {
    const PublicTable& table = schema.public_tables[p];
    const std::unique_ptr<TableReader> reader = input.at(table.name).open(&reading);
    RefusePrivateKeys(table, reader->info(), input, schema);
    const std::vector<size_t> positions = PositionsOf(table.key, reader->info());
    std::vector<std::string> keys;
    for (PrivateTable& referring : schema.tables) {
      for (Column& column : referring.schema.columns) {
        if (column.role == Role::kDrop || column.references.empty() ||
            schema.FindPublic(column.references) != p)
          continue;
        if (keys.empty()) keys = KeysIn(*reader, positions[0], schema);
        column.values = keys;
      }
    }
  }
}

DatabaseTable KeysOfPublic(const LinkedSchema& schema, size_t index, const LinkedInput& input) {
  const PublicTable& table = schema.public_tables[index];
  DatabaseTable keys{table.name, PrimaryKey(table, input)};
  const DatabaseTable* declared = DeclaredFor(input, table.name);
  if (declared == nullptr) return keys;
  for (const ForeignKey& key : declared->foreign_keys) {
    const std::optional<size_t> parent = schema.FindPublic(key.parent);
    if (parent && std::ranges::is_permutation(key.parent_columns,
                                              PrimaryKey(schema.public_tables[*parent], input))) {
      keys.foreign_keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace twofold
