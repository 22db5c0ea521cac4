#include "twofold/release.h"

#include <memory>

#include "command.h"
#include "shared_options.h"

namespace twofold::cli {

void DeclareRelease(Command& command) {
  struct Arguments {
    std::string input;
    std::string output;
    bool quiet = false;
    ReleaseOptions options;
  };
  const auto arguments = std::make_shared<Arguments>();
  ReleaseOptions& options = arguments->options;
  const auto file = [&](const char* name, std::optional<std::filesystem::path>& path,
                        const char* help) {
    command.Parsed(name, "FILE", [&path](const std::string& text) { path = text; }, help);
  };
  command.Argument("INPUT", arguments->input, "A table, - for standard input, or linked tables");
  command.Required("-o,--output", "FILE", arguments->output, "Its extension gives the format");
  file("--schema", options.schema, "The columns and their values; see `twofold schema`");
  command.Flag("--shuffle", options.shuffle, "Write the rows in random order");
  file("--html", options.html, "Also write a page to publish with the table");
  command.Flag("--force", options.writing.force, "Replace existing outputs");
  AddBudget(command, options.budget);
  AddRoles(command, options.roles);
  AddPeople(command, options.unit, options.grouping);
  command.Section("More outputs", /*rare=*/true);
  file("--receipt", options.receipt, "Instead of OUTPUT.receipt.json");
  file("--tally", options.tally, "The counts of the reports, for `twofold estimate`");
  command.Section("Repeatable runs", /*rare=*/true);
  file("--key", options.key, "From `twofold keygen`; as secret as the input");
  command.Option("--id", "COL", options.id, "With --key: repeat each person's report across waves");
  AddReading(command, options.reading);
  AddWriting(command, options.writing);
  command.Section("Running", /*rare=*/true);
  command.Option("--threads", "N", options.threads, "How many threads to use");
  command.Flag("--quiet", arguments->quiet, "Warnings and errors only");
  command.Example("twofold release people.csv -o public.csv --schema people.toml --epsilon 4");
  command.OnRun([arguments](Console& console) {
    console.set_quiet(arguments->quiet);
    console.Say(Release(arguments->input, arguments->output, arguments->options, console).summary);
    return 0;
  });
}

}  // namespace twofold::cli
