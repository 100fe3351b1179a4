#include "coordinator/store/database.h"

#include <absl/cleanup/cleanup.h>
#include <sqlite3.h>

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
  RETURN_IF_ERROR(
      database.RunScript("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8000"));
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
  const int ran = sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  return ran == SQLITE_OK ? absl::OkStatus() : Failure();
}

absl::Status Database::Transact(const std::function<absl::Status()>& body) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = body();
  if (status.ok()) status = Run("COMMIT");
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::Damage(std::string_view what) const {
  return Broken("{} is damaged ({}); restore a backup, or move it away to start afresh", name_,
                what);
}

absl::Status Database::Failure() const {
  if (const int code = sqlite3_errcode(connection_.get());
      code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return Damage(sqlite3_errmsg(connection_.get()));
  }
  return Broken("{}: {}", name_, sqlite3_errmsg(connection_.get()));
}

}  // namespace leitai
