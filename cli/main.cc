#include <csignal>
#include <exception>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/files.h"
#include "command.h"
#include "twofold/error.h"

namespace twofold::cli {

// Each verb is declared by the file of its name.
void DeclareAudit(Command& command);
void DeclareEvaluate(Command& command);
void DeclareExperiment(Command& command);
void DeclareRelease(Command& command);
void DeclareSchema(Command& command);
void DeclarePlan(Command& command);
void DeclareRandomize(Command& command);
void DeclareServe(Command& command);
void DeclareTally(Command& command);
void DeclareEstimate(Command& command);
void DeclareFit(Command& command);
void DeclareRestore(Command& command);
void DeclareKeygen(Command& command);

namespace {

int ExitStatus(ErrorKind kind) {
  return kind == ErrorKind::kUsage ? 2 : kind == ErrorKind::kInput ? 3 : 1;
}

int Run(int argc, char** argv) {
  Console console;
  try {
    ReserveStandardDescriptors();
    const std::vector<Verb> verbs = {
        {"release", "Publish a table under local differential privacy", DeclareRelease},
        {"evaluate", "Compare a release with its original (private)", DeclareEvaluate},
        {"schema", "Draft a schema, to be reviewed", DeclareSchema},
        {"experiment", "Repeat the paper's experiment on a table (private)", DeclareExperiment},
        {"audit", "Test the guarantee of a plan and of the randomizer", DeclareAudit},
        {"plan", "Choose the questions of a collection, and forecast its errors", DeclarePlan},
        {"randomize", "Turn each row into a randomized report", DeclareRandomize},
        {"serve", "Serve a plan as a survey page on this machine", DeclareServe},
        {"tally", "Count reports, and merge tallies", DeclareTally},
        {"estimate", "Give shares with 95% intervals from a tally", DeclareEstimate},
        {"fit", "Learn a model from reports", DeclareFit},
        {"restore", "Turn reports and their model into a table", DeclareRestore},
        {"keygen", "Make a secret key for repeatable runs", DeclareKeygen},
    };
    return Dispatch(verbs, argc, argv, console);
  } catch (const Error& error) {
    if (const int number = Console::stop_signal()) {
      console.Fail("interrupted; nothing was written.");
      std::signal(number, SIG_DFL);
      std::raise(number);
    }
    console.Fail(error.what());
    return ExitStatus(error.kind());
  } catch (const std::bad_alloc&) {
    console.Fail("out of memory.");
  } catch (const std::exception& error) {
    console.Fail(error.what());
  }
  return 1;
}

}  // namespace
}  // namespace twofold::cli

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Batches come and go by the megabyte. Giving their memory back would mean faulting it in again.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
  return twofold::cli::Run(argc, argv);
}
