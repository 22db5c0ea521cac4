#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "steps/collect/collect.h"
#include "steps/collect/nonces.h"
#include "steps/collect/report_source.h"
#include "steps/lines/line_parser.h"

namespace twofold {

/// Is given each batch of reports twice: on any thread, and then in the order of the lines.
struct ReportSink {
  std::function<void(const Reports&)> any_order;
  std::function<void(const Reports&)> in_order = [](const Reports&) {};
};

/// Reads the reports of one plan from any number of sources, and counts each nonce once.
class ReportReader {
 public:
  /// `sink` gets batches with their kept codes. `plan` and `monitor` must outlive the reader.
  ReportReader(const Plan& plan, const CollectOptions& options, ReportSink sink, Monitor& monitor);

  void Read(const ReportSource& source, ByteSource& bytes);

  /// Tells the monitor what was left out. Fails if there were lines, and all were skipped.
  void Finish() const;

 private:
  struct Marked {
    uint32_t row;
    uint64_t line;
    Nonces::Digest nonce;
    uint64_t fingerprint;
  };
  struct Skipped {
    uint64_t count = 0;
    uint64_t other_plan = 0;
    /// The earliest one's place and cause.
    std::string first;

    void operator+=(const Skipped& later);
  };
  /// A block of lines on its way to the sink.
  struct Item {
    Buffer text;
    uint64_t first_line = 0;
    std::optional<LineParser> parser;
    Reports reports;
    /// The reports that have a nonce. If there are any, the sink has to wait for earlier blocks.
    std::vector<Marked> marked;
    Skipped skipped;
  };

  void Parse(const std::string& name, Item& item) const;
  void Reject(const std::string& name, uint64_t line, const Flaw& flaw, Skipped& skipped) const;
  void DropRepeats(const std::string& name, Item& item);
  void Pass(Item& item) const;
  void RefuseCopy(const std::string& name, std::string_view lines);

  const Plan& plan_;
  CollectOptions options_;
  ReportSink sink_;
  Monitor& monitor_;
  KeptCoder coder_;
  std::vector<Item> items_;
  Nonces nonces_;
  /// The name of each file, by a hash of its first lines.
  std::map<std::string, std::string> openings_;
  std::vector<std::string> empty_files_;
  uint64_t accepted_ = 0;
  uint64_t resent_ = 0;
  Skipped skipped_;
};

}  // namespace twofold
