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
          "{0}: column {1} is kept, and its `applies_if` names the protected column {2}. Whether "
          "{1} has an answer would give {2} away.\nProtect {1} too, or remove its `applies_if` so "
          "that everybody is asked, and make the plan again.",
          schema.source, Quoted(column.name), Quoted(other.name));
    }
  }
}

}  // namespace twofold
