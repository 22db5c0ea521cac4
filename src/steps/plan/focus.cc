#include "steps/plan/focus.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace twofold {

std::vector<std::vector<size_t>> FocusColumns(const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(schema.columns.size());
  for (const Column& column : schema.columns) names.push_back(column.name);
  std::vector<std::vector<size_t>> tables;
  for (const std::vector<std::string>& table : schema.focus) {
    std::vector<size_t>& columns = tables.emplace_back();
    for (const std::string& name : table) {
      const std::optional<size_t> c = FindName(name, names);
      const std::string where = fmt::format("{}: `focus` names {}", schema.source, Quoted(name));
      if (!c) FailInput("{}, and there is no such column.{}", where, Suggest(name, names));
      if (schema.columns[*c].derived)
        FailInput("{}, which is derived.\nName its source instead.", where);
      if (schema.columns[*c].role == Role::kDrop)
        FailInput("{}, which is dropped.\nRemove it from `focus`.", where);
      if (std::ranges::count(columns, *c) > 0) FailInput("{} twice in one table.", where);
      columns.push_back(*c);
    }
    std::ranges::sort(columns);
  }
  return tables;
}

}  // namespace twofold
