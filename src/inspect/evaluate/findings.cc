#include "inspect/evaluate/findings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/evaluate/number_errors.h"
#include "inspect/evaluate/verdict.h"
#include "output/pages/numbers.h"

namespace twofold {
namespace {

constexpr size_t kMostListed = 5;

/// The figure `key` of `entry` with those of its yardsticks, if it has one.
std::optional<Errors> ErrorsOf(const Json& entry, const char* key) {
  if (!entry.contains(key) || entry[key].is_null()) return std::nullopt;
  const auto yardstick = [&](const char* name) {
    const Json figure = entry.at(name).value(key, Json());
    return figure.is_null() ? 0 : figure.get<double>();
  };
  return Errors{entry[key], yardstick("resampled"), yardstick("shuffled")};
}

/// "a, b and c", or "a, b, c, d, e and 3 more".
std::string ListOf(std::vector<std::string> items) {
  if (items.size() > kMostListed + 1) {
    items[kMostListed] = fmt::format("{} more", items.size() - kMostListed);
    items.resize(kMostListed + 1);
  }
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : fmt::format("{} and {}", fmt::join(items, ", "), last);
}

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
    if (auto numbers = ErrorsOf(column, "quantile_error")) {
      // Of very many numbers the quantiles rest on a sample, and the mean on all.
      numbers->released = std::max<double>(numbers->released, column.at("mean_error"));
      one.numbers = JudgeNumbers(*numbers);
    }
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
  /// `off` names those of `total` things for which a `use` is not fit.
  void Add(std::string_view use, std::string_view things, size_t total,
           const std::vector<std::string>& off) {
    if (total == 0) return;
    if (off.empty()) {
      fit_.push_back(fmt::format("{} of all {}", use, things));
    } else if (off.size() == total) {
      unfit_.push_back(
          fmt::format("{} of {}", use, total == 1 ? off[0] : fmt::format("any of the {}", things)));
    } else {
      fit_.push_back(fmt::format("{} of {} of the {} {}", use, Grouped(total - off.size()),
                                 Grouped(total), things));
      unfit_.push_back(
          fmt::format("{} of {}", use, off[0].empty() ? "the other pairs" : ListOf(off)));
    }
  }

  [[nodiscard]] std::string Text() const {
    if (fit_.empty()) {
      return "The release is not fit for analysis. No column or pair is close to the original. "
             "More "
             "people, a larger budget or a trusted curator would help.";
    }
    std::string fit = fit_[0];
    for (size_t i = 1; i < fit_.size(); ++i)
      fit += (i + 1 < fit_.size() ? ", for " : ", and for ") + fit_[i];
    return fmt::format("The release is fit for {}. {}", fit,
                       unfit_.empty()
                           ? "Tables of more columns, and small groups, are less accurate."
                           : fmt::format("It is not fit for {}.", fmt::join(unfit_, "; nor for ")));
  }

 private:
  std::vector<std::string> fit_;
  std::vector<std::string> unfit_;
};

std::string Conclusion(const std::vector<JudgedColumn>& columns, const std::vector<Errors>& pairs) {
  std::vector<std::string> shares;
  std::vector<std::string> numbers;
  size_t numeric = 0;
  for (const JudgedColumn& column : columns) {
    if (column.shares.off()) shares.push_back(column.name());
    if (column.numbers && column.numbers->off()) numbers.push_back(column.name());
    numeric += column.numbers.has_value();
  }
  const size_t off = pairs.size() - std::ranges::count_if(pairs, IsFit);
  Uses uses;
  uses.Add("the shares", "protected columns", columns.size(), shares);
  uses.Add("the means and quantiles", "columns of numbers", numeric, numbers);
  uses.Add("two-way tables", "pairs", pairs.size(),
           std::vector<std::string>(off, pairs.size() == 1 ? "the one pair" : ""));
  return uses.Text();
}

/// A good mean over many columns can hide a few that are useless.
void NoteFarColumns(const std::vector<JudgedColumn>& columns, std::vector<std::string>& notes) {
  std::vector<std::string> far;
  for (const JudgedColumn& column : columns) {
    if (column.shares.level == Level::kFar)
      far.push_back(fmt::format("{} ({})", column.name(), Percent(column.entry->at("tvd1"))));
  }
  if (!far.empty()) notes.push_back(fmt::format("Far from the original: {}.", ListOf(far)));
}

}  // namespace

void AddFindings(Json& evaluation, std::vector<std::string>& notes) {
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
  const std::string conclusion = Conclusion(columns, pairs);
  evaluation["conclusion"] = conclusion;
  evaluation["verdict"] = verdict;
  evaluation["worst_columns"] = std::move(worst);
}

}  // namespace twofold
