#include "steps/lines/line_parser.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "steps/lines/line_limits.h"

namespace twofold {
namespace {

enum Field { kFormat, kPlan, kFold, kAnswers, kKept, kNonce };
constexpr std::array<std::string_view, 6> kFields = {"format",  "plan", "fold",
                                                     "answers", "kept", "nonce"};

template <typename... Args>
[[noreturn]] void Refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Flaw(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace

LineParser::LineParser(const Plan& plan)
    : plan_(plan), max_bytes_(MaxLineBytes(plan)), form_of_(plan.questions.size()) {
  for (const Form& form : plan.forms) {
    for (const uint32_t q : form.questions) form_of_[q] = &form;
  }
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    if (column.role != Role::kKeep) continue;
    kept_.push_back({.column = c});
    if (column.coded()) kept_.back().encoder.emplace(column, plan.schema.missing);
  }
}

std::optional<Flaw> LineParser::Parse(std::string_view line) {
  answers_.clear();
  codes_.clear();
  nonce_.clear();
  kept_count_ = 0;
  for (Kept& kept : kept_) kept.given = false;
  try {
    Read(line);
    CheckAnswers();
    CheckKept();
  } catch (const Flaw& flaw) {
    return flaw;
  }
  return std::nullopt;
}

void LineParser::Read(std::string_view line) {
  if (line.size() > max_bytes_) {
    Refuse("the line is too long: a report of this plan has at most {}, and a line feed.",
           Counted(max_bytes_, "byte"));
  }
  Cursor cursor(line);
  std::array<bool, kFields.size()> seen{};
  cursor.Object([&](std::string_view name) {
    const size_t field = std::ranges::find(kFields, name) - kFields.begin();
    if (field == kFields.size()) {
      Refuse("the report has a field other than format, plan, fold, answers, kept and nonce.");
    }
    if (std::exchange(seen[field], true)) Refuse("the report has `{}` twice.", kFields[field]);
    switch (static_cast<Field>(field)) {
      case kFormat:
        if (cursor.Whole() != 1) Refuse("this version reads reports of format 1 only.");
        break;
      case kPlan:
        if (cursor.String() == plan_.id) break;
        throw Flaw(fmt::format("the report answers another plan than {}.", plan_.id), true);
      case kFold:
        if (fold_ = cursor.Whole(); fold_ > 1) Refuse("`fold` must be 0 or 1.");
        break;
      case kAnswers:
        cursor.Array([&] { ReadAnswer(cursor); });
        break;
      case kKept:
        cursor.Object([&](std::string_view column) { ReadKept(column, cursor); });
        break;
      case kNonce:
        nonce_ = cursor.String();
        if (nonce_.empty() || nonce_.size() > kMaxNonceBytes) {
          Refuse("`nonce` must have 1 to {} bytes.", kMaxNonceBytes);
        }
    }
  });
  if (!cursor.AtEnd()) cursor.FailExpecting("a new line");
  for (const Field field : {kFormat, kPlan, kFold, kAnswers}) {
    if (!seen[field]) Refuse("the report has no `{}`.", kFields[field]);
  }
}

void LineParser::ReadAnswer(Cursor& cursor) {
  constexpr const char* kShape = "an answer must have `q` and `set` once each, and nothing else.";
  Answer& answer = answers_.emplace_back(Answer{.first = codes_.size()});
  bool has_question = false;
  bool has_set = false;
  cursor.Object([&](std::string_view name) {
    if (name == "q" && !std::exchange(has_question, true)) {
      answer.question = cursor.Whole();
    } else if (name == "set" && !std::exchange(has_set, true)) {
      cursor.Array([&] { codes_.push_back(cursor.Whole()); });
    } else {
      throw Flaw(kShape);
    }
  });
  if (!has_question || !has_set) throw Flaw(kShape);
  answer.last = codes_.size();
}

void LineParser::ReadKept(std::string_view name, Cursor& cursor) {
  const auto named = [&](const Kept& kept) {
    return plan_.schema.columns[kept.column].name == name;
  };
  // The columns usually come in the schema's order.
  const bool expected = kept_count_ < kept_.size() && named(kept_[kept_count_]);
  const auto kept = expected ? kept_.begin() + static_cast<std::ptrdiff_t>(kept_count_)
                             : std::ranges::find_if(kept_, named);
  ++kept_count_;
  const std::string_view cell = cursor.Take("null") ? "" : cursor.String();
  if (kept == kept_.end()) return;
  kept->cell = cell;
  kept->given = true;
}

void LineParser::CheckAnswers() {
  if (!std::ranges::is_sorted(answers_, {}, &Answer::question)) {
    std::ranges::sort(answers_, {}, &Answer::question);
  }
  if (!answers_.empty() && answers_.back().question >= plan_.questions.size()) {
    Refuse("an answer's `q` is not one of the plan's {}.",
           Counted(plan_.questions.size(), "question"));
  }
  const auto fits = [&](const Form& form) {
    return form.ask == answers_.size() && std::ranges::all_of(answers_, [&](const Answer& answer) {
             return form_of_[answer.question] == &form;
           });
  };
  if (std::ranges::adjacent_find(answers_, {}, &Answer::question) != answers_.end() ||
      !(answers_.empty() ? std::ranges::any_of(plan_.forms, fits)
                         : fits(*form_of_[answers_[0].question]))) {
    Refuse("the plan asks nobody this combination of questions.");
  }
  for (const auto& [q, first, last] : answers_) {
    const Channel& channel = plan_.questions[q].channel;
    const std::span set(codes_.data() + first, last - first);
    if (set.size() != channel.width || set.back() >= channel.size ||
        std::ranges::adjacent_find(set, std::greater_equal()) != set.end()) {
      Refuse("the `set` of question {} must be {} below {}, ascending and without repeats.", q,
             Counted(channel.width, "code"), channel.size);
    }
  }
}

void LineParser::CheckKept() const {
  for (const Kept& kept : kept_) {
    const std::string& name = plan_.schema.columns[kept.column].name;
    if (!kept.given) Refuse("`kept` lacks column {}.", Quoted(name));
    if (kept.encoder && !kept.encoder->Encode(kept.cell)) {
      Refuse("the plan has no place for the value of kept column {}.", Quoted(name));
    }
  }
  if (kept_count_ > kept_.size()) {
    Refuse("`kept` has a column twice, or one that the plan does not keep.");
  }
}

void LineParser::Start(Reports& reports) const {
  reports.folds.clear();
  reports.answers.resize(plan_.questions.size());
  for (Answers& answers : reports.answers) {
    answers.rows.clear();
    answers.codes.clear();
  }
  reports.kept.resize(plan_.schema.columns.size());
  for (TextColumn& cells : reports.kept) cells.Clear();
}

void LineParser::AddTo(Reports& reports) const {
  for (const auto& [q, first, last] : answers_) {
    Answers& answers = reports.answers[q];
    answers.rows.push_back(reports.rows());
    for (size_t i = first; i < last; ++i) answers.codes.push_back(static_cast<Code>(codes_[i]));
  }
  for (const Kept& kept : kept_) reports.kept[kept.column].Add(kept.cell);
  reports.folds.push_back(static_cast<uint8_t>(fold_));
}

uint64_t LineParser::Fingerprint() const {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = fold_;
  const auto add = [&](uint64_t value) { hash = hash * kOddMultiplier + value + 1; };
  for (const auto& [q, first, last] : answers_) {
    add(q);
    for (size_t i = first; i < last; ++i) add(codes_[i]);
  }
  for (const Kept& kept : kept_) add(std::hash<std::string>()(kept.cell));
  return hash;
}

}  // namespace twofold
