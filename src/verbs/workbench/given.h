#pragma once

#include <string>
#include <string_view>

#include "inspect/review/toml_editor.h"
#include "verbs/job.h"

// The verbs in this folder answer the workbench's questions, in their figures. None of them spends
// anything, and only `account` writes a file.

namespace twofold {

/// The "schema", which is a path or TOML.
[[nodiscard]] TomlEditor GivenSchema(const Job& job);

/// Returns `work()`, in which JSON of the wrong shape is a usage error.
template <typename Work>
Figures FromJsonOptions(Work work) {
  try {
    return {work(), ""};
  } catch (const Json::exception&) {
    FailUsage("a part of the schema or of the request is missing, or is of the wrong type.");
  }
}

/// An option that the request holds as JSON.
[[nodiscard]] Json GivenJson(const Job& job, std::string_view option);

}  // namespace twofold
