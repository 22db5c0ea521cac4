#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/spellings.h"
#include "steps/domains/find_domains.h"
#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

constexpr size_t kMostSpecialCodes = 100;
constexpr const char* kHiddenByNoise = "nothing in it is common enough to be found privately.";

double PeopleWith(std::span<const CommonValue> values) {
  double people = 0;
  for (const CommonValue& value : values) people += value.count.people;
  return people;
}

Code Commonest(std::span<const Count> counts) {
  return static_cast<Code>(std::ranges::max_element(counts, {}, &Count::people) - counts.begin());
}

class DomainMaker {
 public:
  DomainMaker(Findings findings, const DomainOptions& options)
      : findings_(std::move(findings)),
        open_(*findings_.open),
        options_(options),
        exact_(findings_.missing().variance == 0),
        domain_{open_.column, open_.where} {}

  Domain Run() {
    column_.open = column_.required = false;
    column_.nullable |= findings_.missing().Exceeds(3);
    // An address leads to a person, however many rows have it.
    std::erase_if(findings_.common, [&](const CommonValue& value) {
      const bool hide = !open_.chosen && IsAddress(value.text);
      if (hide) findings_.rare[static_cast<size_t>(value.kind)] += value.count;
      return hide;
    });
    if (findings_.bins) {
      Bin();
    } else if (Phrase reason = ReasonToDrop(); !reason.empty()) {
      const bool too_rare = Worded(reason) == kHiddenByNoise;
      return {.column = {.name = column_.name, .role = Role::kDrop},
              .where = open_.where,
              .reason = std::move(reason),
              .too_rare = too_rare};
    } else {
      List();
    }
    if (column_.nullable) counts_.push_back(findings_.missing());
    // A rare spelling of missing was counted among the rare values.
    column_.missing_as_other =
        column_.other && !column_.nullable && (!exact_ || !options_.missing.empty());
    if (!exact_ && counts_.size() == column_.size()) {
      // `other` also gets the rare and the missing cells that noise hid.
      counts_[column_.other.value()].variance +=
          4 * findings_.rare[static_cast<size_t>(CellKind::kText)].variance;
      for (const Count& count : counts_) column_.found.push_back({count.people, count.variance});
    }
    return std::move(domain_);
  }

 private:
  [[nodiscard]] Phrase ReasonToDrop() const {
    const std::vector<CommonValue>& common = findings_.common;
    const NameHint hint = open_.chosen ? NameHint::kNone : HintOf(column_.name);
    const double covered = PeopleWith(common);
    const double people = covered + findings_.Rare().people;
    const auto count = static_cast<double>(common.size());
    // A short list that many rows share is a category, whatever its name: "admission_type_id".
    const bool shared =
        2 * covered >= people && count <= 0.7 * people &&
        (hint == NameHint::kPersonId ? count <= 5 : count <= 20 || 10 * count <= people);
    if (hint >= NameHint::kId && people > 0 && !shared) {
      return Say(
          "it looks like an identifier.\nIf it repeats and says whose a row is, give it to "
          "`release` as {}.",
          Option("person"));
    }
    if (!open_.chosen && count > 1 && NamesPeople(column_.name))
      return "it looks like people's names.";
    const auto once = std::ranges::count_if(common, [](auto& v) { return v.count.people < 2; });
    const bool personal = !open_.chosen && (once > 15   ? 2 * once
                                            : once >= 8 ? once + 1
                                                        : 0) > std::llround(people);
    const bool only_blanks = std::ranges::all_of(common, IsBlank, &CommonValue::text);
    if (exact_ && people == covered && !personal && !column_.binned()) return "";
    if (!only_blanks && !personal && !column_.binned()) return "";
    if (!exact_) return kHiddenByNoise;
    return "no value is common enough in it, as with names and free text.\nIf it holds several "
           "answers in a cell, as \"tick all that apply\" gives, split it into one yes-or-no "
           "column for each. Otherwise describe it in a schema.";
  }

  void List() {
    std::vector<CommonValue>& common = findings_.common;
    Count rare = findings_.Rare();
    std::ranges::stable_sort(common, {}, [](const CommonValue& v) { return -v.count.people; });
    for (; common.size() >= kMaxValues; common.pop_back()) rare += common.back().count;
    counts_ = ListValues(common, open_.notation.decimal, open_.labelled, column_);
    // The order of the alphabet must not pass for a ranking.
    if (open_.ranked && column_.coding.measure == MeasureLevel::kUnknown &&
        std::ranges::count(common, CellKind::kText, &CommonValue::kind) > 0) {
      column_.coding.measure = MeasureLevel::kNominal;
    }
    domain_.has_rare = rare.people > 0;
    const size_t place =
        std::ranges::find(column_.values, "other", Folded) - column_.values.begin();
    const bool has_other = place < column_.values.size();
    if (!domain_.has_rare) {
      // A value of its own for what hardly anybody has would be filled by noise.
      if (!exact_) column_.other = has_other ? static_cast<Code>(place) : Commonest(counts_);
      return;
    }
    if (!has_other) {
      const bool taken = FindName("Other", options_.missing) || FindName("Other", column_.missing);
      column_.values.emplace_back(taken ? "(other)" : "Other");
      counts_.emplace_back();
    }
    counts_[place] += rare;
    column_.other = static_cast<Code>(place);
  }

  void Bin() {
    const Scale& scale = *findings_.scale;
    Bins& bins = *findings_.bins;
    column_.type = scale.type;
    column_.digits = scale.digits;
    if (scale.order != open_.notation.date_order) column_.date_order = scale.order;
    column_.bins = bins.edges;
    counts_ = bins.counts;
    const bool dated = scale.type == ColumnType::kDate || scale.type == ColumnType::kTimestamp;
    if (dated && options_.today && NamesBirth(column_.name) &&
        *options_.today >= column_.bins.end()[-2])
      column_.bins.back() = std::min(column_.bins.back(), *options_.today + 1);
    if (scale.type == ColumnType::kTimestamp) {
      for (int64_t& edge : column_.bins) edge *= kSecondsInDay;
      if (findings_.clock && column_.time_bins.empty()) column_.time_bins = findings_.clock->edges;
    }

    Count& unreadable = bins.unreadable;
    for (const CommonValue& value : findings_.common) {
      if (value.kind != CellKind::kText && Reads(value.text)) continue;
      bins.codes.push_back(value);
      unreadable += {-value.count.people, value.count.variance};
    }
    unreadable += {-findings_.spelled_missing.people, findings_.spelled_missing.variance};
    for (const CommonValue& code : bins.codes) {
      const std::string text = Normalized(code.text);
      if (column_.special.size() == kMostSpecialCodes || FindName(text, column_.special) ||
          FindName(text, options_.missing) || FindName(text, column_.missing)) {
        continue;
      }
      column_.special.push_back(text);
      counts_.push_back(code.count);
    }
    RemoveReservedBins(options_.missing, column_);
    domain_.has_rare = unreadable.Exceeds(3) || column_.special.size() == kMostSpecialCodes;
    if (domain_.has_rare) {
      column_.nullable = true;
      findings_.missing() += unreadable;
    }
    if (domain_.has_rare || !exact_) {
      column_.other =
          static_cast<Code>(column_.nullable ? column_.present() : column_.bin_count() / 2);
    }
  }

  [[nodiscard]] bool Reads(const std::string& text) const {
    return ParseUnits(text, column_, {findings_.scale->decimal, findings_.scale->order})
        .has_value();
  }

  Findings findings_;
  const OpenColumn& open_;
  const DomainOptions& options_;
  bool exact_;
  Domain domain_;
  Column& column_ = domain_.column;
  /// The people with each code.
  std::vector<Count> counts_;
};

}  // namespace

Domain MakeDomain(Findings findings, const DomainOptions& options) {
  return DomainMaker(std::move(findings), options).Run();
}

}  // namespace twofold
