#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/fail.h"
#include "formats/typed/spelling.h"
#include "formats/typed/sqlite_connection.h"
#include "output/tables/output_cells.h"
#include "output/tables/typed_writers.h"

namespace twofold {
namespace {

bool KeepsItsType(const OutputColumn& output) {
  return !output.column.is_protected() && output.declared.dialect == Dialect::kSqlite;
}

/// A type from the input goes into SQL bare only if it is a word and a size, like "DECIMAL(10,2)".
std::string SafeType(const std::string& type) {
  const size_t word = std::min(type.find('('), type.size());
  const bool letters = std::all_of(type.begin(), type.begin() + word, [](char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  });
  const bool size =
      word == type.size() ||
      (type.find_first_not_of("0123456789, ", word + 1) == type.size() - 1 && type.ends_with(')'));
  return letters && size && sqlite3_keyword_check(type.data(), word) == 0 ? type : SqlName(type);
}

/// Whether a kept column's type allows numbers that neither a double nor SQLite's integer holds.
bool HasWideNumbers(const OutputColumn& output) {
  if (output.column.is_protected() || output.declared.dialect != Dialect::kArrow) return false;
  const std::string_view type = output.declared.type;
  // Unsigned 64 bits, or "d:precision,scale".
  return type == "L" || (type.starts_with("d:") &&
                         ReadInteger(type.substr(2, type.find(',') - 2)).value_or(0) > 15);
}

std::string SqlType(const OutputColumn& output) {
  // Any numeric type would round such a number. Outside a STRICT table, ANY is one.
  if (HasWideNumbers(output)) return "";
  if (KeepsItsType(output)) {
    return AsciiLower(output.declared.type) == "any" ? "" : SafeType(output.declared.type);
  }
  switch (StorageOf(output)) {
    case Storage::kInteger:
      return "INTEGER";
    case Storage::kReal:
      return "REAL";
    case Storage::kDate:
      return "DATE";
    case Storage::kTimestamp:
      return "DATETIME";
    default:
      return "TEXT";
  }
}

std::string NameList(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + SqlName(name);
  return "(" + list + ")";
}

std::string CreateTable(const DatabaseTable& table, const OutputLayout& layout) {
  std::vector<std::string> parts;
  std::set<std::string> names;
  for (const OutputColumn& output : layout.columns) {
    if (!names.insert(AsciiLower(output.column.name)).second) {
      FailInput(
          "SQLite cannot tell column \"{}\" from another, because it ignores letter case.\n"
          "Rename or drop one of them.",
          output.column.name);
    }
    parts.push_back(SqlName(output.column.name) + " " + SqlType(output));
  }
  const auto written = [&](const std::vector<std::string>& key) {
    return !key.empty() && std::ranges::all_of(key, [&](const std::string& name) {
      return names.contains(AsciiLower(name));
    });
  };
  if (written(table.primary_key)) parts.push_back("PRIMARY KEY " + NameList(table.primary_key));
  for (const ForeignKey& key : table.foreign_keys) {
    if (!written(key.columns)) continue;
    parts.push_back(fmt::format("FOREIGN KEY {} REFERENCES {} {}", NameList(key.columns),
                                SqlName(key.parent),
                                key.parent_columns.empty() ? "" : NameList(key.parent_columns)));
  }
  return fmt::format("CREATE TABLE {} (\n  {}\n)", SqlName(table.name), fmt::join(parts, ",\n  "));
}

/// Which cells of a column are bound as something other than text.
enum class Binding { kText, kNumbers, kExactNumbers, kAny };

Binding BindingOf(const OutputColumn& output) {
  if (HasWideNumbers(output)) return Binding::kExactNumbers;
  const Storage storage = StorageOf(output);
  if (storage == Storage::kInteger || storage == Storage::kReal) return Binding::kNumbers;
  const bool mixed = IsUntypedSql(output.declared.type) && output.declared.format != kOnlyText;
  return KeepsItsType(output) && mixed ? Binding::kAny : Binding::kText;
}

class SqliteWriter final : public TableWriter {
 public:
  SqliteWriter(std::shared_ptr<SqliteConnection> database, const DatabaseTable& table,
               OutputLayout layout)
      : database_(std::move(database)), layout_(std::move(layout)) {
    constexpr size_t kMaxSqliteColumns = 2000;
    if (layout_.columns.size() > kMaxSqliteColumns) {
      FailInput(In(database_->name()),
                "a SQLite table holds at most 2,000 columns.\nDrop some, or write CSV.");
    }
    database_->Enter();
    database_->Execute(CreateTable(table, layout_));
    const std::vector<char> slots(layout_.columns.size(), '?');
    insert_ = database_->Prepare(
        fmt::format("INSERT INTO {} VALUES ({})", SqlName(table.name), fmt::join(slots, ",")));
    for (const OutputColumn& output : layout_.columns) bindings_.push_back(BindingOf(output));
  }

  void Append(const OutputBlock& block) override {
    for (size_t row = 0; row < block.rows(); ++row) {
      for (size_t c = 0; c < bindings_.size(); ++c) {
        database_->Check(Bind(c, CellOf(layout_, layout_.columns[c], block, row)));
      }
      database_->Step(insert_);
      sqlite3_reset(insert_.get());
    }
  }

  void Finish() override { database_->Leave(); }

 private:
  int Bind(size_t column, std::string_view cell) {
    sqlite3_stmt* insert = insert_.get();
    const int slot = static_cast<int>(column) + 1;
    const Binding binding = bindings_[column];
    if (cell.empty()) return sqlite3_bind_null(insert, slot);
    if (binding != Binding::kText) {
      if (const auto whole = ReadPlainInteger(cell))
        return sqlite3_bind_int64(insert, slot, *whole);
      const auto real = binding == Binding::kAny       ? ReadPlainReal(cell)
                        : binding == Binding::kNumbers ? ReadReal(cell)
                                                       : ReadExactReal(cell);
      if (real && !std::isnan(*real)) return sqlite3_bind_double(insert, slot, *real);
    }
    if (const auto bytes = binding == Binding::kAny ? ReadBytes(cell) : std::nullopt) {
      return sqlite3_bind_blob64(insert, slot, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
    }
    return sqlite3_bind_text64(insert, slot, cell.data(), cell.size(), SQLITE_STATIC, SQLITE_UTF8);
  }

  std::shared_ptr<SqliteConnection> database_;
  OutputLayout layout_;
  std::vector<Binding> bindings_;
  SqliteStatement insert_{nullptr, sqlite3_finalize};
};

}  // namespace

DatabaseWriter::DatabaseWriter(StagedFile& file, const std::string& name)
    : connection_(
          std::make_shared<SqliteConnection>(file.Path(), name, SqliteConnection::Mode::kWrite)) {}

TableSink DatabaseWriter::Sink(const DatabaseTable& table) const {
  return [connection = connection_, table](const OutputLayout& layout) {
    return std::make_unique<SqliteWriter>(connection, table, layout);
  };
}

}  // namespace twofold
