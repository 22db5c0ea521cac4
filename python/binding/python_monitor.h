#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <string_view>

#include "twofold/monitor.h"

namespace twofold::python {

namespace nb = nanobind;

/// Text that may hold a path, and so need not be valid UTF-8.
[[nodiscard]] inline nb::str ToText(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// Passes messages to a `twofold._messages.Listener`, and lets Ctrl-C stop the work. Its methods
/// take the interpreter lock themselves.
class PythonMonitor final : public Monitor {
 public:
  explicit PythonMonitor(nb::handle listener) : listener_(listener) {}

  void Warn(std::string_view message) override { Tell("warn", message); }
  void Note(std::string_view message) override { Tell("note", message); }

  void Progress(std::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) override {
    // Taking the lock for every block would wait on other threads each time.
    const auto now = std::chrono::steady_clock::now();
    if (now < next_check_) return;
    next_check_ = now + std::chrono::milliseconds(50);
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

 private:
  void Tell(const char* method, std::string_view message) {
    const nb::gil_scoped_acquire lock;
    listener_.attr(method)(ToText(message));
  }

  nb::handle listener_;
  std::chrono::steady_clock::time_point next_check_;
};

}  // namespace twofold::python
