#pragma once

#include <string>
#include <variant>

#include "verbs/request.h"

namespace twofold::cli {

/// What the command line asks for: a verb to run, or a text to print, such as the help.
[[nodiscard]] std::variant<Request, std::string> ParseCommand(int argc, char** argv);

[[nodiscard]] std::string ProgramHelp();

/// Without `all`, the sections of rare options are only named.
[[nodiscard]] std::string VerbHelp(const Verb& verb, bool all);

}  // namespace twofold::cli
