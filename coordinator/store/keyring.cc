#include "coordinator/store/keyring.h"

#include <algorithm>
#include <ctime>
#include <memory>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/store/database.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

// Less than it takes a command to start, so a token that one has just changed is never stale.
constexpr Duration kKeyringFreshness = 5ms;
// A file that gives no token may be half written for this long.
constexpr Duration kRewritePatience = 5s;
constexpr size_t kMinTokenLength = 16;
constexpr size_t kMaxTokens = 1000;

absl::Status AddTokenFile(const std::filesystem::path& file, const std::string& name, v1::Role role,
                          std::multimap<std::string, v1::Token>& tokens) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, ReadToken(file));
  const std::string secret = TokenParts::Of(text).secret;
  if (secret.size() < kMinTokenLength) {
    return BadInput("{}: a token needs {} characters or more", file.string(), kMinTokenLength);
  }
  v1::Token token;
  token.set_name(name);
  token.set_role(role);
  token.set_file(Printable(file.string()));
  if (tokens.contains(Sha256(secret)) && tokens.find(Sha256(secret))->second.role() != role) {
    return BadInput("{}: another role has the same token", file.string());
  }
  tokens.emplace(Sha256(secret), token);
  return absl::OkStatus();
}

absl::Status CheckTokenName(const std::string& name) {
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (!name.empty() && name.size() <= 64 && std::ranges::all_of(name, fits))
    return absl::OkStatus();
  return BadInput("a token's name is up to 64 letters, digits, dots and dashes, and {} is not",
                  Quoted(name));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Keyring>> Keyring::Open(const DataFolder& folder,
                                                       const std::filesystem::path& provided) {
  ASSIGN_OR_RETURN(Database database, folder.OpenDatabase());
  std::unique_ptr<Keyring> keyring(new Keyring(folder, provided, std::move(database)));
  const MutexLock lock(keyring->mutex_);
  RETURN_IF_ERROR(keyring->Reload());
  RETURN_IF_ERROR(keyring->bad_file_);
  RETURN_IF_ERROR(keyring->doubt_);
  keyring->is_open_ = true;
  const auto is_provided = [](const auto& entry) {
    return entry.second.name().starts_with("provided/");
  };
  if (!provided.empty() && std::ranges::none_of(keyring->tokens_, is_provided)) {
    return BadInput("{} has no admin.token, reader.token or worker.token", provided.string());
  }
  return keyring;
}

void Keyring::ReadTokenFiles(Tokens& tokens) {
  absl::Status bad_file;

  const auto read = [&](const std::filesystem::path& file, const std::string& name, v1::Role role) {
    mutex_.AssumeHeld();
    const absl::Status status = AddTokenFile(file, name, role, tokens);
    (IsShortage(status) ? doubt_ : bad_file).Update(status);
    // A file that cannot be read just now is taken to be as it was.
    for (const auto& [hash, token] : tokens_) {
      if (IsShortage(status) && token.name() == name) tokens.emplace(hash, token);
    }
  };
  for (const v1::Role role : {v1::ROLE_ADMIN, v1::ROLE_READER, v1::ROLE_WORKER}) {
    const std::string name = RoleName(role);
    if (role != v1::ROLE_READER) read(own_ / (name + ".token"), name, role);
    if (!provided_.empty()) read(provided_ / (name + ".token"), "provided/" + name, role);
  }
  if (std::exchange(bad_file_, bad_file) == bad_file || bad_file.ok()) return;
  bad_since_ = Now();
  if (is_open_) LogWarning({"token_ignored"}, "{}; that file gives no token", MessageOf(bad_file));
}

absl::Status Keyring::Reload() {
  loaded_ = Now();
  doubt_ = absl::OkStatus();
  Tokens tokens;
  ReadTokenFiles(tokens);
  RETURN_IF_ERROR(database_.Run(
      "SELECT sha256, name, role, issued FROM tokens", {}, [&](const Database::Row& row) {
        v1::Token& token = tokens.emplace(row.Bytes(0), v1::Token())->second;
        token.mutable_name()->assign(row.Bytes(1));
        token.set_role(static_cast<v1::Role>(row.Int(2)));
        token.mutable_issue_time()->set_seconds(row.Int(3));
        return true;
      }));
  tokens_ = std::move(tokens);
  loaded_ = Now();
  return absl::OkStatus();
}

const v1::Token* Keyring::FindByHash(const std::string& hash) {
  if (Now() - loaded_ > kKeyringFreshness) doubt_.Update(Reload());
  const auto found = tokens_.find(hash);
  return found == tokens_.end() ? nullptr : &found->second;
}

absl::Status Keyring::Unknown(const std::string& cause) const {
  if (!doubt_.ok()) return absl::UnavailableError("the coordinator cannot check tokens just now");
  if (!bad_file_.ok() && Now() - bad_since_ < kRewritePatience)
    return absl::UnavailableError("the token was revoked, or its file is being rewritten");
  return absl::UnauthenticatedError(cause);
}

const v1::Token* Keyring::FindByName(const std::string& name) const {
  for (const auto& [hash, token] : tokens_) {
    if (token.name() == name) return &token;
  }
  return nullptr;
}

absl::StatusOr<Caller> Keyring::Authorize(std::string_view header, v1::Role needed) {
  const std::string hash = header.starts_with(kTokenScheme)
                               ? Sha256(TokenParts::Of(header.substr(kTokenScheme.size())).secret)
                               : "";
  const MutexLock lock(mutex_);
  const v1::Token* token = FindByHash(hash);
  if (token == nullptr) {
    return Unknown(fmt::format(
        "the token is not this coordinator's, or was revoked; use the {} in its data folder",
        needed == v1::ROLE_WORKER ? kWorkerTokenFile : kAdminTokenFile));
  }
  if (token->role() == v1::ROLE_ADMIN || token->role() == needed)
    return Caller{token->name(), hash};
  return absl::PermissionDeniedError(
      fmt::format("this is a {}'s token, and that takes {} {}'s", RoleName(token->role()),
                  needed == v1::ROLE_ADMIN ? "an" : "a", RoleName(needed)));
}

absl::Status Keyring::Recheck(const Caller& caller) {
  const MutexLock lock(mutex_);
  if (FindByHash(caller.token_hash) != nullptr) return absl::OkStatus();
  return Unknown(fmt::format("the token {} was revoked", Quoted(caller.token_name)));
}

absl::StatusOr<std::string> Keyring::Issue(const std::string& name, v1::Role role) {
  RETURN_IF_ERROR(CheckTokenName(name));
  if (RoleName(role).empty()) return BadInput("a token needs a role");
  const MutexLock lock(mutex_);
  RETURN_IF_ERROR(Reload());
  if (FindByName(name) != nullptr) return BadInput("there is already a token {}", Quoted(name));
  if (tokens_.size() >= kMaxTokens) return BadInput("there may be {} tokens at most", kMaxTokens);
  const std::string secret = SecretText();
  RETURN_IF_ERROR(
      database_.Run("INSERT INTO tokens VALUES (?, ?, ?, ?)",
                    {name, int64_t{role}, int64_t{std::time(nullptr)}, Sha256(secret)}));
  loaded_ = {};
  return TokenParts{secret, fingerprint_}.Text();
}

absl::Status Keyring::Revoke(const std::string& name) {
  const MutexLock lock(mutex_);
  RETURN_IF_ERROR(Reload());
  const v1::Token* token = FindByName(name);
  if (token == nullptr) {
    return absl::NotFoundError(
        fmt::format("there is no token {}; `leitai token list` shows them", Quoted(name)));
  }
  if (token->file().empty()) {
    RETURN_IF_ERROR(database_.Run("DELETE FROM tokens WHERE name = ?", {name}));
  } else if (name == RoleName(token->role())) {
    RETURN_IF_ERROR(ReplacePrivateFile(own_ / (name + ".token"),
                                       TokenParts{SecretText(), fingerprint_}.Text() + "\n"));
  } else {
    return BadInput("that token is in {}; change or remove the file", token->file());
  }
  std::erase_if(tokens_, [&](const auto& entry) { return entry.second.name() == name; });
  loaded_ = {};
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Token>> Keyring::List() {
  const MutexLock lock(mutex_);
  RETURN_IF_ERROR(Reload());
  std::vector<v1::Token> tokens;
  tokens.reserve(tokens_.size());
  for (const auto& [hash, token] : tokens_) tokens.push_back(token);
  std::ranges::sort(tokens, {}, &v1::Token::name);
  return tokens;
}

}  // namespace leitai
