#include "inspect/experiment/experiment.h"

#include "verbs/delivery.h"

namespace twofold {

void ExperimentVerb(const Job& job, Delivery& result) {
  const ExperimentOptions options{job.schema(), job.roles(), job.Count("runs"),
                                  job.Count("threads")};
  const std::filesystem::path folder = *job.Path("output");
  // Two files may join a folder that exists, whatever else it holds.
  std::error_code absent;
  if (folder == "-" || !is_directory(folder, absent)) result.outputs().StageFolder(folder);
  const std::filesystem::path results_path = folder / "results.csv";
  const std::filesystem::path figure_path = folder / "figure1.svg";
  StagedFile& results = result.outputs().Stage(results_path);
  StagedFile& figure = result.outputs().Stage(figure_path);

  const Experiment experiment =
      RunExperiment(job.Table("data", "the frame", job.reading()), options, job.monitor());
  results.Write(ResultsCsv(experiment));
  figure.Write(ExperimentFigure(experiment));
  result.figures = Figures{.text = ExperimentText(experiment)};
  result.closing = fmt::format("Wrote {} and {}.\n", figure_path.string(), results_path.string());
}

}  // namespace twofold
