#include "base/message.h"

#include <gtest/gtest.h>

#include "base/fail.h"

namespace twofold {
namespace {

using Kind = Phrase::Part::Kind;
using Names = std::vector<std::string>;

TEST(Message, AFormatKeepsTheOptionsAndColumnsInIt) {
  const Phrase inner = Say("{:.1f} with {}", 0.25 + 1, Option("max-rows"));
  const Phrase phrase = Say("{1}, {0} and {1}", inner, Named("a\tb"));
  EXPECT_EQ(Worded(phrase), R"("a\u0009b", 1.2 with --max-rows and "a\u0009b")");
  EXPECT_EQ(phrase.Names(Kind::kOption), Names{"max-rows"});
  EXPECT_EQ(phrase.Names(Kind::kColumn), Names(2, "a\tb"));
}

TEST(Message, TextThatLooksLikeAnOptionOrAFormatStaysText) {
  const Phrase phrase = Say("{} or {}", "--key {}", Option("key"));
  EXPECT_EQ(Worded(phrase, [](std::string_view) { return "KEY"; }), "--key {} or KEY");
}

TEST(Message, AnErrorHasAPlaceACauseAndARemedyForEachLine) {
  try {
    FailInput({.file = "in.csv", .line = 3, .column = "job"}, "no {}.\nPass {}.{}", "value",
              Option("encoding"), "\nOr not.");
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(),
                 "in.csv, line 3, column \"job\": no value.\nPass --encoding.\nOr not.");
    const auto& [place, cause, remedies] = error.message();
    EXPECT_EQ(place.line, 3U);
    EXPECT_EQ(Worded(cause), "no value.");
    ASSERT_EQ(remedies.size(), 2U);
    EXPECT_EQ(remedies[0].Names(Kind::kOption), Names{"encoding"});
  }
}

}  // namespace
}  // namespace twofold
