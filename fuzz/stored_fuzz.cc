// Reads any bytes as a plan, a tally, a model, a key, a ledger, a receipt and Spark's list of
// parts. What is accepted must survive being written and read again, and the next step must be able
// to use it.

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <random>
#include <tuple>

#include "base/json.h"
#include "boundary/protect/randomize.h"
#include "formats/typed/spelling.h"
#include "output/ledger/ledger.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/random/key_file.h"
#include "steps/collect/report_source.h"
#include "steps/fit/model_io.h"
#include "steps/plan/plan_io.h"
#include "steps/receipt/recipe.h"
#include "steps/restore/restorer.h"
#include "steps/tally/estimate.h"
#include "steps/tally/tally_io.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace twofold {
namespace {

/// What `read` returns, or nothing if it refuses its input.
template <typename Read>
auto Accepted(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    // A key of a later version is a usage error.
    if (error.kind() != ErrorKind::kInput && error.kind() != ErrorKind::kUsage) throw;
    return std::nullopt;
  }
}

/// The reports of a few people, who have the first or the last value of every column.
Reports SomeReports(const Plan& plan, RandomStream& random) {
  constexpr size_t kPeople = 8;
  const std::vector<Column>& columns = plan.schema.columns;
  CodeBatch people{kPeople, std::vector<std::vector<Code>>(columns.size())};
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role == Role::kDrop || !columns[c].coded()) continue;
    people.columns[c].resize(kPeople / 2);
    people.columns[c].resize(kPeople, columns[c].size() - 1);
  }
  const CodeBatch kept = people;
  Reports reports = Randomize(RawBatch(std::move(people)), plan, random);
  reports.kept_codes = kept;
  return reports;
}

/// What is read from a file.
void CheckFile(std::string_view text, const Json& json) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("twofold-fuzz-" + std::to_string(getpid()));
  const auto path = folder / "_parts.json";
  std::filesystem::create_directory(folder);
  std::ofstream(path, std::ios::binary) << text;
  const auto key = Accepted([&] { return LoadKey(path); });
  const auto ledger = Accepted([&] { return ReadLedger(path); });
  Accepted([&] { return ListReportFiles({folder}); });
  std::filesystem::remove_all(folder);
  if (key && ToHex(key->key.bytes()) != AsciiLower(json.at("key").get<std::string>())) std::abort();
  if (ledger && LedgerText(*ledger).empty()) std::abort();
}

void Check(std::string_view text) {
  const auto json = Accepted([&] { return ParseJson(text, "fuzz"); });
  if (!json) return;
  const auto read = [&](auto from_json, auto to_json) {
    auto value = Accepted([&] { return from_json(*json, "fuzz"); });
    if (value) {
      const std::string written = FormatJson(to_json(*value));
      if (FormatJson(to_json(from_json(Json::parse(written), "fuzz"))) != written) std::abort();
    }
    return value;
  };
  RandomStream random(Key({}));
  const auto plan_from_json = [](const Json& stored, const std::string& source) {
    return PlanFromJson(stored, source);
  };
  if (const auto plan = read(plan_from_json, PlanToJson)) SomeReports(*plan, random);
  if (const auto tally = read(TallyFromJson, TallyToJson)) {
    std::ignore = EstimateColumns(*tally->plan, tally->folds[0]);
  }
  if (const auto model = read(ModelFromJson, ModelToJson)) {
    const CodeBatch codes = Restorer(*model).Restore(SomeReports(*model->plan, random), random);
    for (size_t c = 0; c < codes.columns.size(); ++c) {
      for (const Code code : codes.columns[c]) {
        if (code >= model->plan->schema.columns[c].size()) std::abort();
      }
    }
  }
  Accepted([&] { return RecipeOf(*json, "fuzz"); });
  CheckFile(text, *json);
}

void ListValues(Json& json, std::vector<Json*>& values) {
  values.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& item : json) ListValues(item, values);
}

/// Removes, repeats or replaces one value.
void ChangeAValue(Json& json, std::minstd_rand& random) {
  static const Json edges = Json::parse(
      R"([0, 1, 2, 3, -1, 0.5, 1e-300, 1e300, 65535, 65536, 4294967295, 9007199254740992,
          18446744073709551615, null, true, "", [], {}, "keep", "drop", "joint", "uniform"])");
  std::vector<Json*> values;
  ListValues(json, values);
  Json& value = *values[random() % values.size()];
  if (value.is_structured() && !value.empty() && random() % 4 != 0) {
    const auto item = std::next(value.begin(), static_cast<int>(random() % value.size()));
    if (value.is_array() && random() % 2 == 0) {
      value.push_back(Json(*item));
    } else {
      value.erase(item);
    }
  } else {
    value = Json(random() % 2 == 0 ? edges[random() % edges.size()]
                                   : *values[random() % values.size()]);
  }
}

/// Gives a changed plan the ε and the id of its content, as anybody who forges one can.
void MendClaims(Json& json) {
  Json& stored = json.contains("plan") ? json["plan"] : json;
  auto plan = Accepted([&] { return PlanFromJson(stored, "fuzz", Claims::kAudit); });
  if (!plan) return;
  plan->epsilon = std::max(plan->epsilon, RoundUp(PersonLoss(*plan)));
  stored["epsilon_per_person"] = plan->epsilon;
  stored["id"] = PlanId(*plan);
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  twofold::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}

// Most changes to bytes leave no JSON, so most changes are made to values.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const bool bytes = random() % 4 == 0;
  if (bytes) size = LLVMFuzzerMutate(data, size, most);
  auto json = twofold::Accepted(
      [&] { return twofold::ParseJson({reinterpret_cast<const char*>(data), size}, "fuzz"); });
  if (!json) return LLVMFuzzerMutate(data, size, most);
  if (!bytes) twofold::ChangeAValue(*json, random);
  if (random() % 8 != 0) twofold::MendClaims(*json);
  const std::string text = json->dump();
  if (text.size() > most) return size;
  std::ranges::copy(text, data);
  return text.size();
}
