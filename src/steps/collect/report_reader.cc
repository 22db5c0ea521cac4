#include "steps/collect/report_reader.h"

#include <utility>

#include "base/fail.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "steps/collect/line_cutter.h"
#include "steps/lines/line_limits.h"

namespace twofold {
namespace {

// The folds alone of so many reports agree by chance once in 10^12.
constexpr size_t kTellingLines = 40;

constexpr uint64_t kReadingSteps = 1000;

bool IsBlank(std::string_view line) {
  return line.find_first_not_of(" \t\r") == std::string_view::npos;
}

}  // namespace

void ReportReader::Skipped::operator+=(const Skipped& later) {
  if (count == 0) first = later.first;
  count += later.count;
  other_plan += later.other_plan;
}

ReportReader::ReportReader(const Plan& plan, const CollectOptions& options, ReportSink sink,
                           Monitor& monitor)
    : plan_(plan),
      options_(options),
      sink_(std::move(sink)),
      monitor_(monitor),
      coder_(plan.schema),
      items_(Pipeline::Slots(options.threads)) {}

void ReportReader::Read(const ReportSource& source, ByteSource& bytes) {
  LineCutter cutter(bytes, MaxLineBytes(plan_));
  uint64_t valid = 0;
  Skipped skipped;
  const auto fetch = [&](size_t slot) {
    if (!cutter.Next(items_[slot].text)) return false;
    items_[slot].first_line = cutter.first_line();
    return true;
  };
  const auto parse = [&](size_t slot, size_t, size_t) {
    Parse(source.name, items_[slot]);
    if (items_[slot].marked.empty()) Pass(items_[slot]);
  };
  const auto finish = [&](size_t slot) {
    Item& item = items_[slot];
    valid += item.reports.rows();
    if (!item.marked.empty()) {
      DropRepeats(source.name, item);
      Pass(item);
    } else if (source.is_file && item.first_line == 1 && item.reports.rows() >= kTellingLines) {
      RefuseCopy(source.name, item.text.view());
    }
    sink_.in_order(item.reports);
    accepted_ += item.reports.rows();
    skipped += item.skipped;
  };
  const auto poll = [&] {
    const auto done = static_cast<uint64_t>(bytes.progress() * kReadingSteps);
    monitor_.Progress("Reading reports", done, done > 0 ? kReadingSteps : 0);
  };
  Pipeline{fetch, parse, finish, poll}.Run(options_.threads);
  if (valid == 0 && skipped.other_plan > 0) {
    FailInput(In(source.name),
              "its reports answer another plan than {}.\nGive the plan they were made with.",
              plan_.id);
  }
  if (source.is_file && valid + skipped.count == 0) empty_files_.push_back(source.name);
  skipped_ += skipped;
}

void ReportReader::Parse(const std::string& name, Item& item) const {
  if (!item.parser) item.parser.emplace(plan_);
  LineParser& parser = *item.parser;
  parser.Start(item.reports);
  item.marked.clear();
  item.skipped = {};
  std::string_view text = item.text.view();
  for (uint64_t number = item.first_line; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    if (IsBlank(line)) continue;
    if (const std::optional<Flaw> flaw = parser.Parse(line)) {
      Reject(name, number, *flaw, item.skipped);
      continue;
    }
    if (!parser.nonce().empty()) {
      item.marked.push_back({static_cast<uint32_t>(item.reports.rows()), number,
                             nonces_.DigestOf(parser.nonce()), parser.Fingerprint()});
    }
    parser.AddTo(item.reports);
  }
}

void ReportReader::Reject(const std::string& name, uint64_t line, const Flaw& flaw,
                          Skipped& skipped) const {
  if (skipped.count++ == 0) skipped.first = fmt::format("{}, line {}: {}", name, line, flaw.cause);
  skipped.other_plan += flaw.other_plan;
  if (options_.skip_invalid) return;
  FailInput("{}\n{}", skipped.first,
            flaw.other_plan
                ? "Give the plan that the reports were made with."
                : Say("{} counts such lines and leaves them out.", Option("skip-invalid")));
}

void ReportReader::DropRepeats(const std::string& name, Item& item) {
  std::vector<uint32_t> rows;
  auto marked = item.marked.begin();
  for (uint32_t row = 0; row < item.reports.rows(); ++row) {
    if (marked == item.marked.end() || marked->row != row) {
      rows.push_back(row);
      continue;
    }
    const Nonces::Verdict verdict = nonces_.Add(marked->nonce, marked->fingerprint);
    if (verdict == Nonces::Verdict::kNew) rows.push_back(row);
    if (verdict == Nonces::Verdict::kResent) ++resent_;
    if (verdict == Nonces::Verdict::kReused) {
      Reject(name, marked->line, Flaw("a different report has the same `nonce`."), item.skipped);
    }
    ++marked;
  }
  if (rows.size() == item.reports.rows()) return;
  Reports selected = SelectRows(item.reports, rows);
  for (const TextColumn& cells : item.reports.kept) {
    TextColumn& taken = selected.kept.emplace_back();
    if (cells.size() == 0) continue;
    for (const uint32_t row : rows) taken.Add(cells[row]);
  }
  item.reports = std::move(selected);
}

void ReportReader::Pass(Item& item) const {
  if (item.reports.rows() == 0) return;
  coder_.Apply(item.reports);
  sink_.any_order(item.reports);
}

void ReportReader::RefuseCopy(const std::string& name, std::string_view lines) {
  Hasher hasher;
  for (size_t count = 0; count < kTellingLines;) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(line.size() + 1);
    if (IsBlank(line)) continue;
    hasher.Add(line.substr(0, line.find_last_not_of('\r') + 1));
    ++count;
  }
  const auto [first, added] = openings_.try_emplace(ToHex(hasher.Finish().bytes()), name);
  if (added) return;
  FailInput("{} starts with the same reports as {}, so its people would count twice.\nGive one.",
            name, first->second);
}

void ReportReader::Finish() const {
  if (skipped_.count > 0 && accepted_ == 0) {
    FailInput("no line is a valid report. The first is at {}", skipped_.first);
  }
  if (skipped_.count > 0) {
    const std::string others =
        skipped_.other_plan > 0 ? fmt::format(", {} of another plan", skipped_.other_plan) : "";
    Warn(monitor_, "skipped {}{}.\nThe first is at {}", Counted(skipped_.count, "invalid report"),
         others, skipped_.first);
  }
  if (const size_t empty = empty_files_.size(); empty > 0) {
    Warn(monitor_, "{} has no reports{}.", empty_files_[0],
         empty > 1 ? fmt::format(", like {}", Counted(empty - 1, "other file")) : "");
  }
  if (resent_ > 0) {
    Note(monitor_, "left out {} with a nonce that was counted already.",
         Counted(resent_, "resent report"));
  }
}

}  // namespace twofold
