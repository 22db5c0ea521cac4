#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "formats/typed/spelling.h"
#include "formats/typed/xlsx_cells.h"
#include "output/tables/output_cells.h"
#include "output/tables/typed_writers.h"
#include "output/tables/zip_writer.h"

namespace twofold {
namespace {

constexpr std::string_view kProlog = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";

// The parts that every workbook of one sheet has. Cell style 1 is a date, and 2 a date and time.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kParts = {{
    {"[Content_Types].xml", R"(
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>
<Override PartName="/xl/styles.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/>
</Types>)"},
    {"_rels/.rels", R"(
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="xl/workbook.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
</Relationships>)"},
    {"xl/workbook.xml", R"(
<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
</workbook>)"},
    {"xl/_rels/workbook.xml.rels", R"(
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="worksheets/sheet1.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>
<Relationship Id="rId2" Target="styles.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles"/>
</Relationships>)"},
    {"xl/styles.xml", R"(
<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>)"},
}};

constexpr size_t kDateLength = std::string_view("2024-02-29").size();

/// A kept column of a text file or a worksheet, in which each cell has a type of its own.
bool IsUntyped(const OutputColumn& output) {
  return !output.column.is_protected() && output.declared.dialect == Dialect::kNone;
}

/// Whether a cell can be a number. Excel keeps 15 digits, which would spoil a longer identifier.
bool IsNumber(std::string_view cell, const OutputColumn& output, Storage storage) {
  if (cell.substr(0, cell.find_first_of(".e")).size() > 15) return false;
  if (storage == Storage::kReal) return ReadExactReal(cell).has_value();
  return (storage == Storage::kInteger || IsUntyped(output)) && ReadPlainReal(cell);
}

class XlsxWriter final : public TableWriter {
 public:
  XlsxWriter(StagedFile& file, const std::string& name, OutputLayout layout)
      : name_(name), layout_(std::move(layout)), zip_(file, name) {
    if (layout_.columns.size() > kMaxSheetColumns) {
      FailInput(In(name_), "a worksheet holds at most 16,384 columns.\nWrite CSV or Parquet.");
    }
    for (const auto& [part, text] : kParts) {
      zip_.Start(part);
      zip_.Write(kProlog);
      zip_.Write(text);
    }
    zip_.Start("xl/worksheets/sheet1.xml");
    xml_ = kProlog;
    // The width lets a date show; a narrow column would fill with "#".
    xml_ += R"(<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">)"
            R"(<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>)";
    StartRow();
    for (size_t c = 0; c < layout_.columns.size(); ++c) {
      letters_.push_back(ColumnLetters(c));
      storages_.push_back(StorageOf(layout_.columns[c]));
      AddText(c, layout_.columns[c].column.name);
    }
    xml_ += "</row>";
  }

  void Append(const OutputBlock& block) override {
    if (row_ + block.rows() > kMaxSheetRows) {
      FailInput(In(name_), "a worksheet holds at most 1,048,575 rows.\nWrite CSV or Parquet.");
    }
    for (size_t row = 0; row < block.rows(); ++row) {
      StartRow();
      for (size_t c = 0; c < letters_.size(); ++c) {
        AddCell(c, CellOf(layout_, layout_.columns[c], block, row));
      }
      xml_ += "</row>";
    }
    zip_.Write(xml_);
    xml_.clear();
  }

  void Finish() override {
    zip_.Write(xml_ + "</sheetData></worksheet>");
    zip_.Finish();
  }

 private:
  void StartRow() {
    row_name_ = std::to_string(++row_);
    xml_.append("<row r=\"").append(row_name_).append("\">");
  }

  void StartCell(size_t column) {
    xml_.append("<c r=\"").append(letters_[column]).append(row_name_).append("\"");
  }

  void AddCell(size_t column, std::string_view cell) {
    if (cell.empty()) return;
    const Storage storage = storages_[column];
    const bool time = storage == Storage::kDate || storage == Storage::kTimestamp ||
                      (IsUntyped(layout_.columns[column]) && cell.size() == kDateLength);
    const auto instant = time ? ReadInstant(cell) : std::nullopt;
    const auto serial = instant ? ToSerial(*instant) : std::nullopt;
    const auto truth = storage == Storage::kBoolean ? ReadBoolean(cell) : std::nullopt;
    if (!serial && !truth && !IsNumber(cell, layout_.columns[column], storage)) {
      return AddText(column, cell);
    }
    StartCell(column);
    if (serial) {
      xml_ += storage != Storage::kTimestamp ? R"( s="1"><v>)" : R"( s="2"><v>)";
      SpellReal(*serial, xml_);
    } else if (truth) {
      xml_ += *truth ? R"( t="b"><v>1)" : R"( t="b"><v>0)";
    } else {
      xml_.append("><v>").append(cell);
    }
    xml_ += "</v></c>";
  }

  /// A string cell is never evaluated, whatever it starts with.
  void AddText(size_t column, std::string_view text) {
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    if (text.size() > INT16_MAX && std::ranges::count_if(text, starts_character) > INT16_MAX) {
      FailInput({.file = name_, .row = row_, .column = layout_.columns[column].column.name},
                "a worksheet's cell holds at most 32,767 characters.");
    }
    StartCell(column);
    xml_ += R"( t="inlineStr"><is><t xml:space="preserve">)";
    EscapeCellText(text, xml_);
    xml_ += "</t></is></c>";
  }

  std::string name_;
  OutputLayout layout_;
  ZipWriter zip_;
  std::vector<std::string> letters_;
  std::vector<Storage> storages_;
  uint64_t row_ = 0;
  std::string row_name_;
  std::string xml_;
};

}  // namespace

TableSink XlsxSink(StagedFile& file, const std::string& name) {
  return [&file, name](const OutputLayout& layout) {
    return std::make_unique<XlsxWriter>(file, name, layout);
  };
}

}  // namespace twofold
