#include "verbs/run.h"

#include <gtest/gtest.h>

#include <set>
#include <stdexcept>
#include <tuple>

#include "support/checks.h"

namespace twofold {
namespace {

Result RunQuietly(const Request& request, bool in_memory) {
  Monitor silent;
  Context context{silent, in_memory};
  return twofold::Run(request, context);
}

TEST(Options, ANameOccursOnceInAVerbAndIsASwitchEverywhereOrNowhere) {
  for (const Verb& verb : Verbs()) {
    std::set<std::string_view> names;
    for (const OptionRow* row : verb.rows()) {
      EXPECT_TRUE(names.insert(row->name).second) << verb.name << " " << row->name;
      EXPECT_EQ(row->type == OptionType::kSwitch,
                OptionNamed(row->name).type == OptionType::kSwitch)
          << verb.name << " " << row->name;
    }
  }
}

TEST(Options, AMisspeltNameIsNotTakenForAnAbsentOption) {
  Request request(VerbNamed("plan"));
  EXPECT_THROW(std::ignore = request.Number("epsilom"), std::logic_error);
  EXPECT_THROW(request.Set("shuffle", true), std::logic_error);
}

TEST(RunInMemory, NeedsNoFile) {
  Request plan(VerbNamed("plan"));
  plan.Set("schema", std::string("format = 1\ncolumns = [{ name = 'a', values = ['x', 'y'] }]"));
  plan.Set("epsilon", 2.0);
  const std::string stored = RunQuietly(plan, /*in_memory=*/true).file;

  Request tally(VerbNamed("tally"));
  tally.Set("plan", Bytes{stored});
  tally.Set("reports", ReportParts());
  EXPECT_EQ(RunQuietly(tally, /*in_memory=*/true).reports.value().rows, 0U);
  EXPECT_EQ(ErrorOf(ErrorKind::kUsage, [&] { RunQuietly(tally, /*in_memory=*/false); }),
            "--output is required.");
}

}  // namespace
}  // namespace twofold
