#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"

namespace twofold {

/// A file of reports that only ever grows, by whole lines. Safe to share between threads.
class ReportLog {
 public:
  /// Creates the file, or continues one that starts with a report of `plan`.
  ReportLog(const Plan& plan, const std::filesystem::path& path);

  /// Appends one report and waits for the disk, or returns what is wrong with the report. It is
  /// written anew, so nothing of the sender's spelling is stored.
  [[nodiscard]] std::optional<Flaw> Append(std::string report);

  [[nodiscard]] uint64_t appended() const { return appended_; }

 private:
  void Write(std::string_view bytes);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::mutex mutex_;
  LineParser parser_;
  LineWriter writer_;
  std::atomic<uint64_t> appended_ = 0;
};

}  // namespace twofold
