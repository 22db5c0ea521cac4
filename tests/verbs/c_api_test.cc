#include "twofold/c_api.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/json.h"
#include "input/typed/arrow.h"

namespace twofold {
namespace {

/// A caller of the entry point, which keeps all that it hears.
struct Caller {
  twofold_status Call(const std::string& request, std::vector<ArrowArrayStream*> streams = {}) {
    return twofold_run(request.c_str(), streams.data(), streams.size(), Hear, this);
  }

  static int Hear(void* context, twofold_event event, const char* text, ArrowArrayStream* table) {
    auto& self = *static_cast<Caller*>(context);
    self.heard[event] = text;
    if (table != nullptr) self.tables.emplace_back(table);
    return event == self.stop_at ? 1 : 0;
  }

  [[nodiscard]] Json result() const { return Json::parse(heard.at(TWOFOLD_RESULT)); }

  std::optional<twofold_event> stop_at;
  std::map<twofold_event, std::string> heard;
  std::vector<ArrowOwned<ArrowArrayStream>> tables;
};

class CApi : public testing::Test {
 protected:
  CApi() {
    std::filesystem::create_directories(folder_);
    std::ofstream file(folder_ / "in.csv");
    file << "site,smoker\n";
    // It is sorted and not shuffled, which gives a warning.
    for (int row = 0; row < 300; ++row) file << row << (row < 100 ? ",yes\n" : ",no\n");
    std::ofstream(folder_ / "s.toml") << R"(columns = [{ name = "site", role = "keep" },
                                                       { name = "smoker", values = ["no", "yes"] }])";
  }
  ~CApi() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string Releasing(const Json& more) const {
    Json options = {{"data", folder_ / "in.csv"},
                    {"epsilon", 4},
                    {"schema", folder_ / "s.toml"},
                    {"shuffle", false}};
    options.update(more);
    return Json{{"verb", "release"}, {"options", options}, {"on", " = TRUE"}}.dump();
  }

  const std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("twofold-c-api-{}", getpid());
};

TEST_F(CApi, AStreamThatCameOutGoesInAndIsReadAsOftenAsNeeded) {
  Caller first;
  ASSERT_EQ(first.Call(Releasing(Json::object())), TWOFOLD_OK) << first.heard[TWOFOLD_ERROR];
  EXPECT_EQ(first.result()["table"]["stream"], 0);
  EXPECT_TRUE(first.heard.contains(TWOFOLD_WARNING));

  const Json options = {
      {"table", {{"stream", 0}}}, {"receipt", first.result()["receipt"]}, {"count", 3}};
  Caller second;
  ASSERT_EQ(second.Call(Json{{"verb", "replicate"}, {"options", options}}.dump(),
                        {first.tables.at(0).get()}),
            TWOFOLD_OK)
      << second.heard[TWOFOLD_ERROR];
  EXPECT_FALSE(first.tables[0]);
  EXPECT_EQ(second.result()["copies"][2]["stream"], 2);
  CellBlock block;
  ASSERT_TRUE(ReadArrow(std::move(second.tables.at(2)), "the copy", 0)->Next(block));
  EXPECT_EQ(block.rows, 300U);
  EXPECT_EQ(block.at(299, 0), "299");
}

TEST_F(CApi, AListenerStopsTheRunWithNothingWritten) {
  for (const twofold_event event : {TWOFOLD_PROGRESS, TWOFOLD_WARNING}) {
    Caller caller{.stop_at = event};
    EXPECT_EQ(caller.Call(Releasing({{"output", folder_ / "out.csv"}})), TWOFOLD_INTERRUPTED);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out.csv"));
  }
}

TEST_F(CApi, MessagesSpellOptionsTheCallersWay) {
  Caller caller;
  EXPECT_EQ(caller.Call(Releasing({{"force", true}})), TWOFOLD_USAGE_ERROR);
  EXPECT_EQ(caller.heard[TWOFOLD_ERROR], "`force = TRUE` has no effect without a file to write.");
}

TEST_F(CApi, AMessageIsDataToo) {
  Caller caller;
  ASSERT_EQ(caller.Call(Releasing(Json::object())), TWOFOLD_OK);
  Json message = Json::parse(caller.heard[TWOFOLD_MESSAGE]);
  EXPECT_EQ(message["kind"], "warning");
  EXPECT_EQ(message["remedies"],
            Json::parse(R"([["Leave ", {"option": "shuffle", "on": false}, " out."]])"));

  std::ofstream(folder_ / "in.csv", std::ios::app) << "300,peut-être\n";
  ASSERT_EQ(caller.Call(Releasing(Json::object())), TWOFOLD_INPUT_ERROR);
  message = Json::parse(caller.heard[TWOFOLD_MESSAGE]);
  EXPECT_EQ(message["kind"], "input");
  EXPECT_EQ(message["place"],
            Json({{"file", folder_ / "in.csv"}, {"line", 302}, {"column", "smoker"}}));
  EXPECT_EQ(message["options"], Json::array({"encoding"}));
}

TEST_F(CApi, RunsThatOverlapKeepTheirOwnSpelling) {
  // The listener of one run makes a second, before the first has worded its warning.
  struct Outer {
    std::string inner_request;
    std::string warning;
  } outer{Json{{"verb", "options"}, {"options", {{"of", "plan"}}}, {"off", " is off"}}.dump()};
  const auto hear = [](void* context, twofold_event event, const char* text, ArrowArrayStream*) {
    auto& self = *static_cast<Outer*>(context);
    if (event == TWOFOLD_WARNING) self.warning = text;
    return static_cast<int>(Caller().Call(self.inner_request));
  };
  ASSERT_EQ(twofold_run(Releasing(Json::object()).c_str(), nullptr, 0, hear, &outer), TWOFOLD_OK);
  EXPECT_TRUE(outer.warning.ends_with("Leave `shuffle=false` out.")) << outer.warning;
}

TEST_F(CApi, TheStepsOfACollectionPassTheirFilesInMemory) {
  const auto run = [](Caller& caller, const char* verb, const Json& options,
                      std::vector<ArrowArrayStream*> streams = {}) {
    return caller.Call(Json{{"verb", verb}, {"options", options}}.dump(), std::move(streams));
  };
  Caller planner;
  Caller device;
  Caller counter;
  ASSERT_EQ(run(planner, "plan", {{"schema", folder_ / "s.toml"}, {"epsilon", 4}}), TWOFOLD_OK);
  const Json plan = planner.result()["plan"];
  ASSERT_EQ(run(device, "randomize", {{"data", folder_ / "in.csv"}, {"plan", plan}}), TWOFOLD_OK);
  ASSERT_EQ(run(counter, "tally", {{"reports", device.result()["reports"]}, {"plan", plan}},
                {device.tables.at(0).get()}),
            TWOFOLD_OK);
  EXPECT_EQ(counter.result()["facts"]["rows"], 300);
}

TEST_F(CApi, AWrongRequestIsAUsageError) {
  const std::vector<std::string> requests = {
      "",
      "[]",
      R"({"verb": "publish", "options": {}})",
      Releasing({{"schema", {{"bytes", 0}}}}),
      Releasing({{"schema", {{"path", {115, 0, 115}}}}}),
      R"({"verb": "release"})",
      R"({"verb": "release", "options": {}, "on": 1})",
      R"({"verb": "interval", "options": {"statistics": {"json": "[]"}}})",
      Releasing({{"data", {{"stream", 0}}}}),
      Releasing({{"data", {{"tables", 1}}}}),
      Releasing({{"epsilon", true}}),
      Releasing({{"threads", -1}}),
      Releasing({{"key", {{"json", "{}"}}}}),
      Releasing({{"quiet", true}})};
  for (const std::string& request : requests)
    EXPECT_EQ(Caller().Call(request), TWOFOLD_USAGE_ERROR) << request;
  EXPECT_EQ(Caller().Call(Releasing({{"data", folder_ / "absent.csv"}})), TWOFOLD_INPUT_ERROR);
  EXPECT_EQ(twofold_run(nullptr, nullptr, 0, nullptr, nullptr), TWOFOLD_USAGE_ERROR);
}

TEST_F(CApi, AnIntervalLeavesOutWhatIsNotANumber) {
  const char* statistics =
      R"({"estimate": [10, 1, 1], "replicates": [[7, "nan", "inf"], [13, "nan", 1], ["nan", "nan", 1]]})";
  const Json options = {{"statistics", {{"json", statistics}}}};
  Caller caller;
  ASSERT_EQ(caller.Call(Json{{"verb", "interval"}, {"options", options}}.dump()), TWOFOLD_OK);
  const Json high = caller.result()["figures"]["high"];
  // Student's quantile for two degrees of freedom is p·√(2 / (1 − p²)).
  const double t = 0.95 * std::sqrt(2 / (1 - 0.95 * 0.95));
  EXPECT_NEAR(high[0].get<double>(), 10 + t * 3, 1e-9);
  EXPECT_EQ(high[1], "nan");
  EXPECT_EQ(high[2], "inf");
}

}  // namespace
}  // namespace twofold
