#include "output/ledger/ledger.h"

#include "verbs/delivery.h"

namespace twofold {

void LedgerVerb(const Job& job, Delivery& result) {
  const Json ledger = ReadLedger(*job.Path("ledger"));
  result.figures = {ledger, LedgerText(ledger)};
}

}  // namespace twofold
