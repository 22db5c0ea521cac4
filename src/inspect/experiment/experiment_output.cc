#include <fmt/ranges.h>

#include <algorithm>

#include "base/names.h"
#include "inspect/evaluate/figures.h"
#include "inspect/experiment/experiment.h"
#include "inspect/experiment/ranking.h"
#include "output/pages/line_chart.h"

namespace twofold {
namespace {

std::string SizeLabel(size_t rows) {
  return rows % 1000 == 0 ? fmt::format("{}K", rows / 1000) : std::to_string(rows);
}

std::string FullName(const Arm& arm) {
  return arm.epsilon2 > 0 ? arm.name() + " " + arm.group() : arm.name();
}

/// Ranks the groups that start at arm `first`, by each run's mean over the sizes.
Ranking RankGroups(const Experiment& experiment, size_t first, double Scores::* figure) {
  std::vector<std::vector<double>> means(kGroups, std::vector<double>(experiment.runs));
  const size_t sizes = experiment.sizes.size();
  for (size_t group = 0; group < kGroups; ++group) {
    for (size_t size = 0; size < sizes; ++size) {
      const std::vector<double> runs = experiment.Runs(first + group, size, figure);
      for (size_t run = 0; run < runs.size(); ++run) {
        means[group][run] += runs[run] / static_cast<double>(sizes);
      }
    }
  }
  return Rank(means);
}

std::string Outcome(const Experiment& experiment, size_t first, const char* name,
                    double Scores::* figure) {
  const Ranking ranking = RankGroups(experiment, first, figure);
  std::vector<std::string> close;
  for (size_t group = 0; group < kGroups; ++group) {
    if (group != ranking.winner && !ranking.ClearlyBehind(group)) {
      close.push_back(kArms[group].group());
    }
  }
  const MeanInterval& lead = ranking.gaps[ranking.second];
  return fmt::format(
      "{} {}, averaged over the sizes, {} won.\n  It leads {} by {:.3g} ± {:.3g}.\n  {}.\n",
      first == 0 ? "By" : "With a curator, by", name, kArms[ranking.winner].group(),
      kArms[ranking.second].group(), lead.mean, lead.margin,
      close.empty() ? "Its lead over every other group exceeds the noise"
                    : fmt::format("Its lead is within the noise over {}", fmt::join(close, ", ")));
}

Line LineOf(const Experiment& experiment, size_t arm, std::string name, size_t style, bool mean) {
  Line line{.name = std::move(name), .style = style};
  for (size_t size = 0; size < experiment.sizes.size(); ++size) {
    const std::vector<double> runs = experiment.Runs(arm, size, &Scores::kl);
    const MeanInterval point = mean ? IntervalOfMean(runs) : MeanInterval{runs[0]};
    line.values.push_back(point.mean);
    line.margins.push_back(point.margin);
  }
  return line;
}

}  // namespace

std::string ResultsCsv(const Experiment& experiment) {
  std::string csv = "method,epsilon1,epsilon2,epsilon_actual,rows,run,kl,kl_normal,tvd2\n";
  for (size_t a = 0; a < kArms.size(); ++a) {
    const Arm& arm = kArms[a];
    for (size_t size = 0; size < experiment.sizes.size(); ++size) {
      for (size_t run = 0; run < experiment.runs; ++run) {
        const Scores& scores = experiment.scores[a][size][run];
        csv += fmt::format("{},{},{},{},{},{},{:.6g},{:.6g},{}\n", arm.name(), arm.epsilon1,
                           arm.epsilon2, experiment.epsilon_actual[a], experiment.sizes[size],
                           run + 1, scores.kl, scores.kl_normal,
                           scores.tvd2 ? fmt::format("{:.6g}", *scores.tvd2) : "");
      }
    }
  }
  return csv;
}

std::string ExperimentFigure(const Experiment& experiment) {
  LineChart chart{
      .title = "Mean KL divergence of a column, original against release (lower is better)",
      .footnote = fmt::format(
          "{}, each with ε1 + ε2 = 1. Bars are 95% intervals of the mean. Both axes are "
          "logarithmic. Computed from the original: outside the guarantee.",
          Counted(experiment.columns, "column")),
      .x_name = "rows"};
  for (const size_t rows : experiment.sizes) chart.x.emplace_back(rows, SizeLabel(rows));
  Panel single{.title = "(a) secondary at (ε1, ε2): one run"};
  Panel mean{.title = fmt::format("(b) secondary: mean of {} runs", experiment.runs),
             .shares_scale = true};
  Panel methods{.title = "(c) All methods at the same total"};
  Panel curated{.title = "(d) secondary with a curator's shares"};
  for (size_t a = 0; a < kFirstCurated; ++a) {
    const Arm& arm = kArms[a];
    if (a < kGroups) {
      curated.lines.push_back(LineOf(experiment, kFirstCurated + a, arm.group(), a, /*mean=*/true));
      single.lines.push_back(LineOf(experiment, a, arm.group(), a, /*mean=*/false));
      mean.lines.push_back(LineOf(experiment, a, arm.group(), a, /*mean=*/true));
    }
    if (arm.epsilon2 > 0 && arm.epsilon1 != kArms[kPapersChoice].epsilon1) continue;
    std::string name = FullName(arm);
    if (arm.chained) name += fmt::format(", true ε {:.2f}", experiment.epsilon_actual[a]);
    const size_t style = a < kGroups ? a : kGroups + methods.lines.size() - 1;
    methods.lines.push_back(LineOf(experiment, a, std::move(name), style, /*mean=*/true));
  }
  chart.panels = {single, mean, methods, curated};
  return RenderSvg(chart);
}

std::string ExperimentText(const Experiment& experiment) {
  std::string text = fmt::format(
      "PRIVATE. Computed from the original, and outside the guarantee.\n\n"
      "Mean kl of {} runs on {}; ε is the most spent on one column.\n{:<21}{:>6}",
      experiment.runs, Counted(experiment.columns, "column"), "", "ε");
  for (const size_t rows : experiment.sizes) text += fmt::format("{:>8}", SizeLabel(rows));
  for (size_t a = 0; a < kArms.size(); ++a) {
    text += fmt::format("\n{:<21}{:>6.3f}", FullName(kArms[a]), experiment.epsilon_actual[a]);
    for (size_t size = 0; size < experiment.sizes.size(); ++size) {
      text += fmt::format("{:>8.4f}", Mean(experiment.Runs(a, size, &Scores::kl)));
    }
  }
  return text + "\n\n" + Outcome(experiment, 0, "kl", &Scores::kl) +
         Outcome(experiment, 0, "kl_normal", &Scores::kl_normal) +
         Outcome(experiment, kFirstCurated, "kl", &Scores::kl) +
         Outcome(experiment, kFirstCurated, "kl_normal", &Scores::kl_normal) +
         fmt::format("The paper's winner on Adult was {}.\n", kArms[kPapersChoice].group());
}

}  // namespace twofold
