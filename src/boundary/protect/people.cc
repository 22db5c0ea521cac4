#include "boundary/protect/people.h"

#include "base/fail.h"
#include "schema/skips.h"

namespace twofold {

void Pass::NoteMended(const Schema& schema, std::span<const uint64_t> mended) const {
  const std::string note = DescribeMended(schema, mended);
  if (note.empty() || preliminary) return;
  Note(monitor, "{}", note);
  if (keying.age == KeyAge::kCurrent) return;
  FailUsage(
      "the key is from before version 2.0, which randomized answers to questions that did not "
      "apply "
      "as they were. They now count as missing, so it cannot repeat its noise.\nA new key from "
      "`twofold keygen` draws fresh noise, and spends ε again.");
}

}  // namespace twofold
