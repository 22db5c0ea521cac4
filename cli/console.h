#pragma once

#include <chrono>
#include <string_view>

#include "twofold/monitor.h"

namespace twofold::cli {

/// Results go to standard output; everything else goes to standard error.
class Console : public Monitor {
 public:
  /// Also catches the signals that ask the program to stop, which Progress turns into an error so
  /// that staged outputs are removed.
  Console();
  ~Console() override;

  void Warn(std::string_view message) override;
  void Note(std::string_view message) override;
  void Progress(std::string_view stage, uint64_t done, uint64_t total) override;

  /// A result. Failing to write it is a system error.
  void Print(std::string_view text);
  /// Part of the summary.
  void Say(std::string_view text);
  void Fail(std::string_view message);

  /// Leaves warnings and errors only.
  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// The signal that asked the program to stop, or 0.
  [[nodiscard]] static int stop_signal();

 private:
  void Labelled(std::string_view label, std::string_view message);
  void ClearProgress();

  bool quiet_ = false;
  bool terminal_;
  bool showing_progress_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace twofold::cli
