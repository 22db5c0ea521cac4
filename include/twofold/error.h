#pragma once

#include <stdexcept>
#include <string>

#include "twofold/export.h"

namespace twofold {

enum class ErrorKind {
  kSystem,       ///< The machine failed: a full disk, a closed pipe. Exit status 1.
  kUsage,        ///< The options are wrong. Exit status 2.
  kInput,        ///< A table, schema or stored file is wrong. Exit status 3.
  kInterrupted,  ///< The caller asked to stop.
};

/// The one exception that twofold throws. Its message never holds the contents of a cell.
class TWOFOLD_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace twofold
