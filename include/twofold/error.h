#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "twofold/export.h"
#include "twofold/message.h"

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
  Error(ErrorKind kind, Message message)
      : std::runtime_error(Worded(message)),
        kind_(kind),
        message_(std::make_shared<const Message>(std::move(message))) {}
  Error(ErrorKind kind, const std::string& cause) : Error(kind, Message{{}, cause, {}}) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  /// What `what()` says in the words of the program.
  [[nodiscard]] const Message& message() const { return *message_; }

 private:
  ErrorKind kind_;
  /// Shared, so that copying an exception cannot throw.
  std::shared_ptr<const Message> message_;
};

}  // namespace twofold
