#include "twofold/device.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "privacy/boundary/randomize.h"
#include "privacy/mechanism/accounting.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"
#include "steps/plan/plan_io.h"

namespace twofold {

class Randomizer::State {
 public:
  explicit State(Plan plan) : plan_(std::move(plan)), writer_(plan_) {
    for (const Column& column : plan_.schema.columns) {
      std::optional<Encoder>& encoder = encoders_.emplace_back();
      if (column.coded()) encoder.emplace(column, plan_.schema.missing);
    }
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }

  [[nodiscard]] RawBatch Encode(const Values& answers) const {
    RefuseMisplaced(answers, Role::kProtect);
    CodeBatch codes{.rows = 1, .columns = std::vector<std::vector<Code>>(encoders_.size())};
    for (size_t c = 0; c < encoders_.size(); ++c) {
      if (plan_.schema.columns[c].is_protected()) {
        codes.columns[c] = {*encoders_[c]->Encode(ValueOf(answers, c))};
      }
    }
    return RawBatch(std::move(codes));
  }

  [[nodiscard]] std::string Line(Reports reports, const Values& kept) const {
    constexpr size_t kNonceBytes = 16;
    RefuseMisplaced(kept, Role::kKeep);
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
  /// Values of dropped columns are passed over, as in a table.
  void RefuseMisplaced(const Values& values, Role wanted) const {
    for (const auto& [name, value] : values) {
      const std::optional<size_t> c = plan_.schema.Find(name);
      if (!c) FailInput("the plan has no column {}.", Quoted(name));
      const Role role = plan_.schema.columns[*c].role;
      if (role == wanted || role == Role::kDrop) continue;
      if (role == Role::kProtect) FailInput("column {} belongs in `answers`.", Quoted(name));
      FailInput("the plan sends column {} unprotected.\nIf the person agrees, give it in `kept`.",
                Quoted(name));
    }
  }

  /// A column's value, which has a code if the column has a domain.
  [[nodiscard]] const std::string& ValueOf(const Values& values, size_t c) const {
    const std::string& name = plan_.schema.columns[c].name;
    const auto found = values.find(name);
    if (found == values.end()) FailInput("there is no value for column {}.", Quoted(name));
    if (encoders_[c] && !encoders_[c]->Encode(found->second)) {
      const std::string why = encoders_[c]->Explain(found->second, "the plan");
      // The advice is about changing the schema, which a device cannot do.
      FailInput("column {}: {}", Quoted(name), why.substr(0, why.find('\n')));
    }
    return found->second;
  }

  Plan plan_;
  LineWriter writer_;
  std::vector<std::optional<Encoder>> encoders_;
};

DeviceKey NewDeviceKey() { return Key::Fresh().bytes(); }

Randomizer::Randomizer(std::string_view plan, double max_epsilon)
    : state_(std::make_shared<const State>(PlanFromJson(ParseJson(plan, "the plan"), "the plan"))) {
  RequireLocal(state_->plan(), "a device");
  // Kept cells are an argument of their own, so they need no warning.
  Monitor silent;
  CheckMaxEpsilon(state_->plan(), max_epsilon, silent);
}

double Randomizer::epsilon() const {
  return std::min(RoundUp(PersonLoss(state_->plan())), state_->plan().epsilon);
}

std::string Randomizer::Report(const Values& answers, const Values& kept) const {
  RandomStream random(Key::Fresh());
  return state_->Line(Randomize(state_->Encode(answers), state_->plan(), random), kept);
}

std::string Randomizer::RepeatableReport(const DeviceKey& key, const Values& answers,
                                         const Values& kept) const {
  if (std::ranges::count(key, 0) == std::ssize(key)) {
    FailUsage("the key is all zeros, and hides nothing.\nMake one with NewDeviceKey.");
  }
  TextColumn person;
  person.Add("");
  return state_->Line(RandomizeById(state_->Encode(answers), state_->plan(), Key(key), person),
                      kept);
}

}  // namespace twofold
