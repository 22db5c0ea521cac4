#include "steps/lines/line_writer.h"

#include <charconv>
#include <numeric>
#include <span>

#include "base/fail.h"
#include "steps/lines/line_limits.h"

namespace twofold {
namespace {

void AppendString(std::string_view text, Buffer& out) {
  constexpr size_t kLongestEscape = 6;
  char* next = out.Extend(2 + kLongestEscape * text.size());
  *next++ = '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      next = fmt::format_to(next, "\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') *next++ = '\\';
    *next++ = c;
  }
  *next++ = '"';
  out.Resize(next - out.data());
}

/// The codes, and the brackets that close the answer.
void AppendSet(std::span<const Code> set, Buffer& out) {
  constexpr size_t kMostDigits = 5;
  char* next = out.Extend((kMostDigits + 1) * set.size() + 1);
  for (const Code code : set) {
    next = std::to_chars(next, next + kMostDigits, code).ptr;
    *next++ = ',';
  }
  next[-1] = ']';
  *next++ = '}';
  out.Resize(next - out.data());
}

/// The questions of each person: those of row r are from `starts[r]` up to `starts[r + 1]`.
struct QuestionsByRow {
  explicit QuestionsByRow(const Reports& reports) : starts(reports.rows() + 2) {
    for (const Answers& answers : reports.answers) {
      for (const uint32_t row : answers.rows) ++starts[row + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    questions.resize(starts.back());
    for (uint32_t q = 0; q < reports.answers.size(); ++q) {
      for (const uint32_t row : reports.answers[q].rows) questions[starts[row + 1]++] = q;
    }
  }

  std::vector<uint32_t> starts;
  std::vector<uint32_t> questions;
};

}  // namespace

LineWriter::LineWriter(const Plan& plan)
    : plan_(plan), opening_(fmt::format(R"({{"format":1,"plan":"{}","fold":)", plan.id)) {
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    question_openings_.push_back(fmt::format(R"({{"q":{},"set":[)", q));
  }
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    if (plan.schema.columns[c].role != Role::kKeep) continue;
    Buffer opening;
    opening.Append(kept_openings_.empty() ? R"(,"kept":{)" : ",");
    AppendString(plan.schema.columns[c].name, opening);
    opening.Append(":");
    kept_openings_.emplace_back(c, opening.view());
  }
}

void LineWriter::Write(const Reports& reports, Buffer& out, std::string_view nonce) const {
  const QuestionsByRow asked(reports);
  std::vector<size_t> written(plan_.questions.size());
  for (size_t row = 0; row < reports.rows(); ++row) {
    out.Append(opening_);
    *out.Extend(1) = static_cast<char>('0' + reports.folds[row]);
    out.Append(R"(,"answers":[)");
    for (uint32_t i = asked.starts[row]; i < asked.starts[row + 1]; ++i) {
      const uint32_t q = asked.questions[i];
      const size_t width = plan_.questions[q].channel.width;
      if (i > asked.starts[row]) out.Append(",");
      out.Append(question_openings_[q]);
      AppendSet(std::span(reports.answers[q].codes).subspan(written[q], width), out);
      written[q] += width;
    }
    out.Append("]");
    if (!kept_openings_.empty()) WriteKept(reports, row, out);
    if (!nonce.empty()) {
      out.Append(R"(,"nonce":)");
      AppendString(nonce, out);
    }
    out.Append("}\n");
  }
}

void LineWriter::WriteKept(const Reports& reports, size_t row, Buffer& out) const {
  const size_t start = out.size();
  for (const auto& [column, opening] : kept_openings_) {
    out.Append(opening);
    AppendString(reports.kept[column][row], out);
    if (out.size() - start > kMaxKeptBytes) {
      FailInput(
          "column \"{}\": a report has room for {} MiB of kept cells, and a row has more.\n"
          "Drop the column, or shorten its cells.",
          plan_.schema.columns[column].name, kMaxKeptBytes >> 20);
    }
  }
  out.Append("}");
}

}  // namespace twofold
