#include "input/typed/xlsx_sheet.h"

#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace twofold {
namespace {

/// A few bytes of XML can stand for a long shared string, or for thousands of empty cells.
constexpr size_t kMaxHeldBytes = size_t{256} << 20;

}  // namespace

SheetRows::SheetRows(const std::filesystem::path& path, const Workbook& book,
                     const Workbook::Sheet& sheet, bool blank_end)
    : source_(fmt::format("{}, sheet {}", path.string(), Quoted(sheet.name))),
      book_(book),
      part_(path, sheet.part, *this),
      blank_end_(blank_end) {}

bool SheetRows::Fill(size_t count) {
  while (waiting_.size() < count && part_.Advance()) {
  }
  return waiting_.size() >= count;
}

SheetRow SheetRows::Take() {
  SheetRow row = std::move(waiting_.front());
  waiting_.pop_front();
  for (const std::string& cell : row.cells) held_bytes_ -= sizeof(std::string) + cell.size();
  return row;
}

void SheetRows::Start(std::string_view name, XmlAttributes attributes) {
  cell_.Start(name);
  if (name == "c") {
    const std::string_view reference = attributes["r"];
    const auto column = reference.empty() ? next_column_ : ColumnOfReference(reference);
    if (!column || *column < next_column_ || *column >= kMaxSheetColumns) Damaged();
    next_column_ = *column + 1;
    const auto style = static_cast<size_t>(ReadInteger(attributes["s"]).value_or(0));
    style_ = style < book_.styles.size() ? book_.styles[style] : NumberStyle::kNumber;
    type_ = attributes["t"];
    formula_ = false;
    cell_.text().clear();
  } else if (name == "row") {
    const auto number = static_cast<uint64_t>(
        ReadInteger(attributes["r"]).value_or(static_cast<int64_t>(row_.position) + 1));
    if (number <= row_.position || number > kMaxSheetRows) Damaged();
    row_.position = number;
    next_column_ = 0;
  } else if (name == "f") {
    formula_ = true;
  }
}

void SheetRows::End(std::string_view name) {
  cell_.End(name);
  if (name == "c") EndCell();
  if (name == "row") EndRow();
}

void SheetRows::EndCell() {
  std::string& text = cell_.text();
  if (text.empty() && formula_ && type_ != "str") {
    FailInput("{}, cell {}{}: the formula has no saved result.\nOpen the workbook and save it.",
              source_, ColumnLetters(next_column_ - 1), row_.position);
  }
  if (text.empty() || type_ == "e") return;
  if (type_ == "s") {
    const auto index = static_cast<size_t>(ReadInteger(text).value_or(-1));
    if (index >= book_.strings.size()) Damaged();
    text = book_.strings[index];
  } else if (type_ == "b") {
    text = text == "1" || text == "true" ? "true" : "false";
  } else if (type_.empty() || type_ == "n") {
    SpellNumber(text);
  } else if (const auto instant = type_ == "d" ? ReadInstant(text) : std::nullopt) {
    text.clear();
    SpellInstant(*instant, text);
  } else {
    UnescapeCellText(text);
  }
  if (text.empty()) return;
  if (next_column_ <= row_.cells.size()) Damaged();
  held_bytes_ += (next_column_ - row_.cells.size()) * sizeof(std::string) + text.size();
  if (held_bytes_ > kMaxHeldBytes) {
    FailInput(AtRow(source_, row_.position),
              "the rows are too large to read.\nSave the sheet as CSV.");
  }
  row_.cells.resize(next_column_);
  row_.cells.back() = text;
  row_.is_text.resize(next_column_);
  row_.is_text.back() = !type_.empty() && type_ != "n";
}

void SheetRows::EndRow() {
  if (row_.cells.empty() && !blank_end_) return;
  while (++last_filled_ < row_.position) waiting_.push_back({{last_filled_}});
  waiting_.push_back(std::exchange(row_, {{row_.position}}));
}

void SheetRows::SpellNumber(std::string& text) const {
  const auto number = ReadReal(Trim(text));
  if (!number || !std::isfinite(*number)) Damaged();
  text.clear();
  if (style_ == NumberStyle::kNumber || (style_ == NumberStyle::kDate && *number < 0)) {
    SpellReal(*number, text);
  } else if (style_ == NumberStyle::kDate) {
    SpellInstant(FromSerial(*number, book_.from_1904), text);
  } else {
    if (*number < 0) text += '-';
    SpellTime(Instant::FromSeconds(std::abs(*number) * kSecondsPerDay), text);
  }
}

void SheetRows::Damaged() const {
  FailInput(AtRow(source_, row_.position), "the worksheet is damaged.");
}

}  // namespace twofold
