#include "steps/receipt/receipt.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "privacy/mechanism/accounting.h"
#include "schema/schema_io.h"
#include "twofold/version.h"

namespace twofold {
namespace {

// A larger matrix would dwarf the receipt; `keep` and `other` describe it fully.
constexpr size_t kLargestMatrix = 256;
// Above this expected error, a column's shares say little more than a guess would.
constexpr double kMostlyNoise = 0.25;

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

Json DescribeColumn(const Model& model, size_t c, long double loss, const Json& declared) {
  const Plan& plan = *model.plan;
  const Column& column = plan.schema.columns[c];
  Json json = {{"name", column.name}, {"role", Name(column.role)}};
  if (!column.is_protected()) return json;
  json["epsilon_alone"] = std::min(plan.epsilon, RoundUp(loss));
  for (const char* key : {"type", "bins"}) {
    if (column.binned() && declared.contains(key)) json[key] = declared[key];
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
      return "The same key, input and options repeat this release and spend nothing more. Any "
             "change spends ε again.";
    case Randomness::kKeyedById:
      return "With the same key and plan, a person whose values did not change spends nothing "
             "more. That a value changed is not hidden, each new value spends ε again, and so does "
             "a new plan.";
    case Randomness::kCollected:
      return "Restoring these reports again spends nothing more. New reports from the same people "
             "spend ε again.";
    case Randomness::kFresh:
      break;
  }
  return "Another release of the same people spends ε again.";
}

size_t CountRole(const Json& receipt, std::string_view role) {
  const Json& columns = receipt.at("columns");
  return std::count_if(columns.begin(), columns.end(),
                       [&](const Json& c) { return c.at("role") == Json(role); });
}

std::string RowsOrPeople(const Json& receipt) {
  return receipt.contains("unit") ? Counted(receipt.at("rows"), "person", "people")
                                  : Counted(receipt.at("rows"), "row");
}

/// Who a person is, and what became of each table, where people have several rows.
std::string SummarizeLinks(const Json& receipt) {
  if (!receipt.contains("unit")) return "";
  const std::string unit = Quoted(receipt.at("unit").get<std::string>());
  if (!receipt.contains("tables")) {
    return fmt::format(
        "A person is all rows with the same {}, and has at most {} in the release.\n", unit,
        receipt.at("max_rows").get<uint64_t>());
  }
  std::string text = fmt::format("A person is a row of {} with all the rows below it.\n", unit);
  for (const Json& table : receipt.at("tables")) {
    const std::string role = table.at("role");
    if (role == "unit") continue;
    text +=
        fmt::format("  {}: {}.\n", Quoted(table.at("name").get<std::string>()),
                    role == "public"  ? "public, and copied as it is"
                    : role == "child" ? fmt::format("{} to {} for each row of {}",
                                                    table.at("min_rows").get<uint64_t>(),
                                                    table.at("max_rows").get<uint64_t>(),
                                                    Quoted(table.at("parent").get<std::string>()))
                                      : "left out, since it is neither below the unit nor public");
  }
  return text;
}

}  // namespace

void Coverage::Add(const Plan& plan, const Reports& reports) {
  rows += reports.rows();
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Question& question = plan.questions[q];
    if (!question.estimate_only)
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

Json MakeReceipt(const Model& model, const Coverage& coverage, bool shuffled,
                 Randomness randomness) {
  const Plan& plan = *model.plan;
  const auto varying = std::ranges::count_if(plan.schema.columns, [](const Column& column) {
    return column.is_protected() && column.size() > 1;
  });
  const double cells = static_cast<double>(varying) * static_cast<double>(coverage.rows);
  const Json schema = SchemaToJson(plan.schema);
  const std::vector<long double> losses = ColumnLosses(plan);
  Json receipt = StartStored("receipt");
  receipt["epsilon_per_person"] = plan.epsilon;
  receipt["method"] = Name(plan.budget.method);
  if (plan.budget.split) receipt["split"] = *plan.budget.split;
  receipt["rows"] = coverage.rows;
  receipt["domains"] = plan.schema.read_from_data ? "read-from-data" : "declared";
  receipt["guarantee"] = fmt::format(
      "Local differential privacy: whatever valid values one person's protected cells "
      "have, the probability of any output differs by a factor of at most e^{}. The schema, the "
      "number of people, {}and kept columns are public. Whether a run stops with an error is not "
      "covered.{}",
      plan.epsilon, shuffled ? "" : "the order of the rows ",
      plan.schema.read_from_data ? " The lists of values and the layout of the file were read from "
                                   "the data, so this holds only given those."
                                 : "");
  receipt["repetition"] = Repetition(randomness);
  receipt["shuffled"] = shuffled;
  receipt["model_only_share"] =
      cells > 0 ? 1 - static_cast<double>(coverage.asked_cells) / cells : 0.0;
  receipt["plan"] = plan.id;
  receipt["version"] = Version();
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    receipt["columns"].push_back(DescribeColumn(model, c, losses[c], schema.at("columns").at(c)));
  }
  if (!plan.schema.forbid.empty()) receipt["forbid"] = schema.at("forbid");
  return receipt;
}

std::string Summarize(const Json& receipt) {
  std::string text = fmt::format("ε = {} per person, method {}.\n{}; {} protected",
                                 receipt.at("epsilon_per_person").get<double>(),
                                 receipt.at("method").get<std::string>(), RowsOrPeople(receipt),
                                 Counted(CountRole(receipt, "protect"), "column"));
  if (const size_t kept = CountRole(receipt, "keep"))
    text += fmt::format(", {} kept unprotected", kept);
  if (const size_t dropped = CountRole(receipt, "drop"))
    text += fmt::format(", {} dropped", dropped);
  text += ".\n" + SummarizeLinks(receipt);
  if (const double share = receipt.at("model_only_share"); share > 0) {
    text += fmt::format(
        "{:.0f}% of the protected cells were not asked, and come from the model alone.\n",
        100 * share);
  }
  return text + receipt.at("repetition").get<std::string>() + "\n";
}

std::optional<std::string> NoiseWarning(const Json& receipt) {
  std::vector<std::pair<double, std::string>> noisy;
  for (const Json& column : receipt.at("columns")) {
    const double error = column.value("expected_error", 0.0);
    // Few values leave little room to be wrong, so a smaller error already says nothing.
    const double room = error > 0 ? 1 - 1.0 / static_cast<double>(column.at("values").size()) : 1;
    if (error > kMostlyNoise * room) noisy.emplace_back(-error, column.at("name"));
  }
  if (noisy.empty()) return std::nullopt;
  std::ranges::sort(noisy);
  constexpr size_t kNamed = 5;
  std::string names;
  for (size_t i = 0; i < std::min(noisy.size(), kNamed); ++i) {
    names += fmt::format("{}\"{}\"", i > 0 ? ", " : "", noisy[i].second);
  }
  if (noisy.size() > kNamed) names += fmt::format(" and {} more", noisy.size() - kNamed);
  const std::string rows = RowsOrPeople(receipt);
  return (2 * noisy.size() >= CountRole(receipt, "protect")
              ? fmt::format("this release is mostly noise: {} at this budget tell little of {}.",
                            rows, names)
              : fmt::format("{} at this budget give only rough shares for {}.", rows, names)) +
         "\nMore rows, fewer or coarser columns, or a larger budget would help.";
}

}  // namespace twofold
