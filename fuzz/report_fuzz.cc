// Reads any bytes as a report line. What is accepted is JSON, and survives being written back.
// The same bytes serve as the headers that come with a report.

#include <cstdint>
#include <cstdlib>
#include <tuple>

#include "base/json.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"
#include "steps/serve/media_types.h"

namespace twofold {
namespace {

Plan FuzzedPlan() {
  Plan plan{.id = "p"};
  plan.schema.columns = {{.name = "town", .role = Role::kKeep, .values = {"North", "South"}},
                         {.name = "note", .role = Role::kKeep}};
  plan.questions = {{.channel = {.size = 7, .width = 2}}, {}, {}};
  plan.forms = {{.ask = 1, .questions = {0}}, {.ask = 2, .questions = {1, 2}}};
  return plan;
}

void Check(std::string_view line) {
  static const Plan plan = FuzzedPlan();
  static LineParser parser(plan);
  if (parser.Parse(line)) return;
  const uint64_t fingerprint = parser.Fingerprint();
  Reports reports;
  parser.Start(reports);
  parser.AddTo(reports);
  Buffer written;
  LineWriter(plan).Write(reports, written, parser.nonce());
  if (!Json::accept(line) || parser.Parse(written.view().substr(0, written.size() - 1)) ||
      parser.Fingerprint() != fingerprint) {
    std::abort();
  }
}

void CheckHeader(std::string_view text) {
  constexpr std::string_view kJson = "application/json";
  constexpr std::string_view kHtml = "text/html";
  if (HasMediaType(text, kJson) && HasMediaType(text, kHtml)) std::abort();
  std::ignore = Prefers(text, kJson, kHtml);
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  twofold::Check(text);
  twofold::CheckHeader(text);
  return 0;
}
