// Calls twofold_run, and passes its events to a Python function.

#include <exception>
#include <utility>
#include <vector>

#include "capsules.h"
#include "twofold/c_api.h"
#include "twofold/version.h"

namespace twofold::python {
namespace {

struct Listener {
  nb::handle handler;
  std::exception_ptr raised;
};

thread_local Listener* running = nullptr;

int Listen(void* context, twofold_event event, const char* text, ArrowArrayStream* table) {
  Listener& listener = *static_cast<Listener*>(context);
  if (listener.raised) return 1;
  if (event == TWOFOLD_AMOUNT) return 0;
  const nb::gil_scoped_acquire lock;
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (table != nullptr) {
      listener.handler(static_cast<int>(event), Capsule(ArrowOwned(table), "arrow_array_stream"));
    } else if (event != TWOFOLD_PROGRESS) {
      listener.handler(static_cast<int>(event), text);
    }
    return 0;
  } catch (...) {
    HoldException();
    return 1;
  }
}

int Run(const char* request, const nb::list& capsules, nb::handle handler) {
  std::vector<ArrowArrayStream*> streams;
  for (const nb::handle capsule : capsules) streams.push_back(StreamIn(capsule));
  Listener listener{.handler = handler};
  // A handler may begin a run of its own.
  Listener* const outer = std::exchange(running, &listener);
  const int status = [&] {
    const nb::gil_scoped_release unlocked;
    return twofold_run(request, streams.data(), streams.size(), Listen, &listener);
  }();
  running = outer;
  if (listener.raised) std::rethrow_exception(listener.raised);
  return status;
}

}  // namespace

void HoldException() {
  if (running != nullptr && !running->raised) running->raised = std::current_exception();
}

}  // namespace twofold::python

NB_MODULE(_core, module) {  // NOLINT: the macro's own names and casts.
  module.attr("version") = nanobind::str(twofold::Version().data(), twofold::Version().size());
  module.def("run", twofold::python::Run);
  module.def("use_for_parquet", twofold::python::UseForParquet);
}
