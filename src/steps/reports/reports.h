#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/codes.h"
#include "base/text_column.h"
#include "privacy/mechanism/plan.h"
#include "schema/encoder.h"

namespace twofold {

/// The answers to one question.
struct Answers {
  /// Who was asked, ascending.
  std::vector<uint32_t> rows;
  /// For each of them, a set: the channel's `width` codes, ascending.
  std::vector<Code> codes;
};

/// The reports of consecutive people. Everything here may be published.
struct Reports {
  /// 0 or 1 for each person, drawn independently of the data.
  std::vector<uint8_t> folds;
  /// Indexed like the plan's questions.
  std::vector<Answers> answers;
  /// The cells of the kept columns.
  TextColumns kept;
  /// Their codes, for those that have a domain. KeptCoder fills these in.
  CodeBatch kept_codes;

  [[nodiscard]] size_t rows() const { return folds.size(); }
};

/// Whether the people of a plan differ in anything that is known after the boundary. If they have
/// neither reports nor kept cells, their order tells nothing.
[[nodiscard]] bool TellsPeopleApart(const Plan& plan);

/// So many people who were asked nothing.
[[nodiscard]] Reports EmptyReports(const Plan& plan, size_t rows);

/// How many people to hold in one Reports, so that it stays within a few megabytes.
[[nodiscard]] size_t BatchRows(const Plan& plan);

/// The reports of the people at the ascending `rows`, without their kept text.
[[nodiscard]] Reports SelectRows(const Reports& reports, std::span<const uint32_t> rows);

/// Adds `count` people of `from`, starting at row `first`, to the end of `to`.
void AppendRows(const Reports& from, size_t first, size_t count, Reports& to);

/// Computes Reports::kept_codes from the kept text. Safe to share between threads.
class KeptCoder {
 public:
  explicit KeptCoder(const Schema& schema, Notation notation = {});

  /// A cell with no code gets the last one: cells of declared domains were checked on reading,
  /// and a derived domain ends in missing.
  [[nodiscard]] CodeBatch CodesOf(const TextColumns& kept, size_t rows) const;
  void Apply(Reports& reports) const { reports.kept_codes = CodesOf(reports.kept, reports.rows()); }

 private:
  std::vector<std::optional<Encoder>> encoders_;
  std::vector<Code> last_codes_;
};

}  // namespace twofold
