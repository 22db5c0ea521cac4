#include <array>
#include <map>

#include "base/json.h"
#include "formats/limits.h"
#include "schema/schema_io.h"
#include "steps/collect/line_cutter.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"
#include "steps/plan/plan_io.h"
#include "support/checks.h"
#include "twofold/device.h"

namespace twofold {
namespace {

using testing::IsSubstring;

/// Question 0 reports two of seven codes, and question 1 one of two.
const Plan& SmallPlan() {
  static const Plan plan = MakePlan(ParseSchema(R"(format = 1
      columns = [{ name = "a", values = ["p", "q", "r", "s", "t", "u", "v"] },
                 { name = "b", values = ["x", "y"] },
                 { name = "town", role = "keep", values = ["North", "South"] },
                 { name = "note", role = "keep" },
                 { name = "email", role = "drop" }])",
                                                "schema"),
                                    {.column_epsilon = 1});
  return plan;
}

std::string GoodLine() {
  return R"({"format":1,"plan":")" + SmallPlan().id +
         R"(","fold":1,"answers":[{"q":0,"set":[2,5]},{"q":1,"set":[1]}],)"
         R"("kept":{"town":"North","note":"é\"\u000a"},"nonce":"n"})";
}

std::string Changed(std::string_view from, std::string_view to) {
  std::string line = GoodLine();
  return line.replace(line.find(from), from.size(), to);
}

/// The line as it is written back, or why it is refused.
std::string Rewritten(std::string_view line, const Plan& plan = SmallPlan()) {
  LineParser parser(plan);
  if (const std::optional<Flaw> flaw = parser.Parse(line)) return flaw->cause;
  Reports reports;
  parser.Start(reports);
  parser.AddTo(reports);
  Buffer out;
  LineWriter(plan).Write(reports, out, parser.nonce());
  return std::string(out.view().substr(0, out.size() - 1));
}

TEST(ReportLines, AnySpellingIsTheSameReport) {
  for (const std::string& line :
       {GoodLine(), Changed("\"fold\":1", " \"fold\"\t: 1 ") + " \r", Changed("é", "\\u00e9"),
        Changed("\"fold\"", R"("f\u006fld")"),
        Changed(R"({"q":0,"set":[2,5]},{"q":1,"set":[1]})",
                R"({"set":[1],"q":1},{"q":0,"set":[2,5]})"),
        Changed(R"("town":"North","note":"é\"\u000a")", R"("note":"é\"\n","town":"North")")}) {
    EXPECT_EQ(Rewritten(line), GoodLine());
  }
}

TEST(ReportLines, WhatNoHonestClientSendsIsRefused) {
  const std::string long_nonce = '"' + std::string(65, 'n') + '"';
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"\"format\":1", "\"format\":2", "format 1 only"},
      {"\"fold\":1,", "", "no `fold`"},
      {"\"fold\":1", "\"fold\":1,\"fold\":0", "`fold` twice"},
      {"\"fold\":1", "\"fold\":2", "0 or 1"},
      {"\"fold\":1", "\"fold\":18446744073709551617", "0 or 1"},
      {"\"fold\":1", "\"fold\":-1", "whole number"},
      {"\"fold\":1", "\"fold\":1.0", "whole number"},
      {"\"fold\":1", "\"fold\":01", "whole number"},
      {"\"fold\":1", "\"fold\":true", "whole number"},
      {"[2,5]", "[5,2]", "ascending"},
      {"[2,5]", "[2,2]", "ascending"},
      {"[2,5]", "[2]", "2 codes"},
      {"[2,5]", "[]", "2 codes"},
      {"[2,5]", "[2,5,6]", "2 codes"},
      {"[2,5]", "[2,7]", "below 7"},
      {"[2,5]", "[2,65541]", "below 7"},
      {"[2,5]", "[2,5,]", "whole number"},
      {"[2,5]", "[[2,5]]", "whole number"},
      {"[2,5]", "[2,5],\"true\":2", "nothing else"},
      {"\"q\":1", "\"q\":2", "2 questions"},
      {R"("q":1,"set":[1])", R"("q":0,"set":[2,5])", "combination"},
      {R"(,{"q":1,"set":[1]})", "", "combination"},
      {R"({"q":0,"set":[2,5]},{"q":1,"set":[1]})", "", "combination"},
      {"North", "East", "kept column \"town\""},
      {"\"North\"", "null", "kept column \"town\""},
      {R"("town":"North",)", "", "lacks column \"town\""},
      {"\"town\"", R"("a":"p","town")", "does not keep"},
      {"\"town\"", R"("town":"South","town")", "twice"},
      {"é", "\xE9", "UTF-8"},
      {"é", "\\ud800", "UTF-8"},
      {"é", "\\u0000", "NUL"},
      {"é", "\t", "JSON string"},
      {"\"n\"", "\"\"", "1 to 64"},
      {"\"n\"", long_nonce, "1 to 64"},
      {"\"n\"}", "\"n\"}{}", "new line"},
  };
  for (const auto& [from, to, cause] : cases) {
    EXPECT_PRED_FORMAT2(IsSubstring, std::string(cause), Rewritten(Changed(from, to))) << to;
  }
}

TEST(ReportLines, QuestionsOfTwoFormsAreRefused) {
  Plan plan = SmallPlan();
  plan.questions.resize(4, plan.questions[1]);
  plan.forms = {{.ask = 2, .questions = {0, 2}}, {.ask = 2, .questions = {1, 3}}};
  const std::string one_form = Changed("\"q\":1", "\"q\":2");
  EXPECT_EQ(Rewritten(one_form, plan), one_form);
  EXPECT_PRED_FORMAT2(IsSubstring, "combination", Rewritten(GoodLine(), plan));
}

TEST(ReportLines, NoCutLineIsAReport) {
  const std::string line = GoodLine();
  LineParser parser(SmallPlan());
  for (size_t size = 0; size < line.size(); ++size) EXPECT_TRUE(parser.Parse(line.substr(0, size)));
  EXPECT_FALSE(parser.Parse(line));
}

TEST(LineCutter, KeepsLinesWholeAndLongOnesLong) {
  constexpr size_t kMaxLine = 10;
  for (size_t first = kBlockBytes - kMaxLine - 3; first < kBlockBytes + 3; ++first) {
    const std::string text =
        std::string(first, 'a') + "\n0123456789\n" + std::string(3 * kBlockBytes, 'b') + "\n\nend";
    MemoryBytes bytes(text);
    LineCutter cutter(bytes, kMaxLine);
    std::map<uint64_t, std::string> lines;
    for (Buffer block; cutter.Next(block);) {
      ASSERT_LE(block.size(), kBlockBytes + kMaxLine + 2);
      uint64_t number = cutter.first_line();
      for (std::string_view rest = block.view(); !rest.empty();) {
        lines[number++] = rest.substr(0, std::min(rest.find('\n'), kMaxLine + 1));
        rest.remove_prefix(rest.find('\n') + 1);
      }
    }
    EXPECT_EQ(lines,
              (std::map<uint64_t, std::string>{
                  {1, "aaaaaaaaaaa"}, {2, "0123456789"}, {3, "bbbbbbbbbbb"}, {4, ""}, {5, "end"}}));
  }
}

class Device : public testing::Test {
 protected:
  const std::string plan = FormatJson(PlanToJson(SmallPlan()));
  const Randomizer randomizer{plan, 2};
  const Values answers = {{"a", " Q"}, {"b", "y"}, {"email", "SECRET"}};
  const Values kept = {{"town", "North"}, {"note", ""}};
};

std::string WithoutNonce(const std::string& line) { return line.substr(0, line.find("nonce")); }

TEST_F(Device, ReportsFollowThePlan) {
  constexpr int kDraws = 4000;
  double hits = 0;
  for (int i = 0; i < kDraws; ++i) {
    const std::string line = randomizer.RepeatableReport(TestKey(i).bytes(), answers, kept);
    ASSERT_EQ(Rewritten(line.substr(0, line.size() - 1)) + '\n', line);
    ASSERT_EQ(line.find("SECRET"), std::string::npos);
    hits += line.find(R"({"q":1,"set":[1]})") != std::string::npos;
  }
  EXPECT_NEAR(hits / kDraws, std::exp(1) / (std::exp(1) + 1), Tolerance(1, kDraws));
}

TEST_F(Device, OnlyAKeyRepeatsAReport) {
  const DeviceKey key = NewDeviceKey();
  const std::string first = randomizer.RepeatableReport(key, answers, kept);
  int fresh_repeats = 0;
  for (int i = 0; i < 20; ++i) {
    const std::string again = randomizer.RepeatableReport(key, answers, kept);
    EXPECT_EQ(WithoutNonce(again), WithoutNonce(first));
    EXPECT_NE(again, first);
    fresh_repeats += WithoutNonce(randomizer.Report(answers, kept)) ==
                     WithoutNonce(randomizer.Report(answers, kept));
  }
  EXPECT_LT(fresh_repeats, 15);
  ErrorOf(ErrorKind::kUsage, [&] { return randomizer.RepeatableReport({}, answers, kept); });
}

TEST_F(Device, RefusesACostlyPlanAndMisplacedValues) {
  EXPECT_EQ(randomizer.epsilon(), 2);
  ErrorOf(ErrorKind::kInput, [&] { return Randomizer(plan, 1.999); });
  const auto refused = [&](const Values& secret, const Values& clear) {
    const std::string message =
        ErrorOf(ErrorKind::kInput, [&] { return randomizer.Report(secret, clear); });
    return message.find("SECRET") == std::string::npos ? message : "";
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "unprotected", refused({{"note", "SECRET"}}, kept));
  EXPECT_PRED_FORMAT2(IsSubstring, "belongs in", refused(answers, {{"a", "SECRET"}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "not among", refused({{"a", "SECRET"}, {"b", "y"}}, kept));
  EXPECT_PRED_FORMAT2(IsSubstring, "no value", refused({{"a", "p"}}, kept));
  EXPECT_PRED_FORMAT2(IsSubstring, "UTF-8",
                      refused(answers, {{"town", "North"}, {"note", "\xFF"}}));
}

}  // namespace
}  // namespace twofold
