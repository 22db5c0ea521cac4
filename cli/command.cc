#include "command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/text.h"
#include "twofold/version.h"

namespace twofold::cli {
namespace {

constexpr char kRareMark = '~';

template <typename T>
T ParseNumber(const std::string& names, const std::string& text, const char* expected) {
  T value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) {
    FailUsage("{} takes {}, not \"{}\".", names, expected, text);
  }
  return value;
}

std::string Spelling(const CLI::Option& option) {
  if (option.get_positional())
    return option.get_name() + (option.get_expected_max() > 1 ? "..." : "");
  std::string text;
  for (const std::string& name : option.get_snames()) text += "-" + name + ", ";
  text += "--" + option.get_lnames().at(0);
  if (option.get_expected_max() > 0) text += " " + option.get_option_text();
  return text;
}

std::string VerbHelp(const CLI::App& verb, bool all) {
  std::string usage;
  std::string body;
  std::string section;
  std::string omitted;
  for (const CLI::Option* option : verb.get_options()) {
    std::string group = option->get_group();
    if (group.empty()) continue;
    if (option->get_positional()) usage += " " + Spelling(*option);
    if (option->get_required() && !option->get_positional()) {
      usage += " " + (option->get_snames().empty() ? "--" + option->get_lnames()[0]
                                                   : "-" + option->get_snames()[0]);
      usage += " " + option->get_option_text();
    }
    const bool rare = group[0] == kRareMark;
    if (rare) group.erase(0, 1);
    const bool starts = group != section;
    section = group;
    if (rare && !all) {
      if (starts) omitted += (omitted.empty() ? "" : ", ") + group;
      continue;
    }
    if (starts && !body.empty()) body += group + ":\n";
    body += fmt::format("  {:<22} {}\n", Spelling(*option), option->get_description());
  }
  constexpr size_t kRoom = 60;
  if (omitted.size() > kRoom) omitted = omitted.substr(0, omitted.rfind(',', kRoom)) + " and more";
  if (!omitted.empty()) body += fmt::format("  {:<22} Also: {}\n", "--help-all", omitted);
  return fmt::format("{}\n\nUsage: twofold {}{} [options]\n{}\nExample:\n  {}\n",
                     verb.get_description(), verb.get_name(), usage, body, verb.get_footer());
}

/// Advice on the first flag that `verb` did not know.
std::string SuggestFlag(const CLI::App& verb) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : verb.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const std::string& word : verb.remaining()) {
    if (word.starts_with("--")) return Suggest(word.substr(0, word.find('=')), flags);
  }
  return "";
}

std::string ProgramHelp(const std::vector<Verb>& verbs) {
  std::string text =
      "Publish tables of people under local differential privacy.\n\n"
      "Usage: twofold COMMAND [options]\n";
  for (const Verb& verb : verbs) text += fmt::format("  {:<11} {}\n", verb.name, verb.summary);
  return text +
         "\n`twofold COMMAND --help` describes a command; `twofold --version` gives the version.\n"
         "\nExample:\n  twofold release people.csv -o public.csv --epsilon 4\n";
}

}  // namespace

void Command::Argument(const std::string& name, std::string& target, const std::string& help) {
  app_.add_option(name, target, help)->required()->group(section_);
}

void Command::Arguments(const std::string& name, std::vector<std::string>& target,
                        const std::string& help) {
  app_.add_option_function<std::vector<std::string>>(
          name, [&target](const std::vector<std::string>& values) { target = values; }, help)
      ->required()
      ->group(section_);
}

void Command::Required(const std::string& names, const std::string& value, std::string& target,
                       const std::string& help) {
  app_.add_option(names, target, help)->required()->option_text(value)->group(section_);
}

void Command::Parsed(const std::string& names, const std::string& value,
                     const std::function<void(const std::string&)>& parse,
                     const std::string& help) {
  app_.add_option_function<std::string>(names, parse, help)->option_text(value)->group(section_);
}

void Command::Option(const std::string& names, const std::string& value,
                     std::optional<std::string>& target, const std::string& help) {
  Parsed(names, value, [&target](const std::string& text) { target = text; }, help);
}

void Command::Option(const std::string& names, const std::string& value,
                     std::optional<double>& target, const std::string& help) {
  const auto parse = [&target, names](const std::string& text) {
    target = ParseNumber<double>(names, text, "a number");
  };
  Parsed(names, value, parse, help);
}

void Command::Option(const std::string& names, const std::string& value,
                     std::optional<size_t>& target, const std::string& help) {
  const auto parse = [&target, names](const std::string& text) {
    target = ParseNumber<size_t>(names, text, "a whole number");
  };
  Parsed(names, value, parse, help);
}

void Command::List(const std::string& names, std::vector<std::string>& target,
                   const std::string& help) {
  const auto parse = [&target, names](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      // Double quotes protect a name that holds a comma.
      std::string name;
      bool quoted = false;
      for (const char c : list + ",") {
        if (c == '"') {
          quoted = !quoted;
        } else if (c != ',' || quoted) {
          name += c;
        } else {
          target.push_back(CLI::detail::trim_copy(name));
          if (target.back().empty()) FailUsage("{} has an empty name in its list.", names);
          name.clear();
        }
      }
      if (quoted) FailUsage("{} has a quote that is not closed.", names);
    }
  };
  app_.add_option_function<std::vector<std::string>>(names, parse, help)
      ->allow_extra_args(false)
      ->option_text("COLS")
      ->group(section_);
}

void Command::Flag(const std::string& names, bool& target, const std::string& help) {
  Flag(names, [&target] { target = true; }, help);
}

void Command::Flag(const std::string& names, const std::function<void()>& set,
                   const std::string& help) {
  app_.add_flag_callback(names, set, help)->disable_flag_override()->group(section_);
}

void Command::Section(const std::string& title, bool rare) {
  section_ = rare ? kRareMark + title : title;
}

void Command::Example(const std::string& command_line) { app_.footer(command_line); }

Command::Given Command::given() const {
  return [&app = app_](const std::string& flag) { return app.count(flag) > 0; };
}

int Dispatch(const std::vector<Verb>& verbs, int argc, char** argv, Console& console) {
  if (argc < 2) FailUsage("no command was given.\n\n{}", ProgramHelp(verbs));
  const bool verb_help = argc == 3 && std::string_view(argv[1]) == "help";
  const std::string first = argv[verb_help ? 2 : 1];
  if (first == "--help" || first == "-h" || first == "help" || first == "--version") {
    console.Print(first == "--version" ? fmt::format("twofold {}\n", Version())
                                       : ProgramHelp(verbs));
    return 0;
  }
  const auto verb = std::ranges::find_if(verbs, [&](const Verb& v) { return first == v.name; });
  if (verb == verbs.end()) {
    std::vector<std::string> names(verbs.size());
    std::ranges::transform(verbs, names.begin(), &Verb::name);
    FailUsage("there is no command {}.{}\n`twofold --help` lists the commands.", Quoted(first),
              Suggest(first, names));
  }

  CLI::App app(verb->summary, verb->name);
  app.set_help_flag("-h,--help")->group("");
  app.set_help_all_flag("--help-all")->group("");
  Command::Action action;
  Command command(app, action);
  verb->declare(command);
  try {
    if (verb_help) throw CLI::CallForHelp();
    app.parse(argc - 1, argv + 1);
  } catch (const CLI::CallForHelp&) {
    console.Print(VerbHelp(app, /*all=*/false));
    return 0;
  } catch (const CLI::CallForAllHelp&) {
    console.Print(VerbHelp(app, /*all=*/true));
    return 0;
  } catch (const CLI::ParseError& error) {
    FailUsage("{}.{}\nSee `twofold {} --help`.", error.what(), SuggestFlag(app), verb->name);
  }
  return action(console);
}

}  // namespace twofold::cli
