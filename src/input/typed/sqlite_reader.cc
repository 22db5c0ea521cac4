#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/spelling.h"
#include "formats/typed/sqlite_connection.h"
#include "input/typed/checks.h"
#include "input/typed/sqlite.h"

namespace twofold {
namespace {

using Row = std::vector<std::string>;

std::string_view TextAt(const SqliteStatement& statement, int column) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), column));
  if (text == nullptr) return {};
  return {text, static_cast<size_t>(sqlite3_column_bytes(statement.get(), column))};
}

/// The rows of a query about the database's own schema, with `argument` as ?1.
std::vector<Row> Query(const SqliteConnection& database, const std::string& sql,
                       const std::string& argument) {
  const SqliteStatement statement = database.Prepare(sql);
  database.Check(sqlite3_bind_text(statement.get(), 1, argument.c_str(), -1, SQLITE_STATIC));
  std::vector<Row> rows;
  while (database.Step(statement)) {
    Row& row = rows.emplace_back();
    for (int c = 0; c < sqlite3_column_count(statement.get()); ++c) {
      row.emplace_back(TextAt(statement, c));
    }
  }
  return rows;
}

Row FirstColumn(const std::vector<Row>& rows) {
  Row column;
  for (const Row& row : rows) column.push_back(row[0]);
  return column;
}

Row Names(const SqliteConnection& database, const std::string& type) {
  return FirstColumn(Query(
      database,
      "SELECT name FROM sqlite_master WHERE type = ?1 AND name NOT GLOB 'sqlite_*' ORDER BY name",
      type));
}

Row PrimaryKey(const SqliteConnection& database, const std::string& table) {
  return FirstColumn(
      Query(database, "SELECT name FROM pragma_table_info(?1) WHERE pk > 0 ORDER BY pk", table));
}

/// SQL ignores the case of names, and twofold does not.
std::optional<std::string> Declared(const Row& names, const std::string& name) {
  for (const std::string& declared : names) {
    if (AsciiLower(declared) == AsciiLower(name)) return declared;
  }
  return std::nullopt;
}

std::vector<ForeignKey> ForeignKeys(const SqliteConnection& database, const std::string& table,
                                    const Row& tables) {
  std::vector<ForeignKey> keys;
  for (const Row& row : Query(database,
                              R"(SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?1)
                                 ORDER BY id DESC, seq)",
                              table)) {
    if (row[0] == "0") keys.push_back({.parent = Declared(tables, row[1]).value_or(row[1])});
    ForeignKey& key = keys.back();
    key.columns.push_back(row[2]);
    if (row[3].empty()) {
      key.parent_columns = PrimaryKey(database, key.parent);
    } else {
      const auto columns = Query(database, "SELECT name FROM pragma_table_info(?1)", key.parent);
      key.parent_columns.push_back(Declared(FirstColumn(columns), row[3]).value_or(row[3]));
    }
  }
  return keys;
}

std::string ChooseTable(const SqliteConnection& database, const std::optional<std::string>& name) {
  Row names = Names(database, "table");
  if (!name && names.size() == 1) return names[0];
  for (const std::string& view : Names(database, "view")) names.push_back(view);
  if (names.empty()) FailInput(In(database.name()), "the database has no tables.");
  if (!name) {
    FailInput(
        In(database.name()),
        "the database holds several tables: {}.\nChoose one with {}.\nFor linked tables, name "
        "the people's with {}.",
        fmt::join(names, ", "), Option("sheet"), Option("unit"));
  }
  if (const auto declared = Declared(names, *name)) return *declared;
  FailInput(In(database.name()), "there is no table \"{}\". It holds: {}.", *name,
            fmt::join(names, ", "));
}

/// A column of the table or view that is read.
struct Selected {
  std::string name;
  /// The stored column that it shows, under whatever name. Empty if a view computes it.
  std::string origin;
  bool kept = false;
  /// Whether it is protected, or derived from a protected column.
  bool secret = false;
};

std::vector<Selected> SelectedBy(const SqliteStatement& select, const Schema* schema) {
  std::vector<Selected> columns;
  for (int c = 0; c < sqlite3_column_count(select.get()); ++c) {
    const char* origin = sqlite3_column_origin_name(select.get(), c);
    Selected& selected = columns.emplace_back(
        Selected{sqlite3_column_name(select.get(), c), origin == nullptr ? "" : origin});
    if (schema == nullptr) continue;
    for (const Column& column : schema->columns) {
      if (Folded(column.name) != Folded(selected.name)) continue;
      selected.kept |= column.role == Role::kKeep;
      selected.secret |= column.is_protected() || column.derived;
    }
    selected.kept &= !selected.secret;
  }
  return columns;
}

/// A walk through a table as it is stored, and never through another index.
struct Walk {
  /// What follows the table's name in a query.
  std::string clause = " NOT INDEXED";
  /// The columns that the rows are then sorted by. A hidden row id is not among them.
  Row key;

  Walk(const SqliteConnection& database, const std::string& table) {
    const auto index =
        Query(database, "SELECT name FROM pragma_index_list(?1) WHERE origin = 'pk'", table);
    // A table WITHOUT ROWID is its own index, and ignores NOT INDEXED.
    const bool is_index = !Query(database, "SELECT 1 FROM pragma_index_info(?1)", table).empty();
    if (is_index) clause = " INDEXED BY " + SqlName(index.at(0)[0]);
    if (is_index || index.empty()) key = PrimaryKey(database, table);
  }

  /// Whether each column of the key is kept, or else can be the source of no secret one.
  [[nodiscard]] bool IsPublic(const std::vector<Selected>& columns) const {
    return std::ranges::all_of(key, [&](const std::string& name) {
      const auto keeps = [&](const Selected& column) {
        return column.kept && column.origin == name;
      };
      const auto may_hide = [&](const Selected& column) {
        return column.secret && (column.origin == name || column.origin.empty());
      };
      return std::ranges::any_of(columns, keeps) || std::ranges::none_of(columns, may_hide);
    });
  }
};

/// Copies the views into the connection's own schema, where they find each table behind a view that
/// walks it. Returns whether the copy of `view` is nothing but one such walk, in a public order.
bool WalksOneTable(const SqliteConnection& database, const std::string& view,
                   const std::vector<Selected>& columns) {
  constexpr std::string_view kAlias = "twofold_public_walk";
  try {
    Row statements = FirstColumn(
        Query(database, "SELECT 'CREATE TEMP' || substr(sql, 7) FROM sqlite_master WHERE type = ?1",
              "view"));
    for (const std::string& table : Names(database, "table")) {
      const Walk walk(database, table);
      // A view may leave out a part of a key that says as much as a protected column.
      if (walk.key.size() > 1 || !walk.IsPublic(columns)) continue;
      statements.push_back(fmt::format("CREATE TEMP VIEW {0} AS SELECT * FROM main.{0} AS {1}{2}",
                                       SqlName(table), kAlias, walk.clause));
    }
    for (const std::string& statement : statements) database.Step(database.Prepare(statement));
    const auto plan = database.Prepare("EXPLAIN QUERY PLAN SELECT * FROM temp." + SqlName(view));
    return database.Step(plan) && TextAt(plan, 3).find(kAlias) != std::string_view::npos &&
           !database.Step(plan);
  } catch (const Error& error) {
    // The copy lacks something that the view uses, such as a row id.
    if (error.kind() != ErrorKind::kInput) throw;
    return false;
  }
}

/// The query for the rows of a table or view, in an order that no protected cell decides: as they
/// are stored, or else by the kept columns. Where those leave ties, `info` is told.
std::string SelectRows(const SqliteConnection& database, const std::string& table,
                       const std::vector<Selected>& columns, TableInfo& info) {
  std::string from = " FROM main." + SqlName(table);
  if (Declared(Names(database, "table"), table)) {
    const Walk walk(database, table);
    from += walk.clause;
    if (walk.IsPublic(columns)) return "SELECT *" + from;
  } else if (WalksOneTable(database, table, columns)) {
    return "SELECT * FROM temp." + SqlName(table);
  }
  Row kept;
  for (const Selected& column : columns) {
    if (column.kept) kept.push_back(SqlName(column.name) + " COLLATE BINARY");
  }
  const std::string by = fmt::format(" BY {}", fmt::join(kept, ", "));
  info.secret_order =
      kept.empty() ||
      database.Step(database.Prepare("SELECT 1" + from + " GROUP" + by + " HAVING count(*) > 1"));
  return "SELECT *" + from + (info.secret_order ? "" : " ORDER" + by);
}

/// As a cell, the text '501' is the number 501, so the writer must be told which it was.
void MarkKeptText(const SqliteConnection& database, const std::string& table, const Schema* schema,
                  const std::vector<Selected>& columns, TableInfo& info) {
  std::vector<ColumnInfo*> untyped;
  Row tests;
  // A schema without columns is that of a public table, which is kept whole.
  const bool whole = schema != nullptr && schema->columns.empty() && !schema->rest;
  for (size_t c = 0; c < columns.size(); ++c) {
    ColumnInfo& column = info.columns[c];
    if (!IsUntypedSql(column.type) || !(whole || columns[c].kept)) continue;
    untyped.push_back(&column);
    tests.push_back(fmt::format("min(typeof({}) IN ('text', 'null'))", SqlName(column.name)));
  }
  if (untyped.empty()) return;
  const SqliteStatement found = database.Prepare(
      fmt::format("SELECT {} FROM main.{}", fmt::join(tests, ", "), SqlName(table)));
  database.Step(found);
  for (size_t i = 0; i < untyped.size(); ++i) {
    if (sqlite3_column_int(found.get(), static_cast<int>(i)) != 0) untyped[i]->format = kOnlyText;
  }
}

class SqliteReader final : public TableReader {
 public:
  SqliteReader(const std::filesystem::path& path, const std::optional<std::string>& wanted,
               const Schema* schema)
      : database_(path, path.string(), SqliteConnection::Mode::kRead) {
    const std::string table = ChooseTable(database_, wanted);
    select_ = database_.Prepare("SELECT * FROM " + SqlName(table));
    info_.source = fmt::format("{}, table \"{}\"", path.string(), table);
    for (int c = 0; c < sqlite3_column_count(select_.get()); ++c) {
      const char* declared = sqlite3_column_decltype(select_.get(), c);
      const std::string type = declared == nullptr ? "" : declared;
      info_.columns.push_back({.name = sqlite3_column_name(select_.get(), c),
                               .storage = StorageOfSqlType(type),
                               .dialect = Dialect::kSqlite,
                               .type = type});
    }
    info_.notation = {.takes_options = false, .takes_encoding = false, .typed = true};
    CheckColumns(info_);
    const std::vector<Selected> columns = SelectedBy(select_, schema);
    MarkKeptText(database_, table, schema, columns, info_);
    select_ = database_.Prepare(SelectRows(database_, table, columns, info_));
  }

  [[nodiscard]] const TableInfo& info() const override { return info_; }

  bool Fetch(CellBlock& block) override {
    block.Start(info_.columns.size());
    while (!done_ && !IsFull(block)) {
      done_ = !database_.Step(select_);
      if (done_) break;
      ++row_;
      for (size_t c = 0; c < block.columns; ++c) block.AddCell(Cell(static_cast<int>(c)));
      block.EndRow(row_);
    }
    return block.rows > 0;
  }

 private:
  std::string_view Cell(int column) {
    sqlite3_stmt* row = select_.get();
    spelled_.clear();
    switch (sqlite3_column_type(row, column)) {
      case SQLITE_INTEGER:
        SpellInteger(sqlite3_column_int64(row, column), spelled_);
        break;
      case SQLITE_FLOAT:
        SpellReal(sqlite3_column_double(row, column), spelled_);
        break;
      case SQLITE_BLOB: {
        const auto* bytes = static_cast<const char*>(sqlite3_column_blob(row, column));
        const size_t size = sqlite3_column_bytes(row, column);
        CheckCellSize(info_, row_, column, size);
        SpellBytes({bytes, size}, spelled_);
        break;
      }
      case SQLITE_TEXT: {
        const std::string_view text = TextAt(select_, column);
        CheckCellSize(info_, row_, column, text.size());
        if (!IsUtf8(text)) FailInput(info_.Where(row_, column), "the text is not UTF-8.");
        return text;
      }
      default:
        break;
    }
    return spelled_;
  }

  SqliteConnection database_;
  SqliteStatement select_{nullptr, sqlite3_finalize};
  TableInfo info_;
  std::string spelled_;
  uint64_t row_ = 0;
  bool done_ = false;
};

}  // namespace

bool IsDatabase(const std::filesystem::path& path) {
  constexpr std::string_view kMagic("SQLite format 3\0", 16);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(kMagic.size(), ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  return start == kMagic;
}

std::vector<DatabaseTable> ListTables(const std::filesystem::path& path) {
  const SqliteConnection database(path, path.string(), SqliteConnection::Mode::kRead);
  const Row names = Names(database, "table");
  std::vector<DatabaseTable> tables;
  for (const std::string& name : names) {
    tables.push_back({name, PrimaryKey(database, name), ForeignKeys(database, name, names)});
  }
  return tables;
}

TableSource DatabaseSource(const std::filesystem::path& path,
                           const std::optional<std::string>& table) {
  return {
      [=](const Schema* schema) { return std::make_unique<SqliteReader>(path, table, schema); }};
}

}  // namespace twofold
