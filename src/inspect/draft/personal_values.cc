#include "inspect/draft/personal_values.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/text_index.h"
#include "input/linked/key_reader.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// A list this short is a category, even in a tiny table.
constexpr size_t kShortList = 15;

struct Ownership {
  struct Value {
    uint64_t rows = 0;
    uint64_t first_owner = 0;
    bool shared = false;
  };

  size_t column;
  size_t position;
  Encoder encoder;
  std::vector<Value> values;

  void Add(std::string_view cell, uint64_t owner) {
    const Code code = encoder.CodeOf(cell);
    if (code >= values.size()) return;
    Value& value = values[code];
    if (value.rows++ == 0) value.first_owner = owner;
    value.shared |= owner != value.first_owner;
  }

  [[nodiscard]] bool personal() const {
    uint64_t shared = 0;
    uint64_t own = 0;
    for (const Value& value : values) (value.shared ? shared : own) += value.rows;
    return own > shared;
  }
};

}  // namespace

void DropPersonalValues(const TableSource& source, const std::vector<std::string>& owner,
                        const std::vector<std::string>& chosen, Draft& draft, Monitor& monitor) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  const TableInfo& info = reader->info();
  std::vector<Ownership> lists;
  for (size_t c = 0; c < draft.schema.columns.size(); ++c) {
    const Column& column = draft.schema.columns[c];
    if (column.values.size() <= kShortList || FindName(column.name, chosen)) continue;
    lists.push_back({c, PositionsOf({column.name}, info)[0],
                     Encoder(column, draft.schema.missing, info.notation),
                     std::vector<Ownership::Value>(column.values.size())});
  }
  KeyReader key(PositionsOf(owner, info), draft.schema.missing);
  for (CellBlock block; !lists.empty() && reader->Next(block);) {
    for (size_t row = 0; row < block.rows; ++row) {
      const uint64_t hash = HashText(key.Read(block, row).value_or(""));
      for (Ownership& list : lists) list.Add(block.at(row, list.position), hash);
    }
    monitor.Progress("Looking for identifiers", 0, 0);
  }
  for (const Ownership& list : lists) {
    if (!list.personal()) continue;
    constexpr std::string_view kWhy = "because most of its values belong to one person each.";
    Column& column = draft.schema.columns[list.column];
    column = {.name = column.name, .role = Role::kDrop};
    draft.remarks[list.column] = fmt::format("Dropped, {}", kWhy);
    monitor.Note(fmt::format("{}, column {}: dropped, {}", info.source, Quoted(column.name), kWhy));
  }
}

}  // namespace twofold
