#include "app/options.h"

#include <algorithm>
#include <array>

#include "app/refusal.h"

namespace twofold::app {
namespace {

constexpr auto kFreeVerbs = std::to_array<std::string_view>(
    {"format", "preview", "draft", "cells", "headcount", "edit", "check", "histogram", "promise",
     "outlook", "account", "commands"});

/// These never name a file.
constexpr auto kPlainOptions = std::to_array<std::string_view>(
    {"encoding", "delimiter", "header", "skip_rows", "sheet", "decimal", "date_order", "unit",
     "person", "protect", "rest", "epsilon", "trust", "rows", "cap"});

/// The request holds these files itself.
constexpr auto kHeldOptions =
    std::to_array<std::string_view>({"edits", "column", "cells", "release"});

}  // namespace

Json CheckedOptions(const Json& options, const Folder& folder) {
  Json checked = Json::object();
  for (const auto& [name, value] : options.get_ref<const Json::object_t&>()) {
    if (name == "data" || name == "tables") {
      checked[name] = folder.TableInside(value);
    } else if (name == "schema" && value.is_object()) {
      checked[name] = {{"toml", value.at("toml").get<std::string>()}};
    } else if (name == "schema" || name == "ledger") {
      checked[name] = folder.Inside(value);
    } else if (std::ranges::count(kHeldOptions, name) > 0) {
      checked[name] = {{"json", value.at("json").get<std::string>()}};
    } else if (std::ranges::count(kPlainOptions, name) > 0) {
      checked[name] = value;
    } else {
      throw Refusal{Refusal::Status::kForbidden, "the workbench takes no such option."};
    }
  }
  return checked;
}

void RequireFreeVerb(const std::string& verb) {
  if (std::ranges::count(kFreeVerbs, verb) == 0)
    throw Refusal{Refusal::Status::kForbidden, "the workbench runs no such verb."};
}

}  // namespace twofold::app
