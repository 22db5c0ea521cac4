#include <exception>

#include "call.h"
#include "twofold/error.h"
#include "twofold/version.h"

namespace twofold::python {
namespace {

const char* ClassOf(ErrorKind kind) {
  return kind == ErrorKind::kUsage   ? "UsageError"
         : kind == ErrorKind::kInput ? "InputError"
                                     : "SystemFailure";
}

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const auto messages = nb::module_::import_("twofold._messages");
    const nb::object message = messages.attr("as_keywords")(ToPython(std::string(error.what())));
    PyErr_SetObject(nb::getattr(messages, ClassOf(error.kind())).ptr(), message.ptr());
  }
}

}  // namespace
}  // namespace twofold::python

NB_MODULE(_core, module) {  // NOLINT: the macro's own names and casts.
  namespace python = twofold::python;
  nanobind::register_exception_translator(python::Translate);
  python::UsePyarrowForParquet();
  module.attr("version") = python::ToPython(std::string(twofold::Version()));
  module.def("spell", python::SpellCells);
  python::DefineSteps(module);
  python::DefineTables(module);
}
