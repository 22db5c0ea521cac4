#include "steps/plan/kept_questions.h"

#include "base/fail.h"
#include "base/text.h"

namespace twofold {

void CheckKeptQuestions(const Schema& schema) {
  for (const Column& column : schema.columns) {
    if (column.role != Role::kKeep) continue;
    for (const ColumnCodes& term : column.applies_if) {
      const Column& other = schema.columns[term.column];
      if (!other.is_protected()) continue;
      FailInput(
          In(schema.source),
          "column {0} is kept, and its `applies_if` names the protected column {1}. Whether "
          "{0} has an answer would give {1} away.\nProtect {0} too, or remove its `applies_if` so "
          "that everybody is asked, and make the plan again.",
          Named(column.name), Named(other.name));
    }
  }
}

}  // namespace twofold
