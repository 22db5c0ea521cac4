#include <gtest/gtest.h>

#include "base/json.h"
#include "schema/schema_io.h"
#include "support/checks.h"
#include "support/contains.h"

namespace twofold {
namespace {

constexpr std::string_view kFull = R"(format = 1
missing = ["NA", -9]
[[columns]]
name = "job"
values = ["Clerk", 7, true, "Other"]
nullable = true
other = "Other"
epsilon = 0.5
[[columns]]
name = "pay"
type = "decimal"
digits = 2
bins = [-0.5, 0.07, 1234567.89]
[[columns]]
name = "born"
type = "date"
date_order = "dmy"
bins = [1970-01-02, "1971-01-01"]
[[columns]]
name = "smoker"
values = ["no", "yes"]
matrix = [[0.8, 0.2], [0.3, 0.7]]
[[columns]]
name = "region"
role = "keep"
[[forbid]]
pay = [0.07]
job = ["NA", "Clerk"]
)";

TEST(Schema, ReadsEveryKey) {
  const Schema schema = ParseSchema(kFull, "s.toml");
  EXPECT_EQ(schema.missing, (std::vector<std::string>{"NA", "-9"}));
  EXPECT_EQ(schema.columns[0].values, (std::vector<std::string>{"Clerk", "7", "true", "Other"}));
  EXPECT_EQ(schema.columns[0].other, 3);
  EXPECT_EQ(schema.columns[1].bins, (std::vector<int64_t>{-50, 7, 123456789}));
  EXPECT_EQ(schema.columns[2].bins, (std::vector<int64_t>{1, 365}));
  EXPECT_EQ(schema.columns[3].matrix[1][0], 0.3);
  EXPECT_FALSE(schema.columns[4].coded());
  EXPECT_EQ(schema.forbid[0].terms[0].codes, (std::vector<Code>{0, 4}));
  EXPECT_EQ(schema.forbid[0].terms[1].codes, (std::vector<Code>{1}));
  EXPECT_EQ(DescribeCode(schema.columns[1], 0), "[-0.50, 0.07)");
}

TEST(Schema, SurvivesJsonAndWindows) {
  const Json json = SchemaToJson(ParseSchema(kFull, "s.toml"));
  EXPECT_EQ(SchemaToJson(SchemaFromJson(Json::parse(json.dump()), "plan")), json);
  std::string windows = "\xef\xbb\xbf";
  for (const char c : kFull) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(SchemaToJson(ParseSchema(windows, "s.toml")), json);
}

TEST(Schema, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"valeus = ['a']", "line 3, column \"c\": unknown key \"valeus\".\nDid you mean \"values\"?"},
      {"values = 'a'", "expected a list in `values`"},
      {"values = ['é', 'e\u0301 ']", "twice"},
      {"values = ['']", "means missing"},
      {"values = ['a']\nother = 'b'", "line 4"},
      {"bins = [1, 2]", "needs a `type`"},
      {"type = 'integer'\nbins = [2, 2]", "above the one before"},
      {"type = 'integer'\nbins = [0, 1.5]", "more decimals"},
      {"type = 'date'\nbins = ['1/2/2020', '2021-01-01']", "YYYY-MM-DD"},
      {"role = 'hide'", "one of \"protect\""},
      {"values = [1, 2]\nmatrix = [[1, 0], [0.5, 0.5]]", "positive"},
      {"values = [1, 2]\nmatrix = [[0.5, 0.4], [0.5, 0.5]]", "row 1 of `matrix` sums to 0.9"},
      {"values = [1]\nnullable = true\nmatrix = [[1]]", "2 rows"},
      {"values = [1]\nepsilon = nan", "finite"},
      {"values = [1]\n[[columns]]\nname = 'c '\nvalues = [1]", "declared twice"},
      {"values = [1, 2]\n[[forbid]]\nc = [3]", "not a value"},
      {"values = [1, 2]\n[[forbid]]\nc = [1, 2]", "every row"},
      {"values = [1, 2]\nrole = 'keep'\n[[forbid]]\nc = [1]", "no protected column"},
      {"type = 'integer'\nbins = [0, 5, 9]\n[[forbid]]\nc = [6]", "lower edge, such as 5"},
      {"values = [1]\n[[tables]]", "linked tables"},
      {"values = [1", "not valid TOML"},
  };
  for (const auto& [body, expected] : cases) {
    const std::string text = "[[columns]]\nname = 'c'\n" + body;
    EXPECT_TRUE(
        Contains(ErrorOf(ErrorKind::kInput, [&] { (void)ParseSchema(text, "s"); }), expected));
  }
}

TEST(Schema, ATableGivenAsTheSchemaIsNotQuoted) {
  for (const char* text : {"SECRET,1\n", "a = SECRET\n", "a = 12SECRET\n", "a = tSECRET\n"}) {
    EXPECT_FALSE(
        Contains(ErrorOf(ErrorKind::kInput, [&] { (void)ParseSchema(text, "s"); }), "SEC"));
  }
}

TEST(Schema, HoldsTenThousandValuesAndNoMore) {
  std::string text = "[[columns]]\nname = 'c'\nvalues = [";
  for (size_t v = 0; v < kMaxValues; ++v) text += std::to_string(v) + ",";
  EXPECT_EQ(ParseSchema(text + "]", "s").columns[0].size(), kMaxValues);
  ErrorOf(ErrorKind::kInput, [&] { (void)ParseSchema(text + "-1]", "s"); });
}

TEST(Roles, FlagsOverrideTheSchemaButRestKeepsNothingDropped) {
  Schema schema = ParseSchema(kFull, "s.toml");
  ApplyRoles({.drop = {"BORN"}}, schema);
  ApplyRoles({.protect = {"pay"}, .rest = Role::kKeep}, schema);
  EXPECT_EQ(schema.columns[0].role, Role::kKeep);
  EXPECT_FALSE(schema.columns[0].epsilon);
  EXPECT_EQ(schema.columns[2].role, Role::kDrop);
}

TEST(Roles, AProtectedColumnWithoutValuesIsLeftToACurator) {
  EXPECT_TRUE(ParseSchema("[[columns]]\nname = 'c'\nnullable = true", "s").columns[0].open);
  Schema schema = ParseSchema(kFull, "s.toml");
  ApplyRoles({.protect = {"region", "job"}, .rest = Role::kKeep}, schema);
  EXPECT_TRUE(schema.columns[4].open);
  EXPECT_FALSE(schema.columns[0].open);
}

TEST(Schema, HoldsAsManyColumnsAsATableAndNoMore) {
  std::string text;
  for (size_t c = 0; c < kMaxColumns; ++c) text += fmt::format("[[columns]]\nname = 'c{}'\n", c);
  EXPECT_EQ(ParseSchema(text, "s").columns.size(), kMaxColumns);
  const auto one_more = [&] { (void)ParseSchema(text + "[[columns]]\nname = 'x'", "s"); };
  EXPECT_TRUE(Contains(ErrorOf(ErrorKind::kInput, one_more), "at most 50,000 columns"));
}

TEST(Roles, WrongFlagsAreUsageErrors) {
  const std::vector<std::pair<Roles, std::string>> cases = {
      {{.protect = {"job"}}, "--rest"},
      {{.rest = Role::kKeep}, "--protect"},
      {{.keep = {"job"}, .drop = {"job"}}, "both name"},
      {{.keep = {"smokre"}}, "Did you mean \"smoker\"?"},
      {{.keep = {"job", "pay", "born", "smoker"}}, "no column is left"},
      {{.drop = {"pay"}}, "dropped column"},
      {{.keep = {"job", "pay"}}, "no protected column"},
  };
  for (const auto& test : cases) {
    Schema schema = ParseSchema(kFull, "s.toml");
    EXPECT_TRUE(
        Contains(ErrorOf(ErrorKind::kUsage, [&] { ApplyRoles(test.first, schema); }), test.second));
  }
}

}  // namespace
}  // namespace twofold
