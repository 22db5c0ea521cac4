#include <memory>

#include "base/fail.h"
#include "base/names.h"
#include "step.h"
#include "steps/serve/survey_server.h"

namespace twofold::cli {

constexpr size_t kDefaultPort = 8080;

void DeclareServe(Command& command) {
  struct Arguments {
    std::string plan;
    std::string output;
    std::optional<size_t> port;
    bool quiet = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.Required("--plan", "PLAN", arguments->plan, "From `twofold plan`");
  command.Required("-o,--output", "REPORTS", arguments->output, "Reports are appended to it");
  command.Option("--port", "N", arguments->port, "On 127.0.0.1; 8080 by default, 0 for a free one");
  command.Flag("--quiet", arguments->quiet, "Only the address, warnings and errors");
  command.Example("twofold serve --plan plan.json -o reports.jsonl");
  command.OnRun([arguments](Console& console) {
    console.set_quiet(arguments->quiet);
    const size_t port = arguments->port.value_or(kDefaultPort);
    if (port > UINT16_MAX) FailUsage("--port must be from 0 to {}.", UINT16_MAX);
    if (arguments->output == "-") FailUsage("-o must name a file, to which reports are appended.");
    const std::shared_ptr<const Plan> plan = LoadSharedPlan(arguments->plan);
    const auto announce = [&](const std::string& address) {
      console.Say(fmt::format("{}Appending reports to {}. Stop with Ctrl-C.\n", DescribePlan(*plan),
                              arguments->output));
      console.Print(address + "\n");
    };
    const uint64_t received =
        ServeSurvey(*plan, arguments->output, static_cast<uint16_t>(port), announce, console);
    console.Say(
        fmt::format("Appended {} to {}.\n", Counted(received, "report"), arguments->output));
    return 0;
  });
}

}  // namespace twofold::cli
