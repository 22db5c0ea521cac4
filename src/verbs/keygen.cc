#include "privacy/random/key_file.h"
#include "verbs/job.h"

namespace twofold {

void KeygenVerb(Job& job, Result& result) {
  job.Stage("output", /*secret=*/true)->Write(NewKeyFile());
  result.closing = fmt::format(
      "Wrote a key to {}. It undoes the noise: guard it like the raw data.\n", job.output_name());
}

}  // namespace twofold
