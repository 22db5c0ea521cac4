#include <fmt/format.h>

#include "command.h"

namespace twofold::cli {
namespace {

/// "REPORTS...", "--force" or "-o, --output FILE". The `brief` one has a single flag.
std::string Spelling(const OptionRow& row, bool brief) {
  if (row.is_argument()) {
    if (brief && row.is_optional()) return fmt::format("[{}]", row.value);
    return fmt::format("{}{}", row.value, row.type == OptionType::kReports ? "..." : "");
  }
  std::string flag = fmt::format("--{}", row.name);
  if (row.name == "output") flag = brief ? "-o" : "-o, " + flag;
  return row.value.empty() ? flag : fmt::format("{} {}", flag, row.value);
}

}  // namespace

std::string ProgramHelp() {
  std::string text =
      "Publish tables of people under differential privacy.\n\n"
      "Usage: twofold COMMAND [options]\n";
  for (const Verb& verb : Verbs()) {
    if (!verb.summary.empty()) text += fmt::format("  {:<11} {}\n", verb.name, verb.summary);
  }
  return text +
         "\n`twofold COMMAND --help` describes a command; `twofold --version` gives the version.\n"
         "\nExample:\n  twofold release " +
         std::string(VerbNamed("release").example) + "\n";
}

std::string VerbHelp(const Verb& verb, bool all) {
  std::string usage;
  std::string body;
  std::string omitted;
  for (const OptionSection& section : verb.sections) {
    if (section.listed == Listed::kNever) continue;
    if (section.listed == Listed::kInHelpAll && !all) {
      omitted += fmt::format("{}{}", omitted.empty() ? "" : ", ", section.title);
      continue;
    }
    if (!body.empty()) body += fmt::format("{}:\n", section.title);
    for (const OptionRow& row : section.rows) {
      if (row.need != Need::kOptional) usage += " " + Spelling(row, /*brief=*/true);
      body += fmt::format("  {:<22} {}\n", Spelling(row, /*brief=*/false), row.help);
    }
  }
  constexpr size_t kRoom = 60;
  if (omitted.size() > kRoom) omitted = omitted.substr(0, omitted.rfind(',', kRoom)) + " and more";
  if (!omitted.empty()) body += fmt::format("  {:<22} Also: {}\n", "--help-all", omitted);
  return fmt::format("{0}\n\nUsage: twofold {1}{2} [options]\n{3}\nExample:\n  twofold {1} {4}\n",
                     verb.summary, verb.name, usage, body, verb.example);
}

}  // namespace twofold::cli
