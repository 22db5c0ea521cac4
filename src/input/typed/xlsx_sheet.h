#pragma once

#include <deque>
#include <filesystem>
#include <string>

#include "input/text/header.h"
#include "input/typed/xlsx_workbook.h"

namespace twofold {

struct SheetRow : SampleRow {
  /// For each cell, whether the file stores it as text.
  std::vector<bool> is_text;
};

/// Streams the rows of a worksheet up to the last that has a value, or with `blank_end` the last
/// that the file lists. Rows end at their last value, and those that the file leaves out come as
/// blank ones.
class SheetRows final : private XmlHandler {
 public:
  SheetRows(const std::filesystem::path& path, const Workbook& book, const Workbook::Sheet& sheet,
            bool blank_end = false);

  /// What messages call the sheet.
  [[nodiscard]] const std::string& source() const { return source_; }
  /// Reads on until `count` rows are waiting. Returns false if the sheet ends first.
  bool Fill(size_t count);
  [[nodiscard]] const std::deque<SheetRow>& waiting() const { return waiting_; }
  SheetRow Take();
  [[nodiscard]] double progress() const { return part_.progress(); }

 private:
  void Start(std::string_view name, XmlAttributes attributes) override;
  void End(std::string_view name) override;
  void Text(std::string_view text) override { cell_.Text(text, source_); }
  void EndCell();
  void EndRow();
  void SpellNumber(std::string& text) const;
  [[noreturn]] void Damaged() const;

  std::string source_;
  const Workbook& book_;
  XmlPart part_;
  bool blank_end_;
  std::deque<SheetRow> waiting_;
  size_t held_bytes_ = 0;
  uint64_t last_filled_ = 0;
  SheetRow row_;
  size_t next_column_ = 0;
  // The cell being read.
  CellText cell_;
  std::string type_;
  NumberStyle style_ = NumberStyle::kNumber;
  bool formula_ = false;
};

}  // namespace twofold
