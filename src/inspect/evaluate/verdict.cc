#include "inspect/evaluate/verdict.h"

#include <fmt/format.h>

#include <algorithm>

namespace twofold {
namespace {

// One resample is itself noisy, so an error within this factor of it counts as no larger.
constexpr double kSamplingMargin = 1.5;
constexpr double kClose = 0.05;
constexpr double kRough = 0.15;

std::string OnColumns(const Errors& errors) {
  const char* judgement = errors.released <= kSamplingMargin * errors.resampled
                              ? "Single columns are as accurate as a second sample would be."
                          : errors.released <= kClose ? "Single columns are close to the original."
                          : errors.released <= kRough ? "Single columns are only roughly right."
                                                      : "Single columns are far from the original.";
  return fmt::format(
      "{} On average {:.1f}% of the rows would have to change for a column's shares to match; "
      "resampling the original gives {:.1f}%.",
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

bool IsFar(const Errors& column) {
  return column.released > std::max(kRough, kSamplingMargin * column.resampled);
}

std::vector<std::string> Verdict(const Errors& columns, const std::optional<Errors>& pairs) {
  std::vector<std::string> paragraphs = {OnColumns(columns)};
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
