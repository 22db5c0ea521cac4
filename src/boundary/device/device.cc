#include "twofold/device.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "boundary/protect/randomize.h"
#include "privacy/mechanism/accounting.h"
#include "schema/since.h"
#include "schema/skips.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"
#include "steps/plan/plan_io.h"

namespace twofold {

class Randomizer::State {
 public:
  explicit State(Plan plan) : plan_(std::move(plan)), writer_(plan_), mender_(plan_.schema) {
    for (const Column& column : plan_.schema.columns) {
      std::optional<Encoder>& encoder = encoders_.emplace_back();
      if (column.coded()) encoder.emplace(column, plan_.schema.missing);
    }
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }

  [[nodiscard]] RawBatch Encode(const Values& answers, const Values& kept) const {
    RefuseMisplaced(answers, Role::kProtect);
    RefuseMisplaced(kept, Role::kKeep);
    CodeBatch codes{.rows = 1, .columns = std::vector<std::vector<Code>>(encoders_.size())};
    for (size_t c = 0; c < encoders_.size(); ++c) {
      if (plan_.schema.columns[c].is_protected()) {
        codes.columns[c] = {CodeOf(c, answers, kept)};
      }
    }
    for (const size_t c : mender_.kept())
      codes.columns[c] = {*encoders_[c]->Encode(ValueOf(kept, c))};
    mender_.Mend(codes);
    for (const size_t c : mender_.kept()) codes.columns[c].clear();
    return RawBatch(std::move(codes));
  }

  [[nodiscard]] std::string Line(Reports reports, const Values& kept) const {
    constexpr size_t kNonceBytes = 16;
    reports.kept.resize(encoders_.size());
    for (size_t c = 0; c < encoders_.size(); ++c) {
      if (plan_.schema.columns[c].role == Role::kKeep) reports.kept[c].Add(ValueOf(kept, c));
    }
    Buffer line;
    writer_.Write(reports, line, ToHex(std::span(Key::Fresh().bytes()).first(kNonceBytes)));
    // Kept values may be any bytes, and a report that no collector accepts would be lost.
    if (!kept.empty() && LineParser(plan_).Parse(line.view().substr(0, line.size() - 1))) {
      FailInput("a kept value is not UTF-8 text.");
    }
    return std::string(line.view());
  }

 private:
  [[nodiscard]] Code CodeOf(size_t c, const Values& answers, const Values& kept) const {
    const Schema& schema = plan_.schema;
    const Column& column = schema.columns[c];
    const std::string& value = ValueOf(answers, c);
    const Code code = *encoders_[c]->Encode(value);
    if (!column.since || code >= column.bin_count()) return code;
    const std::string& start =
        ValueOf(schema.columns[*column.since].is_protected() ? answers : kept, *column.since);
    const SinceEncoder since(schema, c, {}, {});
    if (const std::optional<Code> bin = since.Encode(value, start)) return *bin;
    Refuse(column.name, since.Explain(start, "the plan"));
  }

  /// The advice in `why` is about changing the schema, which a device cannot do.
  [[noreturn]] static void Refuse(const std::string& name, const Phrase& why) {
    FailInput(Place{.column = name}, "{}", MessageAt({}, why).cause);
  }

  /// Values of dropped columns are passed over, as in a table.
  void RefuseMisplaced(const Values& values, Role wanted) const {
    for (const auto& [name, value] : values) {
      const std::optional<size_t> c = plan_.schema.Find(name);
      if (!c) FailInput("the plan has no column {}.", Named(name));
      const Role role = plan_.schema.columns[*c].role;
      if (role == wanted || role == Role::kDrop) continue;
      if (role == Role::kProtect) FailInput("column {} belongs in `answers`.", Named(name));
      FailInput("the plan sends column {} unprotected.\nIf the person agrees, give it in `kept`.",
                Named(name));
    }
  }

  /// A column's value, which has a code if the column has a domain.
  [[nodiscard]] const std::string& ValueOf(const Values& values, size_t c) const {
    const std::string& name = plan_.schema.columns[c].name;
    const auto found = values.find(name);
    if (found == values.end()) FailInput("there is no value for column {}.", Named(name));
    if (encoders_[c] && !encoders_[c]->Encode(found->second)) {
      Refuse(name, encoders_[c]->Explain(found->second, "the plan"));
    }
    return found->second;
  }

  Plan plan_;
  LineWriter writer_;
  SkipMender mender_;
  std::vector<std::optional<Encoder>> encoders_;
};

DeviceKey NewDeviceKey() { return Key::Fresh().bytes(); }

Randomizer::Randomizer(std::string_view plan, double max_epsilon)
    : state_(std::make_shared<const State>(PlanFromJson(ParseJson(plan, "the plan"), "the plan"))) {
  RequireCollectable(state_->plan(), "a device");
  // Kept cells are an argument of their own, so they need no warning.
  Monitor silent;
  CheckMaxEpsilon(state_->plan(), max_epsilon, silent);
}

double Randomizer::epsilon() const {
  return std::min(RoundUp(PersonLoss(state_->plan())), state_->plan().epsilon);
}

std::string Randomizer::Report(const Values& answers, const Values& kept) const {
  RandomStream random(Key::Fresh());
  return state_->Line(Randomize(state_->Encode(answers, kept), state_->plan(), random), kept);
}

std::string Randomizer::RepeatableReport(const DeviceKey& key, const Values& answers,
                                         const Values& kept) const {
  if (std::ranges::count(key, 0) == std::ssize(key)) {
    FailUsage("the key is all zeros, and hides nothing.\nMake one with NewDeviceKey.");
  }
  TextColumn person;
  person.Add("");
  return state_->Line(
      RandomizeById(state_->Encode(answers, kept), state_->plan(), Key(key), person), kept);
}

}  // namespace twofold
