#include "output/ledger/ledger.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>
#include <set>

#include "base/message.h"
#include "base/names.h"
#include "base/text.h"
#include "files/small_file.h"
#include "formats/typed/spelling.h"
#include "output/pages/plain_text.h"
#include "schema/schema.h"

namespace twofold {
namespace {

constexpr size_t kMaxLedgerBytes = size_t{64} << 20;
constexpr double kLargestSum = 1e9;

/// An ε has nine decimals. Whole billionths add up exactly, so 0.1 and 0.2 meet a cap of 0.3.
double Billionths(double epsilon) { return std::ceil(epsilon * 1e9 * (1 - 1e-15)); }

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string TextOr(const Json& value, const char* otherwise) {
  return value.is_null() ? otherwise : Printable(value.get<std::string>());
}

double Amount(const Json& value) {
  if (value.is_number() && value >= 0 && value <= kLargestSum) return value;
  throw Json::out_of_range::create(406, "not an amount", &value);
}

/// Marks the repeats, and sums the others.
void Sum(Json& ledger) {
  std::set<std::string> seen;
  double billionths = 0;
  double delta = 0;
  for (Json& release : ledger.at("releases").get_ref<Json::array_t&>()) {
    const bool repeat = release.contains("noise") && !seen.insert(release["noise"]).second;
    release["repeat"] = repeat;
    billionths += Billionths(Amount(release.at("epsilon"))) * !repeat;
    delta += Amount(release.at("delta")) * !repeat;
  }
  ledger["epsilon_total"] = billionths / 1e9;
  // Rounding hides the error of the additions.
  ledger["delta_total"] = *ReadReal(fmt::format("{:.14g}", delta));
}

/// The columns that have had a `role` in any release. A ledger of version 1 lists none.
std::vector<std::string> ColumnsWith(const Json& ledger, const char* role) {
  return ledger.value(role, std::vector<std::string>());
}

void RememberColumns(const std::vector<std::string>& names, const char* role, Json& ledger) {
  std::vector<std::string> all = ColumnsWith(ledger, role);
  std::set<std::string> known(all.begin(), all.end());
  for (const std::string& name : names) {
    if (known.insert(name).second) all.push_back(name);
  }
  ledger[role] = std::move(all);
}

/// The first of `names` that has had the `other` role, in any letter case, and never its `own`.
const std::string* FirstChanged(const std::vector<std::string>& names, const Json& ledger,
                                const char* own, const char* other) {
  const std::vector<std::string> before = ColumnsWith(ledger, own);
  const std::set<std::string> same(before.begin(), before.end());
  std::set<std::string> opposed;
  for (const std::string& name : ColumnsWith(ledger, other)) opposed.insert(Folded(name));
  const auto found = std::ranges::find_if(names, [&](const std::string& name) {
    return !same.contains(name) && opposed.contains(Folded(name));
  });
  return found == names.end() ? nullptr : &*found;
}

std::string KeptText(const Json& ledger) {
  constexpr size_t kMostShown = 20;
  std::vector<std::string> kept = ColumnsWith(ledger, "kept");
  if (kept.empty()) return "";
  const size_t more = kept.size() - std::min(kept.size(), kMostShown);
  kept.resize(kept.size() - more);
  for (std::string& name : kept) name = Quoted(name);
  return fmt::format("That does not cover what was kept: {}{}.\n", fmt::join(kept, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

/// What releases under one key show when they are set side by side.
std::string RepeatsText(const Json& ledger) {
  bool repeats = false;
  std::map<std::string, size_t> waves;
  for (const Json& release : ledger.at("releases")) {
    repeats |= release.at("repeat").get<bool>();
    if (release.value("by_id", false)) ++waves[release.at("key")];
  }
  std::string text;
  if (repeats) text += "A repeat shows that nothing changed, which ε does not cover.\n";
  if (std::ranges::any_of(waves, [](const auto& key) { return key.second > 1; }))
    text += "Waves with one key and an id show who changed, which ε does not cover.\n";
  return text;
}

Json ParseLedger(const std::string& text, const std::string& source) {
  Json ledger = StartStored("ledger");
  ledger.update({{"cap", nullptr}, {"epsilon_total", 0}, {"delta_total", 0}});
  ledger["releases"] = Json::array();
  // A first run that was killed leaves an empty file.
  if (!text.empty()) ledger = ParseJson(text, source);
  return ReadStored(ledger, "ledger", source, [&] {
    if (!ledger.at("cap").is_null()) ledger["cap"] = Amount(ledger["cap"]);
    Sum(ledger);
    // This uses every field, and so finds a damaged one before anything is spent.
    std::ignore = LedgerText(ledger);
    std::ignore = ColumnsWith(ledger, "protected");
    return ledger;
  });
}

/// Of a ledger that has a cap.
double EpsilonLeft(const Json& ledger) {
  return std::max(Billionths(ledger.at("cap")) - Billionths(ledger.at("epsilon_total")), 0.0) / 1e9;
}

bool Fits(double epsilon, const Json& ledger) {
  return ledger.at("cap").is_null() ||
         Billionths(ledger.at("epsilon_total")) + Billionths(epsilon) <= Billionths(ledger["cap"]);
}

/// A sum over releases with different units holds only for the smallest of them.
std::string UnitText(const Json& ledger) {
  std::set<std::string> units;
  for (const Json& release : ledger.at("releases"))
    units.insert(Printable(release.value("unit", std::string(kPerson))));
  if (units.size() > 1) return fmt::format("{}, whichever is smallest,", fmt::join(units, " or "));
  return units.empty() ? std::string(kPerson) : *units.begin();
}

std::string SumText(const Json& ledger) {
  const double epsilon = ledger.at("epsilon_total");
  const double delta = ledger.at("delta_total");
  std::string text = fmt::format("ε = {} per {}{} in {}", epsilon, UnitText(ledger),
                                 delta > 0 ? fmt::format(" with δ = {}", delta) : "",
                                 Counted(ledger.at("releases").size(), "release"));
  if (ledger.at("cap").is_null()) return text + ".\n";
  const double cap = ledger["cap"];
  return text + fmt::format(", which leaves {} of the cap of {}.\n", EpsilonLeft(ledger), cap);
}

}  // namespace

Ledger::Ledger(const std::filesystem::path& path, std::optional<double> cap, Monitor& monitor)
    : name_(path.string()),
      file_(path, monitor),
      before_(file_.Read(kMaxLedgerBytes)),
      json_(ParseLedger(before_, name_)) {
  if (before_.empty() && !file_.created()) {
    Warn(monitor,
         "{} is empty, so its sums start from nothing, and it has no cap of its own.\nIf it held "
         "earlier releases, restore it before you publish this one.",
         name_);
  }
  if (std::error_code ignored; std::filesystem::hard_link_count(path, ignored) > 1) {
    Warn(monitor,
         "{} has a hard link, and the file under that other name will not learn of this release.\n"
         "To share a ledger, use a symbolic link.",
         name_);
  }
  if (!cap) return;
  if (!(*cap > 0 && *cap <= kLargestSum)) FailUsage("{} must be a positive number.", Option("cap"));
  if (!json_["cap"].is_null() && *cap > json_["cap"].get<double>()) {
    Warn(monitor, "this raises the cap of {} from {} to {}.", name_, json_["cap"].get<double>(),
         *cap);
  }
  if (json_["cap"] == Json(*cap)) return;
  json_["cap"] = *cap;
  before_ = FormatJson(json_);
  file_.Replace(before_);
}

void Ledger::Admit(double least, double most, const std::string& key) const {
  // The ε that a plan states may fall a little short of its budget.
  const auto could_be_repeated = [&](const Json& release) {
    return release.value("key", Json()) == Json(key) && release.at("epsilon") >= 0.999 * least &&
           release.at("epsilon") <= most;
  };
  const Json& releases = json_.at("releases");
  if (std::none_of(releases.begin(), releases.end(), could_be_repeated)) RefuseOverCap(least);
}

void Ledger::Add(const Spending& spending) {
  RefuseChangedRoles(spending);
  Json& releases = json_["releases"];
  const auto same_noise = [&](const Json& release) {
    return release.value("noise", Json()) == Json(spending.noise);
  };
  if (std::none_of(releases.begin(), releases.end(), same_noise)) RefuseOverCap(spending.epsilon);
  Json release = {{"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                  {"title", OrNull(spending.title)},
                  {"output", OrNull(spending.output)},
                  {"sha256", OrNull(spending.sha256)},
                  {"trust", spending.trust},
                  {"epsilon", spending.epsilon},
                  {"delta", spending.delta}};
  if (!spending.key.empty()) release.update({{"key", spending.key}, {"noise", spending.noise}});
  if (spending.unit != kPerson) release["unit"] = spending.unit;
  if (spending.by_id) release["by_id"] = true;
  releases.push_back(std::move(release));
  RememberColumns(spending.protected_columns, "protected", json_);
  RememberColumns(spending.kept_columns, "kept", json_);
  Sum(json_);
}

Json Ledger::Totals() const {
  return {{"epsilon_total", json_.at("epsilon_total")}, {"delta_total", json_.at("delta_total")}};
}

std::string Ledger::Summary() const {
  const bool repeat = json_.at("releases").back().at("repeat");
  return fmt::format("{}{} holds {}{}",
                     repeat ? "This repeats an earlier release, and costs nothing.\n" : "", name_,
                     SumText(json_), RepeatsText(json_));
}

void Ledger::RefuseOverCap(double epsilon) const {
  if (Fits(epsilon, json_)) return;
  const double cap = json_["cap"];
  const double spent = json_.at("epsilon_total");
  const double left = EpsilonLeft(json_);
  FailUsage(In(name_), "ε = {} would pass the cap of {}, of which {} is spent.\n{}", epsilon, cap,
            spent,
            left > 0 ? fmt::format("At most ε = {} is left.", left)
                     : "Nothing is left, but an earlier release can be repeated with its key.");
}

void Ledger::RefuseChangedRoles(const Spending& spending) const {
  if (const std::string* name = FirstChanged(spending.kept_columns, json_, "kept", "protected")) {
    FailUsage(In(name_),
              "an earlier release protected column {}, and this one would publish it as it is.\n"
              "Protect it, or drop it.",
              Named(*name));
  }
  if (const auto* name = FirstChanged(spending.protected_columns, json_, "protected", "kept")) {
    FailUsage(
        In(name_),
        "an earlier release published column {} as it is, so no ε can cover it now.\nKeep it, "
        "or drop it.",
        Named(*name));
  }
}

Json ReadLedger(const std::filesystem::path& path) {
  const std::string text = ReadSmallFile(path, kMaxLedgerBytes);
  if (text.empty())
    FailInput("{} is empty: no release was entered yet, or its entries are lost.", path.string());
  return ParseLedger(text, path.string());
}

Json LedgerBalance(const std::filesystem::path& path, double epsilon) {
  std::error_code ignored;
  const bool exists = std::filesystem::exists(path, ignored);
  const Json ledger = ParseLedger(exists ? ReadSmallFile(path, kMaxLedgerBytes) : "", path);
  const double spent = ledger.at("epsilon_total");
  return {{"releases", ledger.at("releases").size()},
          {"spent", spent},
          {"cap", ledger.at("cap")},
          {"left", ledger.at("cap").is_null() ? Json() : Json(EpsilonLeft(ledger))},
          {"after", (Billionths(spent) + Billionths(epsilon)) / 1e9},
          {"fits", Fits(epsilon, ledger)}};
}

std::string LedgerText(const Json& ledger) {
  constexpr size_t kShownDigits = 12;
  TextRows rows = {{"date", "release", "sha256", "trust", "ε", "δ"}};
  for (const Json& release : ledger.at("releases")) {
    const std::string output = TextOr(release.at("output"), "in memory");
    const std::string title = TextOr(release.at("title"), "");
    const auto cost = [&](const char* key) {
      return release.at("repeat") ? "repeat" : fmt::to_string(release.at(key).get<double>());
    };
    rows.push_back({TextOr(release.at("date"), "-").substr(0, 10),
                    title.empty() ? output : fmt::format("{} ({})", title, output),
                    TextOr(release.at("sha256"), "-").substr(0, kShownDigits),
                    TextOr(release.at("trust"), "-"), cost("epsilon"), cost("delta")});
  }
  return (rows.size() > 1 ? Aligned(rows, 4) : "") + "In all, " + SumText(ledger) +
         KeptText(ledger) + RepeatsText(ledger) +
         (ledger.at("delta_total") > 0 ? "A curator took part, so the sum is a central guarantee.\n"
                                       : "");
}

}  // namespace twofold
