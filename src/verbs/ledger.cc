#include "output/ledger/ledger.h"

#include "verbs/job.h"

namespace twofold {

void LedgerVerb(Job& job, Result& result) {
  const Json ledger = ReadLedger(*job.Path("ledger"));
  result.figures = {ledger, LedgerText(ledger)};
}

}  // namespace twofold
