#include "steps/plan/kept_questions.h"
#include "steps/serve/survey_server.h"
#include "verbs/delivery.h"
#include "verbs/plan_facts.h"

namespace twofold {

void ServeVerb(const Job& job, Delivery& result) {
  constexpr size_t kDefaultPort = 8080;
  const size_t port = job.Count("port").value_or(kDefaultPort);
  const std::string output = *job.Path("output");
  if (output == "-") FailUsage("-o must name a file, to which reports are appended.");
  const Keying sign_in = job.keying();
  if (sign_in.key && !sign_in.id) {
    FailUsage("{} has no effect without {}.", Option("key"), Option("id"));
  }
  if (job.On("kiosk") && sign_in.id) {
    FailUsage("{} and {} exclude each other: a kiosk sends the reports of many people.",
              Option("kiosk"), Option("id"));
  }
  const std::shared_ptr<const Plan> plan = job.plan_to_collect();
  CheckKeptQuestions(plan->schema);
  const SurveyOptions options{output, port, job.On("kiosk"), sign_in,
                              Language(plan->schema.language, Language::Use::kSurvey,
                                       job.Path("sentences"), job.monitor())};
  const auto announce = [&](const std::string& address) {
    job.context().announce({.figures = Figures{.text = address + "\n"},
                            .summary = fmt::format("{}Appending reports to {}. Stop with Ctrl-C.\n",
                                                   DescribePlan(*plan), output)});
  };
  const uint64_t received = ServeSurvey(*plan, options, announce, job.monitor());
  result.closing = fmt::format("Appended {} to {}.\n", Counted(received, "report"), output);
}

}  // namespace twofold
