#include "coordinator/store/old_passwords.h"

#include <map>

#include "base/system/url.h"
#include "coordinator/store/seal.h"
#include "job/spec/secrets.h"

namespace leitai {
namespace {

// `select` gives rows' ids and texts, and `update` takes a text and an id. Returns whether `clean`
// changed any.
absl::StatusOr<bool> CleanColumn(Database& database, const char* select, const char* update,
                                 bool is_blob,
                                 const std::function<std::string(std::string_view)>& clean) {
  std::map<int64_t, std::string> cleaned;
  RETURN_IF_ERROR(database.Run(select, {}, [&](const Database::Row& row) {
    if (std::string text = clean(row.Bytes(1)); text != row.Bytes(1))
      cleaned[row.Int(0)] = std::move(text);
    return true;
  }));
  for (const auto& [id, text] : cleaned) {
    RETURN_IF_ERROR(database.Run(
        update, {is_blob ? Database::Value(Database::Blob{text}) : Database::Value(text), id}));
  }
  return !cleaned.empty();
}

std::string CleanSpec(std::string_view sealed) {
  v1::JobSpec spec;
  return Unseal(sealed, spec) && ForgetPasswords(spec) ? Seal(spec) : std::string(sealed);
}

}  // namespace

absl::Status ForgetStoredPasswords(Database& database) {
  ASSIGN_OR_RETURN(const int64_t format, database.Number("PRAGMA user_version"));
  if (format != 1) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool in_specs,
                   CleanColumn(database, "SELECT id, spec FROM jobs",
                               "UPDATE jobs SET spec = ? WHERE id = ?", true, CleanSpec));
  ASSIGN_OR_RETURN(const bool in_errors, CleanColumn(database, "SELECT id, error FROM jobs",
                                                     "UPDATE jobs SET error = ? WHERE id = ?",
                                                     false, WithoutCredentials));
  ASSIGN_OR_RETURN(const bool in_notes,
                   CleanColumn(database, "SELECT rowid, text FROM notes",
                               "UPDATE OR REPLACE notes SET text = ? WHERE rowid = ?", false,
                               WithoutCredentials));
  if (!in_specs && !in_errors && !in_notes) return absl::OkStatus();
  return database.RunScript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

}  // namespace leitai
