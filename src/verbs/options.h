#pragma once

#include <string_view>
#include <vector>

namespace twofold {

class Delivery;
class Job;
struct Result;

/// What an option holds in a Request.
enum class OptionType {
  kSwitch,     ///< A bool.
  kNumber,     ///< A double.
  kCount,      ///< A size_t.
  kText,       ///< A string.
  kSeparator,  ///< A string of one character.
  kName,       ///< A string that names a column or a table.
  kNames,      ///< A vector of those.
  kTable,      ///< A path, an ArrowTable, or ArrowTables.
  kSchema,     ///< A path, a string of TOML, or Bytes of JSON.
  kStored,     ///< A path or Bytes: a plan, a tally or a model.
  kReports,    ///< ReportParts.
  kKey,        ///< The path of a key.
  kFile,       ///< The path of a ledger, or of a language's sentences.
  kOutput,     ///< A path to write.
};

enum class Need {
  kOptional,
  kRequired,
  kArgument,          ///< Required, and given without a flag on the command line.
  kOptionalArgument,  ///< The same, but it may be left out.
  kInProgram,         ///< Required by the program. A package gets the output back instead.
};

struct OptionRow {
  /// "max-rows" is the flag `--max-rows` and the keyword `max_rows`. The switch "no-header" sets
  /// "header" to false.
  std::string_view name;
  OptionType type;
  /// What the help calls its value.
  std::string_view value;
  std::string_view help;
  Need need = Need::kOptional;
  /// Refuses a wrong text as a usage error.
  void (*check)(std::string_view text) = nullptr;

  [[nodiscard]] bool is_optional() const {
    return need == Need::kOptional || need == Need::kOptionalArgument;
  }
  [[nodiscard]] bool is_argument() const {
    return need == Need::kArgument || need == Need::kOptionalArgument;
  }
};

/// Where the program lists a section. One that it never lists is for packages, and has no flags.
enum class Listed { kInHelp, kInHelpAll, kNever };

struct OptionSection {
  std::string_view title;
  Listed listed;
  std::vector<OptionRow> rows;
};

struct Verb {
  std::string_view name;
  /// Null for the workbench, which the program runs itself.
  void (*run)(const Job& job, Delivery& result);
  /// Empty for a verb that packages have and the program has not.
  std::string_view summary;
  std::string_view example;
  std::vector<OptionSection> sections;

  /// The rows of all sections, in order.
  [[nodiscard]] std::vector<const OptionRow*> rows() const;
  /// Null if the verb has no such option.
  [[nodiscard]] const OptionRow* Find(std::string_view option) const;
};

/// Every verb with its options, in the order of the help.
[[nodiscard]] const std::vector<Verb>& Verbs();

/// A name that no verb has is a mistake in the code, and throws std::logic_error.
[[nodiscard]] const Verb& VerbNamed(std::string_view name);
[[nodiscard]] const OptionRow& OptionNamed(std::string_view name);

}  // namespace twofold
