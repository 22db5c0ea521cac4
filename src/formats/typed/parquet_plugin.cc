#include "formats/typed/parquet_plugin.h"

#include <dlfcn.h>

#include "base/fail.h"

namespace twofold {
namespace {

const ParquetLibrary* hosts_library = nullptr;

}  // namespace

const ParquetLibrary& LoadParquetLibrary(const std::string& file) {
  if (hosts_library != nullptr) return *hosts_library;
  // Found through the program's run path, and never unloaded.
  void* handle = dlopen("libtwofold_parquet.so", RTLD_NOW | RTLD_LOCAL);
  void* entry = handle == nullptr ? nullptr : dlsym(handle, "TwofoldParquetLibrary");
  if (entry == nullptr) {
    FailUsage(
        In(file),
        "this build of twofold has no Parquet support ({}).\n"
        "Build it where Apache Arrow is installed, or use the Python package or another format.",
        dlerror());
  }
  return *reinterpret_cast<decltype(&TwofoldParquetLibrary)>(entry)();
}

void UseParquetLibrary(const ParquetLibrary& library) { hosts_library = &library; }

}  // namespace twofold
