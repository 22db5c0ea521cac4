#include "steps/domains/findings.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

using enum CellKind;
using Kinds = std::initializer_list<CellKind>;

constexpr Kinds kNumberKinds = {kWhole, kDecimal, kDigitMonth, kDigitDate};
constexpr Kinds kAllButText = {kWhole, kDecimal,   kPadded, kDigitMonth, kDigitDate,
                               kDate,  kTimestamp, kMonth,  kTime,       kDuration};

/// The type that most cells have, unless they are text or codes.
std::optional<ColumnType> TypeOf(const Findings& findings) {
  const double all = findings.People(kAllButText);
  if (all <= 0 || 4 * findings.Rare({kText}).people > all) return std::nullopt;
  // A few numbers among many words were typed in the wrong place.
  const auto words = std::ranges::count(findings.common, kText, &CommonValue::kind);
  if (findings.People({kText}) > (words > 3 ? 9 : 49) * all) return std::nullopt;
  const auto share = [&](Kinds kinds) { return findings.People(kinds) / all; };
  if (share({kDigitMonth, kMonth}) > 0.9) return ColumnType::kMonth;
  if (share({kDigitMonth, kDigitDate}) > 0.9) return ColumnType::kDate;
  // A column of dates may hold years and months too.
  if (share({kDate, kTimestamp, kMonth}) > 0.2)
    return share({kTimestamp}) > 0.1 ? ColumnType::kTimestamp : ColumnType::kDate;
  if (share({kTime, kDuration}) > 0.5) {
    const bool lasts = share({kDuration}) > 0 || NamesDuration(findings.open->column.name);
    return lasts ? ColumnType::kDuration : ColumnType::kTime;
  }
  if (share({kPadded}) > 0.01) return std::nullopt;
  return share({kDecimal}) > 0 ? ColumnType::kDecimal : ColumnType::kInteger;
}

/// Whether nobody is left out by a short list, which does not hold nearly every person's own value.
bool HasFewValues(const Findings& findings) {
  const auto count = static_cast<double>(
      std::ssize(findings.common) - std::ranges::count(findings.common, kText, &CommonValue::kind));
  return findings.Rare(kAllButText).people == 0 &&
         (count <= 10 || (count <= 20 && 2 * count <= findings.People(kAllButText)));
}

/// Whether some common values are as "V57" is, which makes the numbers beside them codes too.
bool HasLetteredCodes(const Findings& findings) {
  constexpr std::ptrdiff_t kMostSpecial = 60;
  const auto lettered = [](const CommonValue& value) {
    return value.kind == kText && value.text[0] >= 'A' && IsDigit(value.text.back()) &&
           value.text.find(' ') == std::string::npos;
  };
  return std::ranges::count_if(findings.common, lettered) >= 3 ||
         std::ranges::count(findings.common, kText, &CommonValue::kind) > kMostSpecial;
}

char ChooseMark(const std::vector<Count>& marks, const OpenColumn& open) {
  const Notation& notation = open.notation;
  const char usual = notation.likely_decimal.value_or(notation.decimal);
  const size_t unusual = usual == '.' ? 1 : 0;
  // Where the mark may not be changed, the other one stops the run, which noise alone must not do.
  const double sure = notation.likely_decimal ? 3 : 5.5;
  if (!marks[unusual].Exceeds(sure) || marks[unusual].people <= marks[1 - unusual].people)
    return usual;
  const char other = usual == '.' ? ',' : '.';
  if (notation.likely_decimal) return other;
  if (!notation.takes_options)
    FailInput(open.where, "these are texts with a decimal comma.\nStore them as numbers.");
  FailInput(open.where, "these numbers do not have \"{}\" as their decimal mark.\nPass {} \"{}\".",
            usual, Option("decimal"), other);
}

/// The most decimals that clearly occur.
int ChooseDigits(const std::vector<Count>& decimals, double least) {
  for (size_t digits = decimals.size() - 1; digits > 0; --digits) {
    if (decimals[digits].Exceeds(3.5) && decimals[digits].people >= least)
      return static_cast<int>(digits);
  }
  return decimals[0].Exceeds(3.5) ? 0 : 2;
}

std::optional<DateOrder> ChooseOrder(const std::vector<Count>& orders, const OpenColumn& open) {
  const auto needed =
      std::ranges::max_element(orders.begin(), orders.end() - 1, {}, &Count::people);
  if (needed->Exceeds(3.5)) return static_cast<DateOrder>(needed - orders.begin());
  if (!orders.back().Exceeds(4.5)) return std::nullopt;
  FailInput(open.where,
            "the order of day, month and year in these dates is unclear.\nGive it with {} dmy, mdy "
            "or ymd.",
            open.notation.takes_options ? Option("date-order") : "`date_order` in a schema:");
}

}  // namespace

Count Findings::Rare(Kinds kinds) const {
  // More of the kind that is commonest needs less evidence than a kind that was not seen.
  const auto commonest =
      std::ranges::max_element(common, {}, [](const CommonValue& v) { return v.count.people; });
  Count sum;
  for (const CellKind kind : kinds) {
    const Count& count = rare[static_cast<size_t>(kind)];
    if (count.Exceeds(commonest != common.end() && commonest->kind == kind ? 2 : 3.25))
      sum += count;
  }
  return sum;
}

Count Findings::Rare() const { return Rare(kAllButText) += Rare({kText}); }

double Findings::People(Kinds kinds) const {
  double people = Rare(kinds).people;
  for (const CommonValue& value : common)
    people += std::ranges::count(kinds, value.kind) > 0 ? value.count.people : 0;
  return people;
}

double ChooseScale(ColumnCounts& counts, size_t column, Findings& findings) {
  const OpenColumn& open = *findings.open;
  const Column& given = open.column;
  const std::optional<ColumnType> type = given.binned() ? given.type : TypeOf(findings);
  if (!type) return 0;
  Scale scale{*type, given.digits, open.notation.decimal,
              open.notation.date_order ? open.notation.date_order : given.date_order};
  const bool numeric = *type < ColumnType::kDate;
  const bool in_digits = 2 * findings.People(kNumberKinds) > findings.People(kAllButText);
  const bool may_list = !given.binned() && !open.dated;
  if (may_list) {
    const NameHint hint = HintOf(given.name);
    const bool named = hint == NameHint::kCode || (hint != NameHint::kNone && !open.chosen);
    // Bins would write 202402 as 2024-02.
    const bool respelled = *type == ColumnType::kMonth && in_digits && findings.Rare().people == 0;
    if (HasFewValues(findings) || HasLetteredCodes(findings) || (named && in_digits) || respelled)
      return 0;
  }

  double spent = 0;
  if (numeric && findings.People({kDecimal}) > 0) {
    scale.decimal = ChooseMark(counts.AskMarks(column, kDetailShare / 2), open);
    spent += kDetailShare / 2;
    if (!given.binned()) {
      scale.digits =
          ChooseDigits(counts.AskDecimals(column, scale.decimal, kDetailShare), counts.least());
      scale.type = scale.digits > 0 ? ColumnType::kDecimal : ColumnType::kInteger;
      spent += kDetailShare;
    }
  } else if (*type == ColumnType::kDate || *type == ColumnType::kTimestamp) {
    if (in_digits && findings.People({kDigitDate}) > 0) {
      scale.order = scale.order.value_or(DateOrder::kYearMonthDay);
    } else if (!scale.order && !open.dated) {
      scale.order = ChooseOrder(counts.AskOrders(column, kDetailShare), open);
      spent += kDetailShare;
    }
  }
  const bool labels = may_list && scale.type <= ColumnType::kDate &&
                      AreLabels(findings.common, scale, findings.People(kAllButText));
  if (!labels) findings.scale = scale;
  return spent;
}

}  // namespace twofold
