#include "steps/restore/regrow.h"

#include <algorithm>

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
    rules_.emplace_back(table.schema);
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
  if (table > 0 && !rules_[table].empty()) ObeyRules(table, person);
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
  constexpr int kAttempts = 64;
  const std::vector<Record::Part::Cell>& cells = record_.parts[table].cells;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (rules_[table].Allow(person.row)) return;
    for (const auto [column, place] : cells) person.row[column] = CodeAt(place, false, person);
  }
  const auto weigh = [&](size_t column) {
    return Weights(std::ranges::find(cells, column, &Record::Part::Cell::column)->place, person.z);
  };
  rules_[table].Repair(person.row, weigh, person.random);
}

std::vector<double> Regrower::Weights(size_t place, size_t z) const {
  const ColumnModel& column = model_.columns[place];
  std::vector<double> weights(sizes_[place]);
  for (size_t v = 0; v < weights.size(); ++v) {
    // A class of people without rows may give every value nothing.
    constexpr double kFloor = 1e-30;
    weights[v] = column.by_class[v * model_.classes() + z] * column.weights[v] + kFloor;
  }
  return weights;
}

}  // namespace twofold
