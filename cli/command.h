#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "console.h"

namespace CLI {
class App;
}

namespace twofold::cli {

/// Declares one verb's arguments. It hides CLI11, which is slow to compile, from the verbs.
/// Targets must outlive the run; `names` is "--flag" or "-o,--output".
class Command {
 public:
  using Action = std::function<int(Console&)>;

  Command(CLI::App& app, Action& action) : app_(app), action_(action) {}

  void Argument(const std::string& name, std::string& target, const std::string& help);
  void Arguments(const std::string& name, std::vector<std::string>& target,
                 const std::string& help);
  void Required(const std::string& names, const std::string& value, std::string& target,
                const std::string& help);
  void Option(const std::string& names, const std::string& value,
              std::optional<std::string>& target, const std::string& help);
  void Option(const std::string& names, const std::string& value, std::optional<double>& target,
              const std::string& help);
  void Option(const std::string& names, const std::string& value, std::optional<size_t>& target,
              const std::string& help);
  /// An option whose text `parse` checks and stores.
  void Parsed(const std::string& names, const std::string& value,
              const std::function<void(const std::string&)>& parse, const std::string& help);
  /// Comma-separated, and repeatable.
  void List(const std::string& names, std::vector<std::string>& target, const std::string& help);
  void Flag(const std::string& names, bool& target, const std::string& help);
  void Flag(const std::string& names, const std::function<void()>& set, const std::string& help);

  /// Options declared from here on appear under `title`, and only in --help-all if `rare`.
  void Section(const std::string& title, bool rare = false);
  void Example(const std::string& command_line);

  /// Tells, during the run, whether a declared "--flag" was on the command line.
  using Given = std::function<bool(const std::string& flag)>;
  [[nodiscard]] Given given() const;

  /// What the verb does once its arguments are parsed. Returns the exit status.
  void OnRun(Action action) { action_ = std::move(action); }

 private:
  CLI::App& app_;
  Action& action_;
  std::string section_ = "Options";
};

struct Verb {
  const char* name;
  const char* summary;
  void (*declare)(Command&);
};

/// Parses the command line and runs the verb that it names. Returns the exit status.
int Dispatch(const std::vector<Verb>& verbs, int argc, char** argv, Console& console);

}  // namespace twofold::cli
