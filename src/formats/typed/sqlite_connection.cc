#include "formats/typed/sqlite_connection.h"

#include <fstream>
#include <utility>

#include "base/fail.h"
#include "formats/typed/spelling.h"

namespace twofold {
namespace {

/// Whether a database uses a write-ahead log, and has none. Nobody then has it open, and it holds
/// all its rows. SQLite would still make the log and its index, and as a reader never remove them.
bool IsClosedWithLog(const std::filesystem::path& path) {
  constexpr std::streamoff kReadVersion = 19;
  std::error_code ignored;
  return std::ifstream(path, std::ios::binary).seekg(kReadVersion).get() == 2 &&
         !std::filesystem::exists(std::filesystem::canonical(path, ignored) += "-wal", ignored);
}

std::string FileUri(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02X}", int{c}) : std::string(1, c);
  }
  return uri;
}

}  // namespace

SqliteConnection::SqliteConnection(const std::filesystem::path& path, std::string name, Mode mode)
    : name_(std::move(name)), mode_(mode) {
  const int flags = mode == Mode::kRead
                        ? SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX
                        : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_FULLMUTEX;
  sqlite3* handle = nullptr;
  const bool immutable = mode == Mode::kRead && IsClosedWithLog(path);
  const std::string uri = FileUri(path) + (immutable ? "?immutable=1" : "");
  const int result = sqlite3_open_v2(uri.c_str(), &handle, flags | SQLITE_OPEN_URI, nullptr);
  handle_.reset(handle);
  Check(result);
  sqlite3_busy_timeout(handle, 2000);
  Execute("PRAGMA temp_store = MEMORY; PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");
  // The staged file is thrown away on any failure, so it needs no journal.
  if (mode == Mode::kWrite) Execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
}

SqliteStatement SqliteConnection::Prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  Check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

bool SqliteConnection::Step(const SqliteStatement& statement) const {
  const int result = sqlite3_step(statement.get());
  Check(result);
  return result == SQLITE_ROW;
}

void SqliteConnection::Execute(const std::string& sql) const {
  Check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void SqliteConnection::Check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  const char* cause = sqlite3_errstr(result);
  if (result == SQLITE_CONSTRAINT || (mode_ == Mode::kWrite && result == SQLITE_MISMATCH)) {
    FailInput("cannot write {}: a primary key is repeated or not of its column's type.", name_);
  }
  if (mode_ == Mode::kWrite) FailSystem("cannot write {}: {}.", name_, cause);
  if (result == SQLITE_NOMEM || result == SQLITE_IOERR || result == SQLITE_BUSY) {
    FailSystem("cannot read {}: {}.", name_, cause);
  }
  FailInput(In(name_), "cannot be read as a SQLite database: {}.", cause);
}

void SqliteConnection::Enter() {
  const std::lock_guard lock(mutex_);
  if (writers_++ == 0) Execute("BEGIN");
}

void SqliteConnection::Leave() {
  const std::lock_guard lock(mutex_);
  if (--writers_ == 0) Execute("COMMIT");
}

std::string SqlName(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Storage StorageOfSqlType(std::string_view type) {
  const std::string lower = AsciiLower(type);
  const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  if (has("int")) return Storage::kInteger;
  if (has("char") || has("clob") || has("text") || has("blob")) return Storage::kText;
  const bool real = has("real") || has("floa") || has("doub") || has("num") || has("dec");
  return real ? Storage::kReal : Storage::kText;
}

bool IsUntypedSql(std::string_view type) {
  const std::string lower = AsciiLower(type);
  return lower.empty() || lower == "any" || lower.find("blob") != std::string::npos;
}

}  // namespace twofold
