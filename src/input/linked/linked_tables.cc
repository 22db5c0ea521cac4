#include "input/linked/linked_tables.h"

#include "base/fail.h"
#include "base/text.h"
#include "input/reblock.h"

namespace twofold {

std::vector<std::string> LinkedInput::names() const {
  std::vector<std::string> found;
  found.reserve(tables.size());
  for (const auto& [name, table] : tables) found.push_back(name);
  return found;
}

const TableSource& LinkedInput::at(const std::string& name) const {
  const std::vector<std::string> known = names();
  if (const std::optional<size_t> index = FindName(name, known)) return tables.at(known[*index]);
  FailInput(In(source), "there is no table {}, which the schema declares.{}", Quoted(name),
            Suggest(name, known));
}

LinkedInput Repeatable(LinkedInput input) {
  for (auto& [name, table] : input.tables) {
    if (!table.repeatable) table = HeldInMemory(*table.open(nullptr));
  }
  return input;
}

}  // namespace twofold
