#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "base/time.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/database.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

// Who is calling.
struct Caller {
  std::string token_name;
  std::string token_hash;
};

// The tokens that a coordinator accepts: those that were issued, the data folder's two, and any in
// a folder that the operator provides. A change by another process counts at once. Thread-safe.
class Keyring {
 public:
  // `provided` may hold admin.token, reader.token and worker.token, and may be empty.
  static absl::StatusOr<std::unique_ptr<Keyring>> Open(const DataFolder& folder,
                                                       const std::filesystem::path& provided = {});

  // Fails with Unauthenticated or PermissionDenied; or with Unavailable if the token may be one
  // that cannot be read just now. `header` is "Bearer TOKEN".
  absl::StatusOr<Caller> Authorize(std::string_view header, v1::Role needed);
  // Fails once the caller's token is revoked.
  absl::Status Recheck(const Caller& caller);

  // Gives the token, which cannot be had again.
  absl::StatusOr<std::string> Issue(const std::string& name, v1::Role role);
  absl::Status Revoke(const std::string& name);
  absl::StatusOr<std::vector<v1::Token>> List();

 private:
  using Tokens = std::multimap<std::string, v1::Token>;

  Keyring(const DataFolder& folder, std::filesystem::path provided, Database database)
      : own_(folder.path()),
        fingerprint_(folder.fingerprint()),
        provided_(std::move(provided)),
        database_(std::move(database)) {}

  // A reload that fails leaves the tokens as they were.
  absl::Status Reload() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ReadTokenFiles(Tokens& tokens) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // The error for a token that is not known.
  absl::Status Unknown(const std::string& cause) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  const v1::Token* FindByHash(const std::string& hash) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  const v1::Token* FindByName(const std::string& name) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::filesystem::path own_;
  const std::string fingerprint_;
  const std::filesystem::path provided_;
  Mutex mutex_;
  Database database_ ABSL_GUARDED_BY(mutex_);
  // By the secret's hash, so that the time of a look-up tells nothing of any secret.
  Tokens tokens_ ABSL_GUARDED_BY(mutex_);
  TimePoint loaded_ ABSL_GUARDED_BY(mutex_);
  // What is wrong with a token's file. Once we are open, that costs only its own token.
  absl::Status bad_file_ ABSL_GUARDED_BY(mutex_);
  TimePoint bad_since_ ABSL_GUARDED_BY(mutex_);
  // Why the tokens may be out of date.
  absl::Status doubt_ ABSL_GUARDED_BY(mutex_);
  bool is_open_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace leitai
