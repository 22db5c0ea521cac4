#include "steps/restore/regrow.h"

#include <algorithm>
#include <numeric>

namespace twofold {

struct Regrower::Person {
  const CodeBatch& restored;
  RandomStream& random;
  std::vector<GrownRows>& tables;
  size_t index = 0;
  size_t z = 0;
  std::vector<Code> row;
};

Regrower::Regrower(const LinkedSchema& schema, const Record& record, const Model& model)
    : schema_(schema),
      record_(record),
      model_(model),

      children_(schema.tables.size()),
      sizes_(record.schema.columns.size()) {
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    const Record::Part& part = record.parts[t];
    masks_.emplace_back(table.schema, orders_.emplace_back(DrawOrder(table.schema)));
    for (const auto [column, place] : part.cells)
      sizes_[place] = table.schema.columns[column].size();
    if (!part.count) continue;
    sizes_[*part.count] = table.count.size();
    children_[table.parent()].push_back(t);
  }
  for (size_t place = 0; place < sizes_.size(); ++place) {
    AliasTable& table = given_a_row_.emplace_back(sizes_[place]);
    for (size_t z = 0; sizes_[place] > 0 && z < model.classes(); ++z) table.Add(Weights(place, z));
  }
}

std::vector<GrownRows> Regrower::Regrow(const CodeBatch& records, std::span<const uint16_t> classes,
                                        RandomStream& random) const {
  std::vector<GrownRows> tables(schema_.tables.size());
  for (size_t t = 0; t < tables.size(); ++t)
    tables[t].codes.columns.resize(schema_.tables[t].schema.columns.size());
  for (Person person{records, random, tables}; person.index < records.rows; ++person.index) {
    person.z = classes[person.index];
    Grow(0, /*picked=*/true, person);
  }
  return tables;
}

void Regrower::Grow(size_t table, bool picked, Person& person) const {
  person.row.resize(schema_.tables[table].schema.columns.size());
  for (const auto [column, place] : record_.parts[table].cells) {
    person.row[column] = CodeAt(place, picked, person);
  }
  // The unit's row is never drawn again, and was restored under its rules.
  if (table > 0 && !schema_.tables[table].schema.forbid.empty()) ObeyRules(table, person);
  GrownRows& grown = person.tables[table];
  for (const auto [column, place] : record_.parts[table].cells)
    grown.codes.columns[column].push_back(person.row[column]);
  ++grown.codes.rows;
  if (table > 0)
    grown.parents.push_back(person.tables[schema_.tables[table].parent()].codes.rows - 1);

  for (const size_t child : children_[table]) {
    const std::vector<int64_t>& edges = schema_.tables[child].count.bins;
    const Code bin = CodeAt(*record_.parts[child].count, picked, person);
    const uint64_t rows = edges[bin] + person.random.Below(edges[bin + 1] - edges[bin]);
    const uint64_t restored = picked && rows > 0 ? person.random.Below(rows) : rows;
    for (uint64_t row = 0; row < rows; ++row) Grow(child, row == restored, person);
  }
}

Code Regrower::CodeAt(size_t place, bool picked, Person& person) const {
  if (picked) {
    const Code code = person.restored.columns[place][person.index];
    if (code < sizes_[place]) return code;
  }
  return given_a_row_[place].Draw(person.z, person.random.Next<uint32_t>());
}

void Regrower::ObeyRules(size_t table, Person& person) const {
  const std::vector<Record::Part::Cell>& cells = record_.parts[table].cells;
  const auto holds = [&](const ColumnCodes& term) {
    return std::ranges::binary_search(term.codes, person.row[term.column]);
  };
  for (const size_t column : orders_[table]) {
    std::vector<Code> forbidden;
    for (const Masks::Mask& mask : masks_[table].Of(column)) {
      if (std::ranges::all_of(mask.conditions, holds))
        forbidden.insert(forbidden.end(), mask.codes.begin(), mask.codes.end());
    }
    if (std::ranges::count(forbidden, person.row[column]) == 0) continue;
    std::vector<double> weights =
        Weights(std::ranges::find(cells, column, &Record::Part::Cell::column)->place, person.z);
    for (const Code code : forbidden) weights[code] = 0;
    if (std::ranges::max(weights) == 0) FailDeadEnd(schema_.tables[table].schema, column);
    double point = person.random.Uniform() * std::reduce(weights.begin(), weights.end());
    for (size_t v = 0; v < weights.size() && point >= 0; point -= weights[v++]) {
      if (weights[v] > 0) person.row[column] = static_cast<Code>(v);
    }
  }
}

std::vector<double> Regrower::Weights(size_t place, size_t z) const {
  const ColumnModel& column = model_.columns[place];
  std::vector<double> weights(sizes_[place]);
  for (size_t v = 0; v < weights.size(); ++v) {
    // A class of people without rows may give every value nothing.
    constexpr double kFloor = 1e-30;
    weights[v] = column.by_class[v * model_.classes() + z] + kFloor;
  }
  return weights;
}

}  // namespace twofold
