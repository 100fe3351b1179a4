#include "coordinator/store/database.h"

#include <fcntl.h>
#include <sys/file.h>

#include <optional>
#include <thread>

#include <absl/cleanup/cleanup.h>
#include <sqlite3.h>

#include "base/time.h"

namespace leitai {
namespace {

// How long to wait for another process's transaction.
constexpr int kBusyTimeoutMs = 15'000;

// A null pointer would bind NULL, and not an empty value.
const char* DataOf(std::string_view bytes) { return bytes.empty() ? "" : &bytes.front(); }

struct Binder {
  int operator()(int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(uint64_t number) const { return (*this)(static_cast<int64_t>(number)); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, DataOf(text), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(Database::Blob blob) const {
    return sqlite3_bind_blob64(statement, index, DataOf(blob.bytes), blob.bytes.size(),
                               SQLITE_STATIC);
  }

  sqlite3_stmt* statement;
  int index;
};

}  // namespace

int64_t Database::Row::Int(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Database::Row::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path) {
  Database database;
  database.name_ = path.string();
  sqlite3* connection = nullptr;
  const int opened =
      sqlite3_open_v2(path.c_str(), &connection,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database.connection_.reset(connection);
  if (opened != SQLITE_OK) return database.Failure();
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  if (sqlite3_exec(connection, "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8000",
                   nullptr, nullptr, nullptr) != SQLITE_OK) {
    return database.Failure();
  }
  // SQLite gives the name with its links followed, so every process finds the same folder.
  const std::filesystem::path file = sqlite3_db_filename(connection, "main");
  if (file.empty()) return database;
  database.folder_ = Descriptor(open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (!database.folder_.valid())
    return Shortage("{}: {}", file.parent_path().string(), ErrnoText());
  return database;
}

absl::Status Database::Run(const char* sql, std::initializer_list<Value> values,
                           const RowVisitor& visit) {
  auto& prepared = statements_[sql];
  if (!prepared) {
    sqlite3_stmt* made = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &made, nullptr) != SQLITE_OK)
      return Failure();
    prepared.reset(made);
  }
  sqlite3_stmt* statement = prepared.get();
  if (has_lock_ || sqlite3_stmt_readonly(statement) != 0) return Step(statement, values, visit);
  return Exclusively([&] { return Step(statement, values, visit); });
}

absl::Status Database::Exclusively(const std::function<absl::Status()>& write) {
  if (has_lock_ || !folder_.valid()) return write();
  for (const TimePoint deadline = Now() + kBusyTimeoutMs * 1ms;
       flock(folder_.get(), LOCK_EX | LOCK_NB) != 0; std::this_thread::sleep_for(1ms)) {
    if (errno != EWOULDBLOCK) return Shortage("cannot lock {}: {}", name_, ErrnoText());
    if (Now() > deadline) return Shortage("{}: database is locked", name_);
  }
  has_lock_ = true;
  absl::Status status = write();
  has_lock_ = false;
  flock(folder_.get(), LOCK_UN);
  return status;
}

absl::Status Database::Step(sqlite3_stmt* statement, std::initializer_list<Value> values,
                            const RowVisitor& visit) {
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  int index = 0;
  for (const Value& value : values) {
    if (std::visit(Binder{statement, ++index}, value) != SQLITE_OK) return Failure();
  }
  int step = 0;
  while ((step = sqlite3_step(statement)) == SQLITE_ROW) {
    if (visit && !visit(Row(statement))) return absl::OkStatus();
  }
  return step == SQLITE_DONE ? absl::OkStatus() : Failure();
}

absl::StatusOr<int64_t> Database::Number(const char* sql, std::initializer_list<Value> values) {
  std::optional<int64_t> number;
  RETURN_IF_ERROR(Run(sql, values, [&](const Row& row) {
    if (!number) number = row.Int(0);
    return true;
  }));
  return number.value_or(0);
}

int64_t Database::changes() const { return sqlite3_changes64(connection_.get()); }

absl::Status Database::RunScript(const std::string& sql) {
  return Exclusively([&] {
    const int ran = sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr);
    return ran == SQLITE_OK ? absl::OkStatus() : Failure();
  });
}

absl::Status Database::CopyTo(const std::filesystem::path& path) {
  sqlite3_stmt* made = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), "VACUUM INTO ?", -1, &made, nullptr) != SQLITE_OK)
    return Failure();
  const std::unique_ptr<sqlite3_stmt, Closer> statement(made);
  absl::Status status = Step(made, {path.native()}, {});
  // Only the copy is written, so it is its disk that is short.
  if (!IsShortage(status)) return status;
  return Shortage("cannot write {}{}", path.string(), MessageOf(status).substr(name_.size()));
}

absl::Status Database::Transact(const std::function<absl::Status()>& body) {
  return Exclusively([&] {
    RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
    absl::Status status = body();
    if (status.ok()) status = Run("COMMIT");
    if (!status.ok()) Run("ROLLBACK").IgnoreError();
    return status;
  });
}

absl::Status Database::Damage(std::string_view what) const {
  return Broken("{} is damaged ({}); restore a backup, or move it away to start afresh", name_,
                what);
}

absl::Status Database::Failure() const {
  const char* message = sqlite3_errmsg(connection_.get());
  switch (sqlite3_errcode(connection_.get())) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return Damage(message);
    case SQLITE_BUSY:
    case SQLITE_CANTOPEN:
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_NOMEM:
      return Shortage("{}: {}", name_, message);
    default:
      return Broken("{}: {}", name_, message);
  }
}

}  // namespace leitai
