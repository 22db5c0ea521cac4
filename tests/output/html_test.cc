#include "output/pages/html.h"

#include <gtest/gtest.h>

#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/plain_text.h"

namespace twofold {
namespace {

TEST(Html, TextAndAttributesAreEscaped) {
  EXPECT_EQ(Element("p", {{"title", "\"a\" <b>"}, {"x", 1.5}}, "<i>&\x1b").markup(),
            "<p title=\"&quot;a&quot; &lt;b&gt;\" x=\"1.5\">&lt;i&gt;&amp;?</p>");
}

TEST(Html, ElementsNestWithoutBeingEscapedAgain) {
  EXPECT_EQ(Element("p", Element("b", "&") + "<").markup(), "<p><b>&amp;</b>&lt;</p>");
}

TEST(HeatMap, KeepsALongNameWhole) {
  std::string name;
  for (int i = 0; i < 40; ++i) name += "性";
  const std::string markup = HeatMap({name}, {{}}, 1, "map").markup();
  EXPECT_NE(markup.find("<bdi>" + name + "</bdi>"), std::string::npos);
}

TEST(Heaviest, KeepsTheOrderOfTheList) {
  EXPECT_EQ(Heaviest({0.2, 0.1, 0.5, 0.2}, 2), (std::vector<size_t>{0, 2}));
}

TEST(Numbers, AreWrittenForReading) {
  EXPECT_EQ(Grouped(1'234'567), "1,234,567");
  EXPECT_EQ(Percent(0.3333), "33.3%");
  EXPECT_EQ(Rounded(-13'270.4), "-13,270");
  EXPECT_EQ(Rounded(38.5816), "38.58");
}

TEST(Wrapped, BreaksAtSpacesOnly) {
  const std::string word(50, 'x');
  EXPECT_EQ(Wrapped(word + " a " + word), word + " a\n" + word + "\n");
  EXPECT_EQ(Wrapped(word + word + " a"), word + word + "\na\n");
}

}  // namespace
}  // namespace twofold
