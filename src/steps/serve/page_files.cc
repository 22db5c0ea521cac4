#include "steps/serve/page_files.h"

#include <array>

namespace twofold {

const PageFile* FindPageFile(std::string_view path) {
  static constexpr std::array kFiles = {
#include "embedded/page_files.inc"
  };
  for (const PageFile& file : kFiles) {
    if (file.path == (path == "/" ? "/index.html" : path)) return &file;
  }
  return nullptr;
}

}  // namespace twofold
