#include "steps/receipt/receipt.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/json.h"
#include "base/names.h"
#include "privacy/mechanism/accountant.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/mechanism/statement.h"
#include "schema/schema_io.h"
#include "steps/receipt/grades.h"
#include "twofold/version.h"

namespace twofold {
namespace {

// A larger matrix would dwarf the receipt; `keep` and `other` describe it fully.
constexpr size_t kLargestMatrix = 256;

Json Perturbations(const Plan& plan, size_t column) {
  Json list = Json::array();
  for (const Question& question : plan.questions) {
    if (question.columns[0] != column) continue;
    const Channel& channel = question.channel;
    Json item = {{"epsilon", RoundUp(channel.Loss())}};
    if (plan.preset().ask == Preset::Ask::kValueTwice)
      item["use"] = question.estimate_only ? "estimate" : "restore";
    if (channel.matrix.empty()) {
      item["keep"] = channel.hit();
      item["other"] = channel.stray();
    }
    if (!channel.matrix.empty() || channel.size <= kLargestMatrix)
      item["matrix"] = channel.Probabilities();
    list.push_back(std::move(item));
  }
  return list;
}

Json DescribeColumn(const FittedModel& model, size_t c, double epsilon, const Json& declared) {
  const Plan& plan = *model.plan;
  const Column& column = plan.schema.columns[c];
  Json json = {{"name", column.name}, {"role", Name(column.role)}};
  for (const char* key : {"label", "weight", "applies_if", "since", "from"}) {
    if (declared.contains(key)) json[key] = declared[key];
  }
  if (column.derived) {
    json["role"] = "derived";
    for (const char* key : {"values", "map", "bins", "bands"}) {
      if (declared.contains(key)) json[key] = declared[key];
    }
  }
  if (!column.is_protected()) return json;
  json["epsilon_alone"] = epsilon;
  for (const char* key : {"type", "time_of", "bins", "special", "bands", "round_to"}) {
    if (declared.contains(key)) json[key] = declared[key];
  }
  for (size_t v = 0; v < column.present(); ++v)
    json["values"].push_back(DescribeCode(column, static_cast<Code>(v)));
  if (column.nullable) json["values"].push_back(nullptr);
  const std::vector<double>& errors = model.columns[c].standard_errors;
  json["shares"] = model.columns[c].shares;
  json["standard_errors"] = errors;
  json["expected_error"] = std::min(
      1.0, std::accumulate(errors.begin(), errors.end(), 0.0) / std::sqrt(2 * std::numbers::pi));
  if (plan.preset().ask != Preset::Ask::kSubset) json["perturbations"] = Perturbations(plan, c);
  return json;
}

const char* Repetition(Randomness randomness) {
  switch (randomness) {
    case Randomness::kKeyed:
      return "The same key, input and options repeat this release and spend nothing more. A "
             "repeat shows that nothing changed, which ε does not cover. Any change spends ε "
             "again.";
    case Randomness::kKeyedById:
      return "With the same key and plan, a person whose values did not change spends nothing "
             "more. Two waves show who changed, which ε does not cover. Each new value spends ε "
             "again, and so does a new plan.";
    case Randomness::kCollected:
      return "Restoring these reports again spends nothing more. New reports from the same people "
             "spend ε again.";
    case Randomness::kFresh:
      break;
  }
  return "Another release of the same people spends ε again.";
}

}  // namespace

void Coverage::Add(const Plan& plan, const Reports& reports) {
  rows += reports.rows();
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Question& question = plan.questions[q];
    if (!question.estimate_only &&
        plan.schema.columns[question.columns[0]].level != RecordLevel::kStep)
      asked_cells += reports.answers[q].rows.size() * question.columns.size();
  }
}

Coverage Coverage::Of(const Tally& tally) {
  const Counts counts = tally.Total();
  Coverage coverage{.rows = counts.rows};
  for (size_t q = 0; q < tally.plan->questions.size(); ++q) {
    const Question& question = tally.plan->questions[q];
    if (question.estimate_only) continue;
    const uint64_t codes = std::reduce(counts.codes[q].begin(), counts.codes[q].end());
    coverage.asked_cells += codes / question.channel.width * question.columns.size();
  }
  return coverage;
}

bool HasSeveralRows(const Json& receipt) {
  return receipt.contains("tables") || receipt.contains("max_rows");
}

std::string UnitKey(const Json& receipt) {
  // Before version 2.0, `unit` itself named the column.
  const Json& key = receipt.at(receipt.contains("unit_id") ? "unit_id" : "unit");
  return key.is_array() ? key.at(0) : key;
}

std::string UnitName(const Json& receipt) {
  return receipt.contains("unit_id") ? receipt.at("unit").get<std::string>() : "person";
}

std::string GuaranteeText(const Json& receipt, bool linked, std::string_view also_public,
                          std::string_view drafted) {
  const bool curated = receipt.contains("delta");
  const std::string unit = UnitName(receipt);
  const char* their = unit == "person" ? "their" : "its";
  return fmt::format(
      "{}{}: whatever valid values {}, the probability of any {} differs by a factor of at most "
      "e^{}{}. {}, the number of {}, {}and kept columns are public. Whether a run "
      "stops with an error is not covered.{}",
      curated ? "Central differential privacy, with a trusted curator"
              : "Local differential privacy",
      linked ? fmt::format("{} for a {} with all {} rows", curated ? "," : "", unit, their) : "",
      linked ? fmt::format("{} protected cells have, and however many rows {}", their,
                           unit == "person" ? "they have" : "it has")
             : "one person's protected cells have",
      curated ? "set of outputs" : "output", receipt.at("epsilon_per_person").get<double>(),
      curated ? fmt::format(", plus δ = {}", receipt["delta"].get<double>()) : "",
      receipt.contains("discovery") ? "This covers the values and bins that were found in the "
                                      "data. The names of the columns, what a schema declares"
                                    : "The schema",
      unit == "person" ? "people" : "units", also_public,
      drafted.empty()
          ? ""
          : fmt::format(" {} were read from the data, so this holds only given those.", drafted));
}

Json MakeReceipt(const FittedModel& model, const Coverage& coverage, const Misfits& misfits,
                 bool shuffled, Randomness randomness) {
  const Plan& plan = *model.plan;
  const double cells =
      static_cast<double>(AskedColumns(plan.schema).size()) * static_cast<double>(coverage.rows);
  const Json schema = WholeSchemaToJson(plan.schema);
  const Statement statement = StatementOf(plan, model.strategy);
  Json receipt = StartStored("receipt");
  if (!plan.schema.title.empty()) receipt["title"] = plan.schema.title;
  if (!plan.schema.description.empty()) receipt["description"] = plan.schema.description;
  if (!plan.schema.language.empty()) receipt["language"] = plan.schema.language;
  receipt["epsilon_per_person"] = statement.epsilon;
  receipt["unit"] = "person";
  receipt["trust"] = Name(plan.budget.trust);
  if (const std::optional<Statement::Curator>& curator = statement.curator) {
    receipt["delta"] = curator->delta;
    receipt["rho"] = curator->rho;
    if (const std::optional<DiscoveryCost>& found = curator->discovery)
      receipt["discovery"] = {{"rho", found->rho}, {"delta", found->delta}};
    if (curator->local_epsilon) receipt["epsilon_local"] = *curator->local_epsilon;
  }
  receipt["method"] = Name(plan.budget.method);
  if (plan.budget.split) receipt["split"] = *plan.budget.split;
  receipt["rows"] = coverage.rows;
  receipt["domains"] = DomainsOf(plan.schema);
  receipt["guarantee"] = GuaranteeText(
      receipt, /*linked=*/false, shuffled ? "" : "the order of the rows ",
      plan.schema.read_from_data ? "The lists of values and the layout of the file" : "");
  if (!shuffled) {
    receipt["guarantee"].get_ref<std::string&>() +=
        " The order is published as it was in the input, so ε does not cover what a row's place "
        "tells.";
  }
  receipt["repetition"] = Repetition(randomness);
  receipt["shuffled"] = shuffled;
  receipt["model_only_share"] =
      cells > 0 ? 1 - static_cast<double>(coverage.asked_cells) / cells : 0.0;
  receipt["plan"] = plan.id;
  receipt["version"] = Version();
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    receipt["columns"].push_back(
        DescribeColumn(model, c, statement.column_epsilons[c], schema.at("columns").at(c)));
  }
  for (const char* key : {"forbid", "totals"}) {
    if (schema.contains(key)) receipt[key] = schema[key];
  }
  AddGrades(plan, model.strategy, model.columns, std::min(model.rows, coverage.rows), misfits,
            receipt);
  return receipt;
}

}  // namespace twofold
