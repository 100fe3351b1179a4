// A thin layer over SQLite.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace leitai {

// One connection. Every commit is on disk before it returns. Errors that may pass, such as a full
// disk, are a Shortage. Not thread-safe.
//
// SQLite before 3.51.3 can lose a commit if one connection writes just as another checkpoints (the
// WAL-reset bug, sqlite.org/wal.html). A checkpoint is part of a commit, so every write holds a
// lock on the database's folder until its statement has ended. The only other checkpoint is that of
// the last connection as it closes, when there is no other to write.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  // Unsigned numbers are stored as the signed ones with the same bits.
  using Value = std::variant<int64_t, uint64_t, std::string_view, Blob>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Int(int column) const;
    // Text or a blob, valid until the next row.
    std::string_view Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  // Returns whether to go on to the next row.
  using RowVisitor = std::function<bool(const Row&)>;

  static absl::StatusOr<Database> Open(const std::filesystem::path& path);

  const std::string& name() const { return name_; }

  // The error for a database that does not hold what was written.
  absl::Status Damage(std::string_view what) const;

  // Runs one statement, with `values` for its question marks. `sql` must be a literal: its prepared
  // form is kept by its address.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {},
                   const RowVisitor& visit = {});

  // The first column of the first row; 0 if there is none.
  absl::StatusOr<int64_t> Number(const char* sql, std::initializer_list<Value> values = {});

  // The rows that the last INSERT, UPDATE or DELETE changed.
  int64_t changes() const;

  absl::Status RunScript(const std::string& sql);

  // Writes one moment of the database into a new file, while others go on writing.
  absl::Status CopyTo(const std::filesystem::path& path);

  // Commits what `body` does if it succeeds, and otherwise nothing.
  absl::Status Transact(const std::function<absl::Status()>& body);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::Status Failure() const;
  absl::Status Step(sqlite3_stmt* statement, std::initializer_list<Value> values,
                    const RowVisitor& visit);
  // Runs `write` with the lock on the folder.
  absl::Status Exclusively(const std::function<absl::Status()>& write);

  std::string name_;
  // Invalid for a database in memory.
  Descriptor folder_;
  bool has_lock_ = false;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace leitai
