#pragma once

#include <string>
#include <vector>

#include "inspect/evaluate/coded_table.h"

namespace twofold {

/// A table from one string a column, with one digit a row. Every column may hold 0 to 9.
inline CodedTable Digits(const std::vector<std::string>& columns) {
  CodedTable table;
  for (const std::string& digits : columns) {
    table.sizes.push_back(10);
    CodedColumn& column = table.columns.emplace_back();
    for (const char digit : digits) column.Add(digit - '0');
  }
  return table;
}

}  // namespace twofold
