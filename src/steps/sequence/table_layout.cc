#include "steps/sequence/table_layout.h"

#include <algorithm>

namespace twofold {

TableLayout::TableLayout(const LinkedSchema& linked, const Record& record, const Schema& modelled,
                         size_t t)
    : table(linked.tables[t]),
      part(record.parts[t]),
      record_columns(modelled.columns.size()),
      rules(linked, t),
      masks(rules.schema, rules.order) {
  const auto add = [&](size_t codes) {
    contexts.columns.push_back({.values = std::vector<std::string>(codes)});
  };
  for (const Column& column : modelled.columns)
    add(column.level == RecordLevel::kStep ? 0 : column.size());
  size_t most_places = 1;
  for (const Record::Field& field : part.fields) {
    for (const Step& step : field.steps) most_places = std::max(most_places, step.places);
  }
  add(most_places);
  for (const Record::Field& field : part.fields) {
    widest = std::max(widest, Padded(modelled.columns[field.place].size()));
    // A first row has one more code for its first row, and Chains says what those of the other are.
    add(field.size + 1);
    add((field.steps.empty() || !field.steps.back().dense ? 1 : field.size) + 2);
  }
  for (const auto [of, column] : rules.cells) {
    const size_t owner = of == Of::kParent ? table.parent() : t;
    const std::vector<Record::Field>& fields = record.parts[owner].fields;
    const auto field = std::ranges::find(fields, column, &Record::Field::column);
    // Only the unit has kept columns, and they lie at their own places.
    places.push_back(field == fields.end() ? column : field->place);
  }
}

}  // namespace twofold
