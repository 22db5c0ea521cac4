#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "output/tables/output_set.h"
#include "verbs/steps.h"

namespace twofold::cli {

/// The arguments of the steps that read reports: tally, fit and restore.
struct StepArguments {
  std::vector<std::string> reports;
  std::string output;
  bool skip_invalid = false;
  bool force = false;
  bool quiet = false;
  std::optional<size_t> threads;

  /// Declares all but the first two, which each verb describes in its own words.
  void Declare(Command& command);

  [[nodiscard]] Intake intake() const;
  [[nodiscard]] ReportSources sources() const;
  /// The files of `reports`, and `others`: what no output may replace.
  [[nodiscard]] std::vector<std::filesystem::path> Inputs(
      const std::vector<std::optional<std::string>>& others) const;
};

/// The JSON of a stored file, or of standard input for "-".
[[nodiscard]] Json LoadStored(const std::string& path);
[[nodiscard]] std::shared_ptr<const Plan> LoadSharedPlan(const std::string& path);
[[nodiscard]] Tally LoadTally(const std::string& path);

/// The lines of a summary that say what a plan spends, and what it sends unprotected.
[[nodiscard]] std::string DescribePlan(const Plan& plan);

/// What a summary calls the output at `path`.
[[nodiscard]] std::string OutputName(const std::string& path);

}  // namespace twofold::cli
