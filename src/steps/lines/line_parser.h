#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/encoder.h"
#include "steps/lines/cursor.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Reads report lines, and accepts only those that an honest client of the plan could have sent.
/// Each thread needs its own; `plan` must outlive it.
class LineParser {
 public:
  explicit LineParser(const Plan& plan);

  /// Reads one line, without its line feed, and returns what is wrong with it, if anything.
  [[nodiscard]] std::optional<Flaw> Parse(std::string_view line);

  /// Empties `reports`, and gives it the plan's shape.
  void Start(Reports& reports) const;

  // These are about the last line, which had no flaw.

  /// Adds the report as the last person, without kept codes.
  void AddTo(Reports& reports) const;
  /// Empty if it has none.
  [[nodiscard]] const std::string& nonce() const { return nonce_; }
  /// The same for two lines that differ in spelling alone. Not cryptographic.
  [[nodiscard]] uint64_t Fingerprint() const;

 private:
  struct Answer {
    uint64_t question = 0;
    /// Where its set lies in `codes_`.
    size_t first = 0;
    size_t last = 0;
  };
  struct Kept {
    size_t column = 0;
    std::optional<Encoder> encoder;
    std::string cell;
    bool given = false;
  };

  void Read(std::string_view line);
  void ReadAnswer(Cursor& cursor);
  void ReadKept(std::string_view name, Cursor& cursor);
  void CheckAnswers();
  void CheckKept() const;

  const Plan& plan_;
  size_t max_bytes_;
  std::vector<const Form*> form_of_;

  uint64_t fold_ = 0;
  std::vector<Answer> answers_;
  std::vector<uint64_t> codes_;
  std::vector<Kept> kept_;
  /// How many kept cells the line has, known to the plan or not.
  size_t kept_count_ = 0;
  std::string nonce_;
};

}  // namespace twofold
