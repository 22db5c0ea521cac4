#include "steps/plan/plan_io.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "files/small_file.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/records.h"
#include "privacy/random/key.h"
#include "privacy/random/random.h"
#include "schema/column_index.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/measurements.h"

namespace twofold {
namespace {

constexpr size_t kIdBytes = 16;
constexpr uint64_t kMaxCodes = 65'535;

Json SortedKeys(const Json& json) {
  if (!json.is_structured()) return json;
  Json sorted = json.is_array() ? Json::array() : Json::object();
  if (json.is_array()) {
    for (const Json& item : json) sorted.push_back(SortedKeys(item));
    return sorted;
  }
  std::vector<std::string> keys;
  for (const auto& item : json.items()) keys.push_back(item.key());
  std::ranges::sort(keys);
  for (const std::string& key : keys) sorted[key] = SortedKeys(json[key]);
  return sorted;
}

Json QuestionToJson(const Question& question, const Schema& schema) {
  Json json = {{"columns", Json::array()},
               {"size", question.channel.size},
               {"width", question.channel.width}};
  for (const size_t c : question.columns) json["columns"].push_back(schema.columns[c].name);
  if (question.channel.matrix.empty()) {
    json["threshold"] = question.channel.threshold;
  } else {
    json["matrix"] = question.channel.matrix;
  }
  if (question.estimate_only) json["estimate_only"] = true;
  return json;
}

Question QuestionFromJson(const Json& json, const Plan& plan, const ColumnIndex& index,
                          const std::string& source) {
  Question question{.estimate_only = json.value("estimate_only", false)};
  Channel& channel = question.channel;
  channel.size = WholeNumber(json.at("size"), kMaxCodes);
  channel.width = WholeNumber(json.at("width"), kMaxCodes);
  if (json.contains("matrix")) {
    for (const Json& row : json["matrix"]) {
      std::vector<uint64_t>& weights = channel.matrix.emplace_back();
      for (const Json& weight : row) weights.push_back(WholeNumber(weight, kCertain));
    }
  } else {
    channel.threshold = WholeNumber(json.at("threshold"), kCertain);
  }
  size_t size = 1;
  for (const Json& name : json.at("columns")) {
    const auto c = index.Find(name.get<std::string>());
    size *= c && plan.schema.columns[*c].is_protected() ? plan.schema.columns[*c].size() : 0;
    size = std::min<size_t>(size, kMaxCodes + 1);
    question.columns.push_back(c.value_or(0));
  }
  const Preset::Ask ask = plan.preset().ask;
  const bool subset = ask == Preset::Ask::kSubset;
  const bool shape =
      !question.columns.empty() && question.columns.size() <= (subset ? kAutoColumns : 1);
  if (!shape || size != channel.size || !channel.Valid() ||
      (subset ? !channel.matrix.empty() : channel.width != 1) ||
      (question.estimate_only && ask != Preset::Ask::kValueTwice)) {
    FailInput(In(source), "question {} does not fit the plan's schema and method, or has no noise.",
              plan.questions.size());
  }
  return question;
}

Measurement MeasurementFromJson(const Json& json, const Plan& plan, const ColumnIndex& index,
                                const std::string& source) {
  Measurement table{.noise = {WholeNumber(json.at("variance"), Gaussian::kMostUnits)}};
  bool sound = table.noise.Valid() && !json.at("columns").empty() &&
               json["columns"].size() <= (plan.preset().mixture() ? 3 : 1);
  for (const Json& name : json["columns"]) {
    const auto c = index.Find(name.get<std::string>());
    sound = sound && c && plan.schema.columns[*c].coded() &&
            (table.columns.empty() || *c > table.columns.back());
    table.columns.push_back(c.value_or(0));
  }
  if (!sound || table.Cells(plan.schema) > kMostMeasuredCells) {
    FailInput(In(source), "table {} does not fit the plan's schema and method, or has no noise.",
              plan.measurements.size());
  }
  return table;
}

/// Each question is on one form, and no draw restores a column from two answers. Every column
/// that has a choice of values is estimated, and the per-column methods ask everybody everything.
bool FormsAreSound(const Plan& plan) {
  const size_t columns = plan.schema.columns.size();
  std::vector<int> uses(plan.questions.size());
  std::vector<int> estimated(columns);
  std::vector<int> restored(columns);
  uint64_t total_weight = 0;
  for (const Form& form : plan.forms) {
    total_weight += form.weight;
    if (form.weight == 0 || form.ask > form.questions.size()) return false;
    if (!std::ranges::is_sorted(form.questions)) return false;
    if (plan.preset().ask != Preset::Ask::kSubset && form.ask != plan.questions.size())
      return false;
    std::vector<int> on_form(columns);
    for (const uint32_t q : form.questions) {
      if (q >= uses.size() || uses[q]++ > 0) return false;
      const Question& question = plan.questions[q];
      for (const size_t c : question.columns) {
        estimated[c] += question.estimate_only == (plan.preset().ask == Preset::Ask::kValueTwice);
        restored[c] += !question.estimate_only;
        if (!question.estimate_only && on_form[c]++ > 0) return false;
      }
    }
  }
  for (const Measurement& table : plan.measurements) {
    ++estimated[table.columns[0]];
    restored[table.columns[0]] += plan.preset().mixture();
  }
  for (size_t c = 0; c < columns; ++c) {
    const Column& column = plan.schema.columns[c];
    if (column.is_protected() && column.size() > 1 && estimated[c] * restored[c] == 0) return false;
  }
  return total_weight > 0 && total_weight <= UINT32_MAX && std::ranges::count(uses, 0) == 0;
}

Schema PlanSchemaFromJson(const Json& json, const std::string& source) {
  if (!json.contains("publishing")) return SchemaFromJson(json.at("schema"), source);
  Schema schema = SchemaFromJson(json["publishing"], source);
  if (SortedKeys(SchemaToJson(schema)) != SortedKeys(json.at("schema"))) {
    FailInput(In(source),
              "the plan was changed after it was made: `publishing` does not match `schema`.");
  }
  return schema;
}

Budget BudgetFromJson(const Json& json, const std::string& source) {
  Budget budget;
  const Json& given = json.at("budget");
  if (given.contains("epsilon")) budget.epsilon = given["epsilon"].get<double>();
  if (given.contains("column_epsilon"))
    budget.column_epsilon = given["column_epsilon"].get<double>();
  if (given.contains("split")) budget.split = given["split"].get<double>();
  if (json.at("format") != 1 && json.contains("trust")) {
    if (json["trust"] != Json(Name(Trust::kCurator)))
      FailInput(In(source), "only a curator's plan names its `trust`.");
    budget.trust = Trust::kCurator;
    budget.delta = given.at("delta").get<double>();
    budget.split = given.at("split").get<double>();
  }
  try {
    budget.method = ParseMethod(json.at("method").get<std::string>());
    CheckBudget(budget);
  } catch (const Error&) {
    FailInput(In(source), "the plan's method or budget is not one that twofold offers.");
  }
  return budget;
}

}  // namespace

Json PlanToJson(const Plan& plan) {
  Json json = StartStored("plan", plan.format());
  json["id"] = plan.id;
  json["method"] = Name(plan.budget.method);
  if (plan.curated()) json["trust"] = Name(plan.budget.trust);
  json["epsilon_per_person"] = plan.epsilon;
  Json budget;
  if (plan.budget.epsilon) budget["epsilon"] = *plan.budget.epsilon;
  if (plan.budget.column_epsilon) budget["column_epsilon"] = *plan.budget.column_epsilon;
  if (plan.budget.split) budget["split"] = *plan.budget.split;
  if (plan.budget.delta) budget["delta"] = *plan.budget.delta;
  json["budget"] = budget;
  json["schema"] = SchemaToJson(plan.schema);
  // The id leaves this key out, since it changes no question and no channel.
  if (Json whole = WholeSchemaToJson(plan.schema); whole != json["schema"])
    json["publishing"] = std::move(whole);
  json["questions"] = Json::array();
  for (const Question& question : plan.questions) {
    json["questions"].push_back(QuestionToJson(question, plan.schema));
  }
  for (const Form& form : plan.forms) {
    json["forms"].push_back(
        {{"weight", form.weight}, {"ask", form.ask}, {"questions", form.questions}});
  }
  if (plan.records) json["records"] = *plan.records;
  if (plan.unit() != kPerson) json["unit"] = plan.unit();
  if (plan.curated()) json["tables"] = Json::array();
  for (const auto& [columns, noise, centred] : plan.measurements) {
    Json& table = json["tables"].emplace_back();
    for (const size_t c : columns) table["columns"].push_back(plan.schema.columns[c].name);
    table["variance"] = noise.units;
  }
  return json;
}

Plan WithoutMerged(Plan plan) {
  plan.schema = WithoutMerged(std::move(plan.schema));
  plan.id = PlanId(plan);
  return plan;
}

Json PublishedPlanToJson(const Plan& plan) {
  Json json = PlanToJson(WithoutMerged(plan));
  if (json["id"] != Json(plan.id)) json["checksum"] = std::exchange(json["id"], plan.id);
  return json;
}

Plan PlanFromJson(const Json& json, const std::string& source, Claims claims) {
  Plan plan = ReadStored(json, "plan", source, [&] {
    Plan read{.id = json.at("id").get<std::string>(),
              .schema = PlanSchemaFromJson(json, source),
              .budget = BudgetFromJson(json, source),
              .epsilon = json.at("epsilon_per_person").get<double>()};
    // Whoever sends a plan has no say in how a file is read.
    read.schema.reading = {};
    const ColumnIndex index(read.schema);
    if (json.contains("records")) {
      read.records = std::max<uint64_t>(WholeNumber(json["records"], kRecordsOfUnit), 1);
      read.schema.row_name = Printable(json.value("unit", read.unit()));
    }
    for (const Json& question : json.at("questions")) {
      read.questions.push_back(QuestionFromJson(question, read, index, source));
    }
    for (const Json& item : json.at("forms")) {
      Form& form = read.forms.emplace_back();
      form.weight = WholeNumber(item.at("weight"), UINT32_MAX);
      form.ask = WholeNumber(item.at("ask"), UINT32_MAX);
      for (const Json& q : item.at("questions"))
        form.questions.push_back(WholeNumber(q, UINT32_MAX));
    }
    for (const Json& table : read.curated() ? json.at("tables") : Json::array()) {
      read.measurements.push_back(MeasurementFromJson(table, read, index, source));
    }
    return read;
  });
  if (!FormsAreSound(plan)) FailInput(In(source), "the plan's forms do not fit its questions.");
  if (claims == Claims::kAudit) return plan;
  if (const long double loss = PersonLoss(plan); loss > plan.epsilon) {
    FailInput(In(source), "the plan claims ε = {} per person, but its {} {}.\nDo not use it.",
              plan.epsilon, plan.curated() ? "noise spends" : "thresholds spend", RoundUp(loss));
  }
  const bool has_checksum = claims == Claims::kPublished && json.contains("checksum");
  if (json[has_checksum ? "checksum" : "id"] != Json(PlanId(plan))) {
    FailInput(In(source),
              "the plan was changed after it was made: its id does not match its content.");
  }
  return plan;
}

std::string PlanId(const Plan& plan) {
  Json json = PlanToJson(plan);
  json.erase("id");
  json.erase("publishing");
  json.erase("unit");
  const std::string text = SortedKeys(json).dump(-1, ' ', false, Json::error_handler_t::replace);
  const Key hash = Hasher().Add(text).Finish();
  return ToHex(std::span(hash.bytes()).first(kIdBytes));
}

}  // namespace twofold
