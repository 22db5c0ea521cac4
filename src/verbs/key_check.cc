#include "verbs/key_check.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "input/typed_match.h"
#include "privacy/mechanism/arithmetic.h"
#include "steps/plan/group_questions.h"

namespace twofold {
namespace {

constexpr std::string_view kNewKey =
    "A new key from `twofold keygen` draws fresh noise, and spends ε again.";

/// Whether a code that `stored` marks as missing is read as a value of `column`.
bool ReadsMissingCodes(const Column& column, const ColumnInfo& stored) {
  if (!IsPackage(stored.dialect)) return false;
  const auto is_missing = [&](const std::string& code) { return IsMissingCode(stored, code); };
  const auto is_value = [&](const ValueLabel& entry) {
    return !entry.cell.empty() && is_missing(entry.code);
  };
  return std::ranges::any_of(column.binned() ? column.special : column.values, is_missing) ||
         std::ranges::any_of(stored.value_labels, is_value);
}

}  // namespace

void CheckKeyForCurator(const Keying& keying) {
  if (keying.age == KeyAge::kCurrent) return;
  FailUsage(
      "the key is from before version 2.0, in which a curator measures other tables, so it cannot "
      "repeat its noise. {}",
      kNewKey);
}

void CheckKeyArithmetic(const StoredKey& key) {
  if (key.arithmetic.empty() || key.arithmetic == ArithmeticFingerprint()) return;
  FailUsage(
      "the key was made on a machine that rounds numbers differently, so a curator's noise might "
      "not repeat here.\nRelease on a machine like that one.\n{}",
      kNewKey);
}

void CheckKeyForRelease(const Keying& keying, const Budget& budget, const Plan& plan) {
  if (plan.curated()) CheckKeyForCurator(keying);
  if (keying.age != KeyAge::kCurrent && plan.records) {
    FailUsage(
        "the key is from before version 2.0, which asked people with several rows other questions, "
        "so it cannot repeat its noise. {}",
        kNewKey);
  }
  if (keying.age == KeyAge::kVersion1 && !budget.question_columns && plan.grouped()) {
    FailUsage(
        "the key is from version 1.0, which asked at most two columns in a question.\nPass {} 2 "
        "to repeat its noise. {}",
        Option("question-columns"), kNewKey);
  }
  const size_t asked = std::ranges::count_if(plan.schema.columns, &Column::is_protected);
  if (keying.age != KeyAge::kCurrent && asked > kMostFreelyGrouped &&
      plan.preset().ask == Preset::Ask::kSubset && budget.epsilon &&
      plan.budget.question_columns > 2) {
    FailUsage(
        "the key is from before version 2.0, which groups the columns of so wide a table "
        "otherwise, so it cannot repeat its noise. {}",
        kNewKey);
  }
}

void CheckKeyForPlan(const Keying& keying, bool grouped_by_default) {
  if (keying.age == KeyAge::kCurrent || !grouped_by_default) return;
  FailUsage(
      "the key is from before version 2.0, when `plan` asked at most two columns in a question by "
      "default. This plan asks more.\nTo repeat the key's noise, use the plan of that time, or "
      "make it again with {} and {} 2. {}",
      Command("twofold plan"), Option("question-columns"), kNewKey);
}

void CheckKeyForTable(const Keying& keying, const Schema& schema, const TableShape& table) {
  if (keying.age == KeyAge::kCurrent) return;
  for (size_t c = 0; c < table.positions.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!table.positions[c] || column.role == Role::kDrop) continue;
    const ColumnInfo& stored = table.info.columns[*table.positions[c]];
    if (keying.age == KeyAge::kVersion1 && ReadsMissingCodes(column, stored)) {
      FailUsage(
          "the key is from version 1.0, which read the missing codes of column {} in {} as "
          "missing. They are now values, so it cannot repeat its noise. {}",
          Named(column.name), table.info.source, kNewKey);
    }
    if (stored.read_otherwise_before ||
        MayMatchByType(schema, column, table.info, *table.positions[c])) {
      FailUsage(
          "the key is from before version 2.0, which read column {} in {} otherwise, so it cannot "
          "repeat its noise. {}",
          Named(column.name), table.info.source, kNewKey);
    }
  }
}

}  // namespace twofold
