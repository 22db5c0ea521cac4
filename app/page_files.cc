#include "app/page_files.h"

#include <algorithm>
#include <array>

namespace twofold::app {

const EmbeddedFile* FindPageFile(std::string_view name) {
  static constexpr std::array kFiles = {
#include "embedded/page_files.inc"
  };
  const auto* found = std::ranges::find(kFiles, name, &EmbeddedFile::name);
  return found == kFiles.end() ? nullptr : found;
}

}  // namespace twofold::app
