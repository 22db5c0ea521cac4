#include "inspect/evaluate/linked_pair.h"

#include <algorithm>

#include "input/column_match.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// Kept columns that declare values or bins are read as the protected ones are.
LinkedSchema AsCoded(LinkedSchema schema) {
  for (PrivateTable& table : schema.tables) {
    for (Column& column : table.schema.columns) {
      if (!column.is_protected()) column.bands.clear();
      if (column.coded()) {
        column.role = Role::kProtect;
      } else if (!column.weight) {
        column.role = Role::kDrop;
      }
    }
  }
  return schema;
}

/// Drops the columns that the release does not have.
LinkedSchema AsFarAsReleased(LinkedSchema schema, const LinkedInput& released) {
  const LinkedSchema headed = AsReleased(schema);
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const Schema& expected = headed.tables[t].schema;
    const auto positions =
        FindColumns(expected, released.at(schema.tables[t].name).open(&expected)->info());
    for (size_t c = 0; c < positions.size(); ++c) {
      if (!positions[c]) schema.tables[t].schema.columns[c].role = Role::kDrop;
    }
    PrivateTable& table = schema.tables[t];
    const auto lacks = [&](size_t c) { return !positions[c]; };
    if (table.order_by && lacks(*table.order_by)) table.order_by.reset();
    if (std::ranges::any_of(table.schema.sequence.first, lacks, &ColumnCodes::column))
      table.schema.sequence.first.clear();
  }
  return schema;
}

}  // namespace

LinkedSchema AsReleased(LinkedSchema schema) {
  for (PrivateTable& table : schema.tables) {
    table.schema.header = true;
    table.schema.reading = {};
    for (size_t c = 0; c < table.schema.columns.size(); ++c) {
      if (!table.schema.columns[c].bands.empty())
        table.schema.columns[c] = AsPublished(table.schema, c);
    }
  }
  return schema;
}

LinkedPair::LinkedPair(const LinkedSchema& given, const LinkedInput& original,
                       const LinkedInput& released, Monitor& monitor)
    : schema(AsFarAsReleased(given, released)),
      original_schema(AsCoded(schema)),
      released_schema(AsReleased(original_schema)),
      before(original_schema, original, monitor),
      after(released_schema, released, monitor) {}

std::vector<std::string> LinkedPair::CodedNames(size_t t) const {
  std::vector<std::string> names;
  const std::vector<Column>& columns = schema.tables[t].schema.columns;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].coded()) names.push_back(schema.NameOf(t, c));
  }
  return names;
}

}  // namespace twofold
