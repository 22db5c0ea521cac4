#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <exception>
#include <utility>

#include "frames.h"
#include "python_monitor.h"
#include "request.h"
#include "twofold/error.h"
#include "twofold/version.h"
#include "verbs/keywords.h"
#include "verbs/run.h"

namespace twofold::python {
namespace {

nb::object ToDict(const Json& json) {
  return nb::module_::import_("json").attr("loads")(ToText(FormatJson(json)));
}

/// A `twofold._results.Outcome`.
nb::object ToOutcome(Result result) {
  nb::dict parts;
  parts["file"] = nb::bytes(result.file.data(), result.file.size());
  parts["counts"] = nb::bytes(result.counts.data(), result.counts.size());
  parts["summary"] = ToText(result.summary);
  if (result.table) parts["table"] = ToPyarrow(std::move(*result.table));
  if (!result.tables.empty()) {
    nb::dict tables;
    for (auto& [name, frame] : result.tables) tables[ToText(name)] = ToPyarrow(std::move(frame));
    parts["table"] = tables;
  }
  nb::list copies;
  for (Result& copy : result.copies) copies.append(ToOutcome(std::move(copy)));
  parts["copies"] = copies;
  if (result.receipt) parts["receipt"] = ToDict(*result.receipt);
  if (result.figures) {
    parts["figures"] = ToDict(result.figures->json);
    parts["text"] = ToText(result.figures->text);
  }
  if (result.reports) {
    parts["rows"] = result.reports->rows;
    parts["batch_rows"] = result.reports->batch_rows;
    parts["sample_rows"] = result.reports->sample_rows;
    parts["kept"] = result.reports->kept;
  }
  return nb::module_::import_("twofold._results").attr("Outcome")(**parts);
}

nb::object RunVerb(const std::string& verb, const nb::dict& keywords, nb::handle listener) {
  const Request request = RequestOf(VerbNamed(verb), keywords);
  PythonMonitor monitor(listener);
  Context context{.monitor = monitor, .in_memory = true};
  return ToOutcome([&] {
    const nb::gil_scoped_release unlocked;
    return Run(request, context);
  }());
}

/// The keywords of a verb, each with what `twofold._call` must make of its value, if anything.
nb::dict Keywords(const std::string& verb) {
  using enum OptionType;
  const std::map<OptionType, std::string> kinds = {{kName, "name"},     {kNames, "names"},
                                                   {kTable, "table"},   {kSchema, "schema"},
                                                   {kStored, "stored"}, {kOutput, "output"}};
  nb::dict keywords;
  for (const OptionRow* row : VerbNamed(verb).rows()) {
    keywords[KeywordOf(row->name).c_str()] = kinds.contains(row->type) ? kinds.at(row->type) : "";
  }
  return keywords;
}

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
    PyErr_SetObject(nb::getattr(messages, ClassOf(error.kind())).ptr(), ToText(error.what()).ptr());
  }
}

}  // namespace
}  // namespace twofold::python

NB_MODULE(_core, module) {  // NOLINT: the macro's own names and casts.
  namespace python = twofold::python;
  nanobind::register_exception_translator(python::Translate);
  twofold::SpellOptionsWith(
      [](std::string_view option) { return twofold::SpellKeyword(option, "=True", "=False"); });
  python::UsePyarrowForParquet();
  module.attr("version") = python::ToText(twofold::Version());
  module.def("run", python::RunVerb);
  module.def("keywords", python::Keywords);
  module.def("spell", python::SpellCells);
}
