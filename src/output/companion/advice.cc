#include "output/companion/advice.h"

#include <cmath>
#include <numbers>

#include "base/json.h"
#include "base/names.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "privacy/mechanism/plan.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

// From here on the odds may grow by more than 20,000.
constexpr double kWeakEpsilon = 10;

Method MethodOf(const Json& receipt) {
  return ParseMethod(receipt.at("method").get<std::string>());
}

/// A paragraph that lists the columns with this role, if there are any.
Html ColumnsWithRole(const Json& receipt, std::string_view role, std::string_view opening) {
  Html names;
  for (const Json& column : receipt.at("columns")) {
    if (column.at("role").get<std::string>() != role) continue;
    names += (names.markup().empty() ? " " : ", ") + Label(column.at("name").get<std::string>());
  }
  return names.markup().empty() ? Html() : Element("p", Element("strong", opening) + names + ".");
}

/// The most that a suspicion of this strength can become.
std::string Belief(double prior, double epsilon) {
  const double most = 1 / (1 + (1 - prior) / prior * std::exp(-epsilon));
  return most > 0.999 ? "near certainty"
                      : fmt::format("at most {:.1f}%", std::ceil(1000 * most) / 10);
}

Html WhoIsAPerson(const Json& receipt) {
  if (!HasSeveralRows(receipt)) {
    return Element("p", "A person is one row. Somebody with several rows spends ε on each.");
  }
  const auto label = [](const Json& name) { return Label(name.get<std::string>()); };
  const auto bounds = [](const Json& table) {
    return fmt::format("{} to {}", table.at("min_rows").get<uint64_t>(),
                       Counted(table.at("max_rows"), "row"));
  };
  constexpr std::string_view kRest =
      " How many rows they have is protected too, and a number above the limit counts as the "
      "limit. Keys are new, and say nothing of the original ones.";
  if (!receipt.contains("tables")) {
    return Element("p", "A person is the " + Html(bounds(receipt)) + " that share a value of " +
                            Label(UnitKey(receipt)) + "." + kRest);
  }
  std::vector<Row> rows;
  for (const Json& table : receipt["tables"]) {
    const std::string role = table.at("role");
    rows.push_back({label(table.at("name")),
                    role == "unit"     ? "One row for each person"
                    : role == "public" ? "Published as it is, with no protection"
                    : role == "child"
                        ? Html(bounds(table)) + " for each row of " + label(table.at("parent"))
                        : "Left out"});
  }
  return Element("p", "A person is a row of " + Label(UnitKey(receipt)) +
                          " with all the rows that belong to it." + kRest) +
         Table("tt", {"Table", ""}, rows);
}

bool Curated(const Json& receipt) { return receipt.contains("delta"); }

/// Whether each row was restored from answers of its own person.
bool FromPeople(const Json& receipt) {
  return !Curated(receipt) || receipt.contains("epsilon_local");
}

std::string CuratedSteps(const Json& receipt) {
  const bool mixture = Preset::Of(MethodOf(receipt)).mixture();
  const std::string measured =
      mixture ? "The holder of the data counted single columns and pairs of columns, and added "
                "noise to every count. A model was fitted to those noisy counts. "
              : "The holder of the data counted each column's values, and added noise to every "
                "count. That gave an estimate of each column's shares. ";
  if (!FromPeople(receipt)) {
    return measured +
           "The protected values were then drawn from the model, given the columns that are "
           "published as they are, if there are any.";
  }
  return measured +
         "Each person's protected values were also turned into randomized answers, and their "
         "released row was drawn from the values that could have led to those.";
}

const char* Steps(Method method) {
  switch (method) {
    case Method::kUniform:
      return "Each protected value was kept with a fixed probability, and otherwise replaced at "
             "random. The file holds these answers as they are, so its shares are flatter than the "
             "true ones. The receipt gives the probabilities.";
    case Method::kSecondary:
      return "Each protected value was randomized twice, independently. The first answers gave an "
             "estimate of each column's shares. The released value was drawn from the values that "
             "could have led to the second answer, in proportion to that estimate.";
    case Method::kInvariant:
      return "Each protected value was randomized once. The answers gave an estimate of each "
             "column's shares. The released value was drawn from the values that could have led to "
             "the answer, in proportion to that estimate.";
    case Method::kJoint:
      break;
  }
  return "Each person's protected values were turned into randomized answers. A model of the "
         "columns and their relations was fitted to those answers alone. Each released row was "
         "then drawn from the model, given that person's answers.";
}

}  // namespace

std::string OddsFactor(double epsilon) {
  if (epsilon >= 27) return fmt::format("10^{}", std::ceil(epsilon / std::numbers::ln10));
  const double factor = std::exp(epsilon);
  return factor < 100 ? fmt::to_string(std::ceil(100 * factor) / 100)
                      : Grouped(static_cast<uint64_t>(std::ceil(factor)));
}

Html ExplainGuarantee(const Json& receipt) {
  const double epsilon = receipt.at("epsilon_per_person");
  Html html = Statement(fmt::format(
      "Each person is protected by {} differential privacy, with ε = {} for all their protected "
      "values together. Had those values been anything else, this same release could still have "
      "come out, and its chance would differ by a factor of at most {}{}. A smaller ε protects "
      "more.",
      Curated(receipt) ? "central" : "local", epsilon, OddsFactor(epsilon),
      Curated(receipt)
          ? fmt::format(", apart from a chance of δ = {}", receipt["delta"].get<double>())
          : ""));
  html += Element(
      "p",
      fmt::format(
          "{} {}",
          Curated(receipt) ? "A curator was trusted: the holder of the data saw the true values, "
                             "and added the noise."
                           : "Nobody was trusted: each person's values were randomized before "
                             "anything was counted.",
          FromPeople(receipt)
              ? "Each row comes from its person's randomized answers."
              : "No row comes from its person: the protected values describe invented people."));
  html += Element(
      "p",
      fmt::format("Suppose that someone knows everything else, and suspects "
                  "something of one person's protected values. This release can raise a "
                  "suspicion of 1% to {}, and one of 50% to {}. What the table shows of people "
                  "in general is not hidden: that is its purpose.",
                  Belief(0.01, epsilon), Belief(0.5, epsilon)));
  if (epsilon >= kWeakEpsilon) {
    html += Styled("p", "caution", "At this ε the guarantee for a whole person is weak.");
  }
  if (receipt.contains("ledger") && receipt["ledger"].at("epsilon_total") > epsilon) {
    const double delta = receipt["ledger"].at("delta_total");
    html += Styled("p", "caution",
                   fmt::format("These people have been in other releases. With this one, those add "
                               "up to an ε of {}{}.",
                               receipt["ledger"]["epsilon_total"].get<double>(),
                               delta > 0 ? fmt::format(" and a δ of {}", delta) : ""));
  }
  if (receipt.at("domains").get<std::string>() != "declared") {
    html += Styled("p", "caution",
                   "The lists of values were read from the data. They may show that somebody has a "
                   "rare value, and the guarantee holds only given those lists.");
  }
  if (!receipt.at("shuffled").get<bool>()) {
    html += Styled("p", "caution",
                   "The order of the rows is published as it was in the original. The guarantee "
                   "does not cover what a row's place tells.");
  }
  html += WhoIsAPerson(receipt);
  html += ColumnsWithRole(receipt, "keep", "Published as they are, with no protection:");
  html += ColumnsWithRole(receipt, "derived", "Computed from other released columns:");
  html += ColumnsWithRole(receipt, "drop", "Left out:");
  return html + Styled("p", "quiet",
                       fmt::format("The lists of values{} and the number of people are public. The "
                                   "receipt states the guarantee in full. {}",
                                   receipt.at("shuffled") ? "" : ", the order of the rows",
                                   receipt.at("repetition").get<std::string>()));
}

Html ExplainMethod(const Json& receipt) {
  const Method method = MethodOf(receipt);
  Html html = Statement(fmt::format("The method is {}. {}", Name(method),
                                    Curated(receipt) ? CuratedSteps(receipt) : Steps(method)));
  if (const double share = receipt.at("model_only_share"); share > 0 && FromPeople(receipt)) {
    html += Element("p", fmt::format("To spend the budget well, each person was asked about a few "
                                     "columns chosen at random. The other cells, {} of the "
                                     "protected ones, come from the model alone.",
                                     Percent(share)));
  }
  if (HasSeveralRows(receipt)) {
    html += Element("p",
                    "Of a person's several rows, only their number and one row picked at random "
                    "were used. The other rows come from the model.");
  }
  if (receipt.contains("forbid")) {
    html += Element("p", "The receipt lists combinations of values that no released row has.");
  }
  return html;
}

}  // namespace twofold
