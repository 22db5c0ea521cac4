#include "step.h"

#include "base/files.h"
#include "base/json.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "steps/plan/plan_io.h"
#include "steps/tally/tally_io.h"

namespace twofold::cli {

void StepArguments::Declare(Command& command) {
  command.Flag("--skip-invalid", skip_invalid, "Count invalid reports and leave them out");
  command.Flag("--force", force, "Replace existing outputs");
  command.Option("--threads", "N", threads, "How many threads to use");
  command.Flag("--quiet", quiet, "Warnings and errors only");
}

Intake StepArguments::intake() const { return {skip_invalid, ThreadCount(threads)}; }

ReportSources StepArguments::sources() const {
  return ReportFiles({reports.begin(), reports.end()});
}

std::vector<std::filesystem::path> StepArguments::Inputs(
    const std::vector<std::optional<std::string>>& others) const {
  std::vector<std::filesystem::path> inputs = ListReportFiles({reports.begin(), reports.end()});
  for (const std::optional<std::string>& other : others) {
    if (other) inputs.emplace_back(*other);
  }
  return inputs;
}

Json LoadStored(const std::string& path) {
  return ParseJson(ReadSmallFile(path == "-" ? "/dev/stdin" : path, kMaxStoredBytes),
                   InputName(path));
}

std::shared_ptr<const Plan> LoadSharedPlan(const std::string& path) {
  return std::make_shared<const Plan>(PlanFromJson(LoadStored(path), InputName(path)));
}

Tally LoadTally(const std::string& path) {
  return TallyFromJson(LoadStored(path), InputName(path));
}

std::string DescribePlan(const Plan& plan) {
  std::string kept;
  for (const Column& column : plan.schema.columns) {
    if (column.role == Role::kKeep) kept += (kept.empty() ? "" : ", ") + Quoted(column.name);
  }
  return fmt::format("ε = {} per person, method {}.\n", plan.epsilon, Name(plan.budget.method)) +
         (kept.empty() ? "" : fmt::format("Sent as they are, unprotected: {}.\n", kept));
}

std::string OutputName(const std::string& path) { return path == "-" ? "standard output" : path; }

}  // namespace twofold::cli
