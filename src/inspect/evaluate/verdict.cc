#include "inspect/evaluate/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"

namespace twofold {
namespace {

// One resample is itself noisy, so an error within this factor of it counts as no larger.
constexpr double kSamplingMargin = 1.5;
// Up to these, an error is close or rough: in shares of the rows, and in a number's own spread.
constexpr std::array kShareLimits = {0.05, 0.15};
constexpr std::array kNumberLimits = {0.1, 0.3};

Judgement Judge(const Errors& errors, const std::array<double, 2>& limits) {
  return {errors.released <= kSamplingMargin * errors.resampled ? Level::kSampling
          : errors.released <= limits[0]                        ? Level::kClose
          : errors.released <= limits[1]                        ? Level::kRough
                                                                : Level::kFar,
          errors.released / limits[1]};
}

const char* Accuracy(const Errors& errors) {
  constexpr std::array kWords = {"as accurate as a second sample would be", "close to the original",
                                 "only roughly right", "far from the original"};
  return kWords.at(static_cast<size_t>(JudgeShares(errors).level));
}

std::string OnColumns(const Errors& errors, size_t off) {
  const std::string judgement = off > 0 && !JudgeShares(errors).off()
                                    ? fmt::format("close to the original on average, but {} {} not",
                                                  off, off == 1 ? "is" : "are")
                                    : Accuracy(errors);
  return fmt::format(
      "Single columns are {}. On average {:.1f}% of the rows would have to change for a column's "
      "shares to match; resampling the original gives {:.1f}%.",
      judgement, 100 * errors.released, 100 * errors.resampled);
}

const char* JudgePairs(const Errors& errors) {
  if (errors.shuffled <= kSamplingMargin * errors.resampled) {
    return "The original has few relations to keep: on average they are lost in sampling noise.";
  }
  if (errors.released <= kSamplingMargin * errors.resampled) {
    return "Pairs of columns are as accurate as a second sample would be.";
  }
  const double kept = (errors.shuffled - errors.released) / (errors.shuffled - errors.resampled);
  if (kept >= 2.0 / 3) return "Most of the relations between columns survive.";
  if (kept >= 1.0 / 3) return "The relations between columns survive in part.";
  if (kept > 0) return "Pairs of columns are little better than if all relations were lost.";
  return "Pairs of columns are no better than if all relations were lost.";
}

}  // namespace

std::optional<Errors> ErrorsOf(const Json& entry, const char* key) {
  if (!entry.contains(key) || entry[key].is_null()) return std::nullopt;
  const auto yardstick = [&](const char* name) {
    const Json figure = entry.at(name).value(key, Json());
    return figure.is_null() ? 0 : figure.get<double>();
  };
  return Errors{entry[key], yardstick("resampled"), yardstick("shuffled")};
}

std::optional<Errors> NumberErrorsOf(const Json& column) {
  std::optional<Errors> errors = ErrorsOf(column, "quantile_error");
  // Of very many numbers the quantiles rest on a sample, and the mean on all.
  if (errors) errors->released = std::max<double>(errors->released, column.at("mean_error"));
  return errors;
}

std::string_view Name(Level level) {
  constexpr std::array kNames = {"as a second sample", "close", "rough", "far"};
  return kNames.at(static_cast<size_t>(level));
}

Judgement JudgeShares(const Errors& errors) { return Judge(errors, kShareLimits); }
Judgement JudgeNumbers(const Errors& errors) { return Judge(errors, kNumberLimits); }

bool LostItsRelation(const Errors& pair) {
  const bool related = pair.shuffled > 2 * kSamplingMargin * pair.resampled;
  return related && pair.released > (pair.shuffled + pair.resampled) / 2;
}

std::optional<std::string> OnLinks(const std::optional<Errors>& children,
                                   const std::optional<Errors>& joins) {
  if (!children) return std::nullopt;
  std::string text = fmt::format(
      "The numbers of rows for each parent are {}. Their error is {:.1f}%, against {:.1f}% for "
      "resampling people.",
      Accuracy(*children), 100 * children->released, 100 * children->resampled);
  if (!joins) return text;
  const std::string_view judgement = JudgePairs(*joins);
  return text + fmt::format(
                    " Across the joins, {}{} A parent's column with a child's has a mean error of "
                    "{:.1f}%, against {:.1f}% "
                    "for resampling and {:.1f}% for shuffling.",
                    static_cast<char>(judgement[0] - 'A' + 'a'), judgement.substr(1),
                    100 * joins->released, 100 * joins->resampled, 100 * joins->shuffled);
}

std::vector<std::string> Verdict(const Errors& columns, const std::optional<Errors>& pairs,
                                 size_t off) {
  std::vector<std::string> paragraphs = {OnColumns(columns, off)};
  if (pairs) {
    paragraphs.push_back(fmt::format(
        "{} The mean error of a pair is {:.1f}%, against {:.1f}% for resampling and {:.1f}% for "
        "shuffling each column, which leaves single columns exact.",
        JudgePairs(*pairs), 100 * pairs->released, 100 * pairs->resampled, 100 * pairs->shuffled));
  }
  return paragraphs;
}

std::optional<std::string> OnStrongestPairs(std::vector<Errors> pairs) {
  if (pairs.size() < 6) return std::nullopt;
  std::ranges::sort(pairs, {}, [](const Errors& pair) { return pair.resampled - pair.shuffled; });
  pairs.resize(std::max<size_t>(2, pairs.size() / 10));
  Errors mean;
  for (const Errors& pair : pairs) {
    mean.released += pair.released / static_cast<double>(pairs.size());
    mean.resampled += pair.resampled / static_cast<double>(pairs.size());
    mean.shuffled += pair.shuffled / static_cast<double>(pairs.size());
  }
  if (mean.shuffled <= kSamplingMargin * mean.resampled) return std::nullopt;
  const double kept = (mean.shuffled - mean.released) / (mean.shuffled - mean.resampled);
  return fmt::format(
      "The strongest relations {}. The {} most related pairs have a mean error of {:.1f}%, against "
      "{:.1f}% for shuffling.",
      kept >= 2.0 / 3   ? "mostly survive"
      : kept >= 1.0 / 3 ? "survive in part"
                        : "are mostly lost",
      pairs.size(), 100 * mean.released, 100 * mean.shuffled);
}

}  // namespace twofold
