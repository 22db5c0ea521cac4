#include <memory>

#include "base/fail.h"
#include "privacy/random/key_file.h"
#include "step.h"

namespace twofold::cli {

void DeclareKeygen(Command& command) {
  struct Arguments {
    std::string output;
    bool force = false;
    bool quiet = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.Required("-o,--output", "FILE", arguments->output, "Readable by its owner alone");
  command.Flag("--force", arguments->force, "Replace an existing key, which is then lost");
  command.Flag("--quiet", arguments->quiet, "No summary");
  command.Example("twofold keygen -o secret.key");
  command.OnRun([arguments](Console& console) {
    console.set_quiet(arguments->quiet);
    OutputSet outputs({}, arguments->force);
    outputs.Stage(arguments->output, /*secret=*/true).Write(NewKeyFile());
    outputs.Commit();
    console.Say(fmt::format("Wrote a key to {}. It undoes the noise: guard it like the raw data.\n",
                            OutputName(arguments->output)));
    return 0;
  });
}

}  // namespace twofold::cli
