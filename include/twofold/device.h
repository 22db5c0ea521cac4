#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "twofold/error.h"
#include "twofold/export.h"

namespace twofold {

/// One person's values by column name, spelled as in a table. An empty one is missing.
using Values = std::map<std::string, std::string>;

/// Lets a device repeat its reports. It undoes their noise, so it never leaves the device.
using DeviceKey = std::array<unsigned char, 32>;

/// A key from the operating system's generator.
[[nodiscard]] TWOFOLD_API DeviceKey NewDeviceKey();

/// Turns one person's answers into a report, on that person's device. Safe to share between
/// threads. Everything here throws Error.
class TWOFOLD_API Randomizer {
 public:
  /// `plan` is the text of a plan file, and need not be trusted: it is refused if its thresholds
  /// spend more than it states, or more than `max_epsilon`.
  Randomizer(std::string_view plan, double max_epsilon);

  /// What one report spends, computed from the thresholds and rounded up.
  [[nodiscard]] double epsilon() const;

  /// One line of JSON, with its line feed. Each call spends ε again, so store the line and resend
  /// it if need be: its nonce makes it count once.
  ///
  /// `answers` has every protected column. `kept` has every column that the plan sends as it is.
  /// They are apart so that no plan can have an answer sent in the clear.
  [[nodiscard]] std::string Report(const Values& answers, const Values& kept = {}) const;

  /// The same for repeated waves. With the same key and plan, unchanged answers give the same
  /// report under a new nonce, and spend nothing more. A key serves one person.
  [[nodiscard]] std::string RepeatableReport(const DeviceKey& key, const Values& answers,
                                             const Values& kept = {}) const;

 private:
  class State;
  std::shared_ptr<const State> state_;
};

}  // namespace twofold
