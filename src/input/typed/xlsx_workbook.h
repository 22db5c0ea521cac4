#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/text_column.h"
#include "formats/typed/xlsx_cells.h"
#include "input/typed/xml_part.h"

namespace twofold {

/// What the sheets of a workbook share.
struct Workbook {
  struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
  };

  std::vector<Sheet> sheets;
  bool from_1904 = false;
  /// Indexed by a cell's style.
  std::vector<NumberStyle> styles;
  /// Cells point into this list in any order, so all of it is held in memory.
  TextColumn strings;

  [[nodiscard]] static Workbook Load(const std::filesystem::path& file);
};

/// Gathers the text of one value or string, which may come in runs, without its phonetic guide.
class CellText {
 public:
  void Start(std::string_view element);
  void End(std::string_view element);
  /// `source` names the file, should the text grow too long.
  void Text(std::string_view text, const std::string& source);
  [[nodiscard]] std::string& text() { return text_; }

 private:
  std::string text_;
  bool inside_ = false;
  bool phonetic_ = false;
};

}  // namespace twofold
