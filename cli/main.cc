#include <csignal>
#include <exception>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/workbench.h"
#include "command.h"
#include "console.h"
#include "files/descriptor.h"
#include "twofold/error.h"
#include "verbs/run.h"

namespace twofold::cli {
namespace {

int ExitStatus(ErrorKind kind) {
  return kind == ErrorKind::kUsage ? 2 : kind == ErrorKind::kInput ? 3 : 1;
}

int RunWorkbench(const Request& request, Console& console) {
  const auto announce = [&](const std::string& address) {
    console.Print(address + "\n");
    console.Say("The workbench is at that address, which is for you alone. Stop with Ctrl-C.\n");
  };
  app::Serve({.folder = request.Path("folder").value_or("."),
              .port = request.Count("port").value_or(0),
              .open_browser = request.Get<bool>("open").value_or(true)},
             announce, [] { return Console::stop_signal() != 0; });
  return 0;
}

int RunCommand(int argc, char** argv, Console& console) {
  const auto command = ParseCommand(argc, argv);
  if (const auto* text = std::get_if<std::string>(&command)) {
    console.Print(*text);
    return 0;
  }
  const auto& request = std::get<Request>(command);
  if (request.verb().name == "app") return RunWorkbench(request, console);
  console.set_quiet(request.On("quiet"));
  const auto show = [&](const Result& result) {
    console.Say(Worded(result.summary));
    if (const std::optional<Figures>& figures = result.figures) {
      console.Print(request.On("json") ? FormatJson(figures->json) : figures->text);
    }
  };
  const auto announce = [&](const Result& result) {
    show(result);
    console.Say(Worded(result.closing));
  };
  Context context{.monitor = console, .announce = announce, .show_figures = show};
  const Result result = Run(request, context);
  if (!result.figures) show(result);
  console.Say(Worded(result.closing));
  return result.failed ? 1 : 0;
}

int Main(int argc, char** argv) {
  Console console;
  try {
    ReserveStandardDescriptors();
    return RunCommand(argc, argv, console);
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
  return twofold::cli::Main(argc, argv);
}
