#include "console.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <string>

#include "base/fail.h"

namespace twofold::cli {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kFirstProgress = std::chrono::milliseconds(500);
constexpr auto kProgressInterval = std::chrono::milliseconds(100);

std::atomic<int> received_signal = 0;

void OnSignal(int number) { received_signal = number; }

void ToStandardError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Console::Console()
    : terminal_(isatty(STDERR_FILENO) != 0), next_progress_(Clock::now() + kFirstProgress) {
  struct sigaction action = {};
  action.sa_handler = OnSignal;
  // No SA_RESTART, so a read that waits on a pipe returns; a second signal ends the program.
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

Console::~Console() { ClearProgress(); }

int Console::stop_signal() { return received_signal; }

void Console::Warn(std::string_view message) { Labelled("warning: ", message); }

void Console::Note(std::string_view message) {
  if (!quiet_) Labelled("note: ", message);
}

void Console::Fail(std::string_view message) { Labelled("error: ", message); }

void Console::Progress(std::string_view stage, uint64_t done, uint64_t total) {
  if (received_signal != 0) throw Error(ErrorKind::kInterrupted, "interrupted.");
  if (quiet_ || !terminal_ || Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + kProgressInterval;
  const std::string amount = total > 0  ? fmt::format("{}%", 100 * done / total)
                             : done > 0 ? std::to_string(done)
                                        : "";
  ToStandardError(fmt::format("\r{}... {}\033[K", stage, amount));
  showing_progress_ = true;
}

void Console::Print(std::string_view text) {
  ClearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    FailErrno("cannot write to standard output");
  }
}

void Console::Say(std::string_view text) {
  ClearProgress();
  if (!quiet_) ToStandardError(text);
}

void Console::Labelled(std::string_view label, std::string_view message) {
  ClearProgress();
  std::string text(label);
  for (const char c : message) {
    // A column's name could otherwise send commands to the terminal.
    text += (c == '\033' || c == '\r') ? '?' : c;
    if (c == '\n') text.append(label.size(), ' ');
  }
  ToStandardError(text + '\n');
}

void Console::ClearProgress() {
  if (showing_progress_) ToStandardError("\r\033[K");
  showing_progress_ = false;
}

}  // namespace twofold::cli
