#include "inspect/evaluate/findings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/evaluate/changed_values.h"
#include "inspect/evaluate/number_errors.h"
#include "inspect/evaluate/remedies.h"
#include "inspect/evaluate/true_grades.h"
#include "inspect/evaluate/verdict.h"
#include "inspect/evaluate/weight_effect.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/numbers.h"
#include "steps/receipt/grade_scale.h"

namespace twofold {
namespace {

constexpr size_t kMostNamed = 3;

struct JudgedColumn {
  const Json* entry;
  Judgement shares;
  std::optional<Judgement> numbers;

  [[nodiscard]] Judgement worst() const { return std::max(shares, numbers.value_or(shares)); }
  [[nodiscard]] std::string name() const { return Quoted(entry->at("name").get<std::string>()); }
};

/// The protected columns, worst first.
std::vector<JudgedColumn> JudgeColumns(Json& columns) {
  std::vector<JudgedColumn> judged;
  for (Json& column : columns) {
    const auto shares = ErrorsOf(column, "tvd1");
    if (!shares) continue;
    JudgedColumn& one = judged.emplace_back(&column, JudgeShares(*shares));
    if (const auto numbers = NumberErrorsOf(column)) one.numbers = JudgeNumbers(*numbers);
    column["judgement"] = Name(one.worst().level);
  }
  std::ranges::stable_sort(judged, std::greater(), &JudgedColumn::worst);
  return judged;
}

/// Tells of the worst columns of numbers in their own units.
std::optional<std::string> OnNumbers(std::vector<JudgedColumn> columns) {
  constexpr size_t kQuoted = 3;
  std::erase_if(columns, [](const JudgedColumn& column) { return !column.numbers; });
  if (columns.empty()) return std::nullopt;
  std::ranges::stable_sort(columns, std::greater(), &JudgedColumn::numbers);
  const auto off =
      std::ranges::count_if(columns, [](const auto& one) { return one.numbers->off(); });
  std::string text =
      off == 0 ? "Means and quantiles are close to the original."
               : fmt::format("Means or quantiles are off in {} of {}.", off,
                             Counted(columns.size(), "column of numbers", "columns of numbers"));
  for (const JudgedColumn& column : std::span(columns).first(std::clamp<size_t>(off, 1, kQuoted))) {
    const Json& before = column.entry->at("original");
    const Json& after = column.entry->at("released");
    const auto at = [](const Json& side, double share) {
      return side.at("quantiles").at(fmt::to_string(share)).get<double>();
    };
    const double worst = std::ranges::max(kQuantiles, {}, [&](double share) {
      return std::abs(at(after, share) - at(before, share));
    });
    text += fmt::format(
        " The mean of {} goes from {} to {}, and its {:.0f}th percentile from {} to {}.",
        column.name(), Rounded(before.at("numbers").at("mean")),
        Rounded(after.at("numbers").at("mean")), 100 * worst, Rounded(at(before, worst)),
        Rounded(at(after, worst)));
  }
  return text;
}

/// What the release may be used for, and what not.
class Uses {
 public:
  /// It is fit for a `use` of those of the graded `list` whose grade under `key` is reliable.
  void Add(std::string_view use, std::string_view things, const Json& list, const char* key) {
    size_t total = 0;
    std::vector<std::string> off;
    for (const Json* one : WorstGraded(list)) {
      total += one->contains(key);
      if (one->contains(key) && one->at(key) != Json(kReliable)) off.push_back(QuotedName(*one));
    }
    if (total == 0) return;
    if (off.empty()) {
      fit_.push_back(fmt::format("{} of all {}", use, things));
      return;
    }
    if (off.size() < total) {
      fit_.push_back(fmt::format("{} of {} of the {} {}", use, Grouped(total - off.size()),
                                 Grouped(total), things));
    }
    unfit_.push_back(fmt::format("{} of {}", use, ListOf(off, kMostNamed)));
  }

  /// `groups` says that some values cannot be studied, or is empty.
  [[nodiscard]] std::string Fit(const std::string& groups) const {
    if (fit_.empty()) return "The release is not fit for analysis. No column or pair is reliable.";
    std::string fit = fit_[0];
    for (size_t i = 1; i < fit_.size(); ++i)
      fit += (i + 1 < fit_.size() ? ", for " : ", and for ") + fit_[i];
    return fmt::format(
        "{} fit for {}.{}", groups.empty() ? "The release is" : groups + " Otherwise it is", fit,
        unfit_.empty() ? " Tables of more columns, and small groups, are less accurate." : "");
  }

  /// Names the worst of the rest, after a space.
  [[nodiscard]] std::string Unfit() const {
    return unfit_.empty() || fit_.empty()
               ? ""
               : fmt::format(" It is not fit for {}.", fmt::join(unfit_, "; nor for "));
  }

 private:
  std::vector<std::string> fit_;
  std::vector<std::string> unfit_;
};

/// Adds the `fitness` that the report opens with, and a `conclusion` that names its causes too.
void Conclude(Json& evaluation) {
  Uses uses;
  uses.Add("the shares", "protected columns", evaluation.at("columns"), "grade");
  uses.Add("the means and quantiles", "columns of numbers", evaluation["columns"], "numbers_grade");
  uses.Add("two-way tables", "pairs", evaluation.at("pairs"), "grade");
  const Json changed = evaluation.at("changed_values");
  const std::string fitness =
      uses.Fit(changed.empty() ? ""
                               : fmt::format("The release lost, halved or doubled {}.",
                                             Counted(changed.size(), "group")));
  std::string text =
      evaluation.at("danger").is_null() ? "" : evaluation["danger"].get<std::string>() + " ";
  for (size_t i = 0; i < std::min(changed.size(), kMostNamed); ++i)
    text += DescribeChange(changed[i]) + ". ";
  evaluation["fitness"] = fitness + (uses.Unfit().empty() ? "" : " It is not fit for the rest.");
  evaluation["conclusion"] = text + fitness + uses.Unfit();
}

/// A good mean over many columns can hide a few that are useless.
void NoteFarColumns(const std::vector<JudgedColumn>& columns, std::vector<std::string>& notes) {
  std::vector<std::string> far;
  for (const JudgedColumn& column : columns) {
    if (column.shares.level == Level::kFar)
      far.push_back(fmt::format("{} ({})", column.name(), Percent(column.entry->at("tvd1"))));
  }
  if (!far.empty())
    notes.push_back(fmt::format("Far from the original: {}.", ListOf(far, kMostNamed)));
}

}  // namespace

void AddFindings(const std::optional<std::string>& copying, const Json* receipt, Json& evaluation,
                 std::vector<std::string>& notes) {
  evaluation["danger"] =
      copying ? Json(fmt::format("DANGER: do not publish this release. It {}, so it gives people "
                                 "away, and its accuracy is no merit. Check that this is the right "
                                 "file, and that ε is not far too large.",
                                 *copying))
              : Json();
  Json changed = ChangedValues(evaluation.at("columns"));
  evaluation["changed_values"] = std::move(changed);
  AddTrueGrades(receipt, evaluation);
  Json remedies = Remedies(evaluation, receipt);
  evaluation["remedies"] = std::move(remedies);
  AddWeightEffect(evaluation);

  const std::vector<JudgedColumn> columns = JudgeColumns(evaluation.at("columns"));
  std::vector<Errors> pairs;
  for (const Json& pair : evaluation.at("pairs")) pairs.push_back(*ErrorsOf(pair, "tvd2"));

  Errors mean;
  for (const JudgedColumn& column : columns) {
    const Errors errors = *ErrorsOf(*column.entry, "tvd1");
    mean.released += errors.released / static_cast<double>(columns.size());
    mean.resampled += errors.resampled / static_cast<double>(columns.size());
  }
  const size_t off =
      std::ranges::count_if(columns, [](const auto& one) { return one.worst().off(); });
  std::vector<std::string> verdict = Verdict(mean, ErrorsOf(evaluation, "tvd2"), off);
  for (const auto& paragraph :
       {OnStrongestPairs(pairs), OnNumbers(columns),
        OnLinks(ErrorsOf(evaluation, "tvd_children"), ErrorsOf(evaluation, "tvd_join"))}) {
    if (paragraph) verdict.push_back(*paragraph);
  }
  NoteFarColumns(columns, notes);
  Json worst = Json::array();
  for (const JudgedColumn& column : columns) worst.push_back(column.entry->at("name"));
  Conclude(evaluation);
  evaluation["verdict"] = verdict;
  evaluation["worst_columns"] = std::move(worst);
}

}  // namespace twofold
