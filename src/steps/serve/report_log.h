#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "files/descriptor.h"
#include "steps/collect/nonces.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"
#include "twofold/monitor.h"

namespace twofold {

/// A file of reports that only ever grows, by whole lines, and has each nonce once. If the file is
/// moved, removed or emptied, the log goes on in whatever has its name, and warns.
class ReportLog {
 public:
  /// Creates the file, or continues one that starts with a report of `plan`.
  /// With sign-in, `key_name` stands for the key under which people are known. It is stored after
  /// each nonce, and a file with another one is refused, since its people could answer again.
  ReportLog(const Plan& plan, std::filesystem::path path, std::string key_name, Monitor& monitor);

  struct Outcome {
    /// A report that is new or resent is on disk. One that reuses a nonce was left out.
    Nonces::Verdict verdict;
    /// The nonce that the report came with.
    std::string nonce;
  };

  /// Appends one report and waits for the disk. It is written anew, so nothing of the sender's
  /// spelling is stored. `nonce`, unless empty, takes the place of its own.
  /// Throws a Flaw for an invalid report, and an Error if the file fails.
  [[nodiscard]] Outcome Append(std::string report, std::string_view nonce);

  /// Whether a report with this nonce is stored. Throws an Error if the file fails.
  [[nodiscard]] bool Has(std::string_view nonce);

  [[nodiscard]] uint64_t appended() const { return appended_; }

 private:
  void Open();
  void ReadNonces();
  /// The nonce without the name of a key, which must be this log's.
  [[nodiscard]] std::string_view WithoutKeyName(std::string_view nonce) const;
  void FollowName();
  void Write(std::string_view bytes);

  const Plan& plan_;
  std::filesystem::path path_;
  std::string key_name_;
  Monitor& monitor_;
  /// Closed while no file can be opened.
  Descriptor file_;
  /// What the file's size is, unless somebody else changed it.
  off_t size_ = 0;
  LineParser parser_;
  LineWriter writer_;
  Nonces nonces_;
  uint64_t appended_ = 0;
};

}  // namespace twofold
