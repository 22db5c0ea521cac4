#include "input/typed_match.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/spelling.h"
#include "schema/encoder.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// The value that `text` becomes in a column that is stored as `storage`, if it can be in one.
std::optional<std::string> StoredAs(Storage storage, const std::string& text) {
  // A double would join long whole numbers that an integer keeps apart.
  const std::optional<int64_t> whole = ReadInteger(text);
  if (storage == Storage::kInteger && whole) return std::to_string(*whole);
  std::optional<std::string> reading = TypedReading(text);
  if (!reading) return std::nullopt;
  const Storage kind = ReadBoolean(*reading) ? Storage::kBoolean
                       : ReadReal(*reading)  ? Storage::kReal
                                             : Storage::kDate;
  if (storage == Storage::kInteger) storage = Storage::kReal;
  if (storage == Storage::kTimestamp) storage = Storage::kDate;
  return kind == storage ? reading : std::nullopt;
}

}  // namespace

void RefuseLostSpellings(const Schema& schema, const Column& column, const TableInfo& table,
                         size_t position) {
  const ColumnInfo& stored_as = table.columns[position];
  const Storage storage = stored_as.storage;
  // Arrow's decimals keep their final zeros.
  const bool decimal = stored_as.dialect == Dialect::kArrow && stored_as.type.starts_with("d:");
  if (!table.notation.typed || storage == Storage::kText || decimal || column.binned()) return;
  std::unordered_map<std::string, std::pair<std::string, size_t>> meanings;
  const auto add = [&](const std::string& text, size_t code) {
    const std::optional<std::string> stored = StoredAs(storage, Normalized(text));
    if (!stored) return;
    const auto& [other, other_code] = meanings.try_emplace(*stored, text, code).first->second;
    if (other_code == code) return;
    FailInput(table.Where(position),
              "the cells are not stored as text, so {} and {}, which {} declares, cannot be told "
              "apart.\nRead the column as text, or join the two with `merge`.",
              Quoted(other), Quoted(text), schema.source);
  };
  for (size_t v = 0; v < column.values.size(); ++v) add(column.values[v], v);
  for (const auto& [text, code] : column.merge) add(text, code);
  for (const std::string& text : schema.missing) add(text, column.present());
  for (const std::string& text : column.missing) add(text, column.present());
}

bool MayMatchByType(const Schema& schema, const Column& column, const TableInfo& table,
                    size_t position) {
  if (!table.notation.typed || !(column.other || column.binned())) return false;
  std::vector<std::string> texts = schema.missing;
  if (column.other) std::ranges::copy(DeclaredSpellings(column), std::back_inserter(texts));
  const bool text = table.columns[position].storage == Storage::kText;
  return std::ranges::any_of(texts, [&](const std::string& declared) {
    const std::optional<std::string> reading = TypedReading(Normalized(declared));
    return reading && (text || *reading != LooseSpelling(declared));
  });
}

}  // namespace twofold
