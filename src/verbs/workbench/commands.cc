#include <fmt/ranges.h>

#include <algorithm>

#include "output/tables/table_file.h"
#include "verbs/c_api/keywords.h"
#include "verbs/delivery.h"
#include "verbs/workbench/given.h"

namespace twofold {
namespace {

std::string ShellWord(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return c < 128 &&
           (std::isalnum(c) != 0 || std::string_view("./_-").find(c) != std::string_view::npos);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::string FlagWithValue(const OptionRow& row, const Json& value) {
  if (value.is_boolean()) return AsFlag(fmt::format("{}{}", value ? "" : "no-", row.name));
  const std::string word = value == "\t"       ? "tab"
                           : value.is_string() ? ShellWord(value)
                                               : value.dump();
  return row.is_argument()
             ? word
             : fmt::format("{} {}", row.name == "output" ? "-o" : AsFlag(row.name), word);
}

Json CommandsFor(const Json& options) {
  std::vector<std::string> flags;
  std::vector<std::string> python;
  std::vector<std::string> r;
  for (const OptionRow* row : KeywordRows(VerbNamed("release"))) {
    const std::string keyword = KeywordOf(row->name);
    const Json value = options.value(keyword, Json());
    if (value.is_null()) continue;
    flags.push_back(FlagWithValue(*row, value));
    const auto argument = [&](const char* equals, const char* yes, const char* no) {
      return (row->is_argument() ? "" : keyword + equals) + (!value.is_boolean() ? value.dump()
                                                             : value             ? yes
                                                                                 : no);
    };
    python.push_back(argument("=", "True", "False"));
    r.push_back(argument(" = ", "TRUE", "FALSE"));
  }
  const std::filesystem::path output = options.at("output").get<std::string>();
  const std::string folder = output.parent_path();
  return {{"shell", fmt::format("mkdir {}\ntwofold release {}", ShellWord(folder),
                                fmt::join(flags, " \\\n  "))},
          {"python",
           fmt::format("import os\n\nimport twofold\n\nos.mkdir({})\ntwofold.release(\n    {},\n)",
                       Json(folder).dump(), fmt::join(python, ",\n    "))},
          {"r", fmt::format("dir.create({})\ntwofold::release(\n  {}\n)", Json(folder).dump(),
                            fmt::join(r, ",\n  "))},
          {"sign", "gpg --armor --detach-sign " + ShellWord(ReceiptBeside(output))}};
}

}  // namespace

/// A release into a new folder for the `shell`, for `python` and for `r`, and how to `sign` it.
void CommandsVerb(const Job& job, Delivery& result) {
  result.figures = FromJsonOptions([&] { return CommandsFor(GivenJson(job, "release")); });
}

}  // namespace twofold
