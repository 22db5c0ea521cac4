#include <memory>

#include "base/json.h"
#include "base/names.h"
#include "output/companion/estimates.h"
#include "step.h"

namespace twofold::cli {

void DeclareEstimate(Command& command) {
  struct Arguments {
    std::string tally;
    std::vector<std::string> by;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.Argument("TALLY", arguments->tally, "From `twofold tally` or `twofold release --tally`");
  command.List("--by", arguments->by, "One column, or two for their joint shares (required)");
  command.Flag("--json", arguments->json, "Print JSON, with the unbiased estimates too");
  command.Example("twofold estimate tally.json --by sex,smoker");
  command.OnRun([arguments](Console& console) {
    if (arguments->by.empty()) FailUsage("--by is required.\nSee `twofold estimate --help`.");
    const Tally tally = LoadTally(arguments->tally);
    const Json estimate = EstimateShares(tally, arguments->by);
    console.Print(arguments->json ? FormatJson(estimate) : EstimateText(estimate));
    if (!arguments->json) {
      console.Say(fmt::format("Shares of {}, with 95% intervals.\n",
                              Counted(tally.rows(), "person", "people")));
    }
    return 0;
  });
}

}  // namespace twofold::cli
