// Reads any bytes as a report line. What is accepted is JSON, and survives being written back.

#include <cstdint>
#include <cstdlib>

#include "base/json.h"
#include "steps/lines/line_parser.h"
#include "steps/lines/line_writer.h"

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

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  twofold::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}
