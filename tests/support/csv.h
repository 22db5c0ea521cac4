#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "files/byte_source.h"
#include "input/csv/reader.h"
#include "output/tables/csv_writer.h"
#include "support/checks.h"

namespace twofold::csv_test {

using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

struct Table {
  Row names;
  Rows rows;
  std::vector<uint64_t> lines;
  std::vector<size_t> block_rows;
  Notation notation;
  std::string notes;
};

inline Table Read(std::string_view bytes, const ReadOptions& options = {},
                  const Schema* schema = nullptr) {
  Table table;
  auto reader = CsvReader(std::make_unique<MemoryBytes>(bytes), "t.csv", options, schema,
                          [&](const Place& place, const Phrase& note) {
                            table.notes += Worded(MessageAt(place, note)) + "\n";
                          });
  for (const ColumnInfo& column : reader->info().columns) table.names.push_back(column.name);
  table.notation = reader->info().notation;
  for (CellBlock block; reader->Next(block);) {
    table.block_rows.push_back(block.rows);
    for (size_t r = 0; r < block.rows; ++r) {
      Row& row = table.rows.emplace_back();
      for (size_t c = 0; c < block.columns; ++c) row.emplace_back(block.at(r, c));
      table.lines.push_back(block.positions[r]);
    }
  }
  reader.reset();
  return table;
}

inline std::string Refusal(std::string_view bytes, const ReadOptions& options = {},
                           const Schema* schema = nullptr) {
  return ErrorOf(ErrorKind::kInput, [&] { Read(bytes, options, schema); });
}

inline std::string Repeat(std::string_view text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

inline testing::AssertionResult Has(const std::string& text, std::string_view part) {
  return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

struct MemoryFile : StagedFile {
  void Write(std::string_view more) override { bytes += more; }
  std::filesystem::path Path() override { return {}; }
  std::string bytes;
};

struct Notes : Monitor {
  void Note(std::string_view message) override { text += message; }
  std::string text;
};

/// A layout of kept columns.
inline OutputLayout TextLayout(const Row& names) {
  OutputLayout layout;
  for (const std::string& name : names) {
    layout.columns.push_back({.column = {.name = name, .role = Role::kKeep}});
    layout.columns.back().index = layout.columns.size() - 1;
  }
  return layout;
}

inline void WriteRows(const Rows& rows, size_t block_rows, TableWriter& writer) {
  for (size_t first = 0; first < rows.size(); first += block_rows) {
    OutputBlock block;
    block.codes.rows = std::min(block_rows, rows.size() - first);
    block.text.resize(rows[0].size());
    for (size_t r = first; r < first + block.rows(); ++r) {
      for (size_t c = 0; c < rows[r].size(); ++c) block.text[c].Add(rows[r][c]);
    }
    writer.Render(block);
    writer.Append(block);
  }
  writer.Finish();
}

inline std::string Write(const Row& names, const Rows& rows, const CsvStyle& style = {}) {
  MemoryFile file;
  Monitor quiet;
  WriteRows(rows, 100, *CsvWriter(TextLayout(names), style, file, quiet));
  return file.bytes;
}

}  // namespace twofold::csv_test
