#include "output/ledger/ledger.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

#include "base/files.h"
#include "base/names.h"
#include "output/pages/plain_text.h"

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
  ledger["delta_total"] = std::stod(fmt::format("{:.14g}", delta));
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
    return ledger;
  });
}

std::string SumText(const Json& ledger) {
  const double epsilon = ledger.at("epsilon_total");
  const double delta = ledger.at("delta_total");
  std::string text = fmt::format("ε = {} per person{} in {}", epsilon,
                                 delta > 0 ? fmt::format(" with δ = {}", delta) : "",
                                 Counted(ledger.at("releases").size(), "release"));
  if (ledger.at("cap").is_null()) return text + ".\n";
  const double cap = ledger["cap"];
  return text + fmt::format(", which leaves {} of the cap of {}.\n",
                            std::max(Billionths(cap) - Billionths(epsilon), 0.0) / 1e9, cap);
}

}  // namespace

Ledger::Ledger(const std::filesystem::path& path, std::optional<double> cap, Monitor& monitor)
    : name_(path.string()),
      file_(path, monitor),
      before_(ReadSmallFile(path, kMaxLedgerBytes)),
      json_(ParseLedger(before_, name_)) {
  if (before_.empty() && !file_.created()) {
    monitor.Warn(fmt::format(
        "{} is empty, so its sums start from nothing, and it has no cap of its own.\nIf it held "
        "earlier releases, restore it before you publish this one.",
        name_));
  }
  if (std::error_code ignored; std::filesystem::hard_link_count(path, ignored) > 1) {
    monitor.Warn(fmt::format(
        "{} has a hard link, and the file under that other name will not learn of this release.\n"
        "To share a ledger, use a symbolic link.",
        name_));
  }
  if (!cap) return;
  if (!(*cap > 0 && *cap <= kLargestSum)) FailUsage("{} must be a positive number.", Option("cap"));
  if (!json_["cap"].is_null() && *cap > json_["cap"].get<double>()) {
    monitor.Warn(fmt::format("this raises the cap of {} from {} to {}.", name_,
                             json_["cap"].get<double>(), *cap));
  }
  json_["cap"] = *cap;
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
  releases.push_back(std::move(release));
  Sum(json_);
}

Json Ledger::Totals() const {
  return {{"epsilon_total", json_.at("epsilon_total")}, {"delta_total", json_.at("delta_total")}};
}

std::string Ledger::Summary() const {
  const bool repeat = json_.at("releases").back().at("repeat");
  return fmt::format("{}{} holds {}",
                     repeat ? "This repeats an earlier release, and costs nothing.\n" : "", name_,
                     SumText(json_));
}

void Ledger::RefuseOverCap(double epsilon) const {
  if (json_.at("cap").is_null()) return;
  const double cap = json_["cap"];
  const double spent = json_.at("epsilon_total");
  if (Billionths(spent) + Billionths(epsilon) <= Billionths(cap)) return;
  const double left = (Billionths(cap) - Billionths(spent)) / 1e9;
  FailUsage("{}: ε = {} would pass the cap of {}, of which {} is spent.\n{}", name_, epsilon, cap,
            spent,
            left > 0 ? fmt::format("At most ε = {} is left.", left)
                     : "Nothing is left, but an earlier release can be repeated with its key.");
}

Json ReadLedger(const std::filesystem::path& path) {
  const std::string text = ReadSmallFile(path, kMaxLedgerBytes);
  if (text.empty())
    FailInput("{} is empty: no release was entered yet, or its entries are lost.", path.string());
  return ParseLedger(text, path.string());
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
         (ledger.at("delta_total") > 0 ? "A curator took part, so the sum is a central guarantee.\n"
                                       : "");
}

}  // namespace twofold
