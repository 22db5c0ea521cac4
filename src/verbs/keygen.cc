#include "privacy/mechanism/arithmetic.h"
#include "privacy/random/key_file.h"
#include "verbs/delivery.h"

namespace twofold {

void KeygenVerb(const Job& /*job*/, Delivery& result) {
  result.Stage("output", /*secret=*/true)->Write(NewKeyFile(ArithmeticFingerprint()));
  result.closing =
      fmt::format("Wrote a key to {}. It undoes the noise: guard it like the raw data.\n",
                  result.output_name());
}

}  // namespace twofold
