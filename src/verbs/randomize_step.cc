#include "verbs/randomize_step.h"

#include "inspect/traps/trap_watch.h"
#include "privacy/boundary/protect.h"
#include "privacy/boundary/table_people.h"

namespace twofold {

uint64_t RandomizeToLines(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings, const WriteLines& write,
                          Monitor& monitor) {
  TrapWatch traps;
  TablePeople people(source, settings.shuffled, traps);
  const Sealed sealed = Protect(people, std::make_shared<const Plan>(plan), settings.keying,
                                settings.threads, monitor);
  traps.Report(settings.shuffled, monitor);
  PublishReports(sealed, settings.shuffled, settings.threads, write, monitor);
  return sealed.rows();
}

}  // namespace twofold
