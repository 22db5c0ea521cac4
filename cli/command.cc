#include "command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/text.h"
#include "twofold/version.h"

namespace twofold::cli {
namespace {

using Words = std::vector<std::string>;

template <typename T>
T ParseNumber(const std::string& flag, const std::string& text, const char* expected) {
  T value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) {
    FailUsage("{} takes {}, not \"{}\".", flag, expected, text);
  }
  return value;
}

std::string ParseSeparator(const std::string& flag, const std::string& text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text.size() != 1 || text.find_first_of("\"\n\r") == 0) {
    FailUsage("{} takes one character other than a quote, or \"tab\".", flag);
  }
  return text;
}

/// Commas divide the names. Double quotes protect a name that holds a comma.
Words ParseNames(const std::string& flag, const Words& lists) {
  Words names;
  for (const std::string& list : lists) {
    std::string name;
    bool quoted = false;
    for (const char c : list + ",") {
      if (c == '"') {
        quoted = !quoted;
      } else if (c != ',' || quoted) {
        name += c;
      } else {
        names.push_back(CLI::detail::trim_copy(name));
        if (names.back().empty()) FailUsage("{} has an empty name in its list.", flag);
        name.clear();
      }
    }
    if (quoted) FailUsage("{} has a quote that is not closed.", flag);
  }
  return names;
}

Request::Value ParseValue(const OptionRow& row, const Words& words) {
  const std::string flag = AsFlag(row.name);
  switch (row.type) {
    case OptionType::kNumber:
      return ParseNumber<double>(flag, words[0], "a number");
    case OptionType::kCount:
      return ParseNumber<size_t>(flag, words[0], "a whole number");
    case OptionType::kText:
    case OptionType::kName:
      return words[0];
    case OptionType::kSeparator:
      return ParseSeparator(flag, words[0]);
    case OptionType::kNames:
      return ParseNames(flag, words);
    case OptionType::kReports:
      return ReportParts(words.begin(), words.end());
    default:
      return std::filesystem::path(words[0]);
  }
}

void SetSwitch(std::string_view name, Request& request) {
  const bool on = !name.starts_with("no-");
  if (!on) name.remove_prefix(3);
  if (request.Get<bool>(name) == !on) FailUsage("--{0} and --no-{0} exclude each other.", name);
  request.Set(name, on);
}

/// Makes `app` put the option of `row` into `request`.
void Declare(const OptionRow& row, CLI::App& app, Request& request) {
  const std::string names = row.is_argument()      ? std::string(row.value)
                            : row.name == "output" ? "-o,--output"
                                                   : AsFlag(row.name);
  const auto set = [&](const Words& words) { request.Set(row.name, ParseValue(row, words)); };
  CLI::Option* option = nullptr;
  if (row.type == OptionType::kSwitch) {
    option = app.add_flag_callback(names, [&] { SetSwitch(row.name, request); });
    option->disable_flag_override();
  } else if (row.type == OptionType::kNames || row.type == OptionType::kReports) {
    option = app.add_option_function<Words>(names, set);
    option->allow_extra_args(row.need == Need::kArgument);
  } else {
    option = app.add_option_function<std::string>(names, [set](const auto& word) { set({word}); });
  }
  option->required(!row.is_optional());
}

/// Advice on the first flag that `app` did not know.
std::string SuggestFlag(const CLI::App& app) {
  Words flags;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back(AsFlag(name));
  }
  for (const std::string& word : app.remaining()) {
    if (word.starts_with("--")) return Suggest(word.substr(0, word.find('=')), flags);
  }
  return "";
}

const Verb& FindCommand(const std::string& name) {
  Words names;
  for (const Verb& verb : Verbs()) {
    if (verb.summary.empty()) continue;
    if (verb.name == name) return verb;
    names.emplace_back(verb.name);
  }
  FailUsage("there is no command {}.{}\n`twofold --help` lists the commands.", Quoted(name),
            Suggest(name, names));
}

}  // namespace

std::variant<Request, std::string> ParseCommand(int argc, char** argv) {
  if (argc < 2) FailUsage("no command was given.\n\n{}", ProgramHelp());
  const bool verb_help = argc == 3 && std::string_view(argv[1]) == "help";
  const std::string first = argv[verb_help ? 2 : 1];
  if (first == "--version") return fmt::format("twofold {}\n", Version());
  if (first == "--help" || first == "-h" || first == "help") return ProgramHelp();
  const Verb& verb = FindCommand(first);
  if (verb_help) return VerbHelp(verb, /*all=*/false);

  Request request(verb);
  CLI::App app("", first);
  app.set_help_all_flag("--help-all");
  for (const OptionSection& section : verb.sections) {
    if (section.listed == Listed::kNever) continue;
    for (const OptionRow& row : section.rows) Declare(row, app, request);
  }
  try {
    app.parse(argc - 1, argv + 1);
  } catch (const CLI::CallForHelp&) {
    return VerbHelp(verb, /*all=*/false);
  } catch (const CLI::CallForAllHelp&) {
    return VerbHelp(verb, /*all=*/true);
  } catch (const CLI::ParseError& error) {
    FailUsage("{}.{}\nSee `twofold {} --help`.", error.what(), SuggestFlag(app), verb.name);
  }
  return request;
}

}  // namespace twofold::cli
