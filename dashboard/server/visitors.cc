#include "dashboard/server/visitors.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/peer.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/store/keyring.h"
#include "leitai/v1/admin.pb.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

// For one token and role. Beyond this many, its oldest ends.
constexpr int kMaxSessions = 100;
constexpr Duration kSessionLife = std::chrono::days(30);

// A Host header leaves out the usual port.
HostAndPort HostOf(const std::string& header) {
  const absl::StatusOr<HostAndPort> whole = HostAndPort::Parse(Lower(header));
  return whole.ok() ? *whole : HostAndPort::Parse(Lower(header) + ":0").value_or(HostAndPort{});
}

}  // namespace

absl::Status Visitor::May(v1::Role needed) const {
  if (needed == v1::ROLE_UNSPECIFIED || role == needed || role == v1::ROLE_ADMIN)
    return absl::OkStatus();
  RETURN_IF_ERROR(refusal);
  const std::string cause = needed == v1::ROLE_ADMIN ? "this takes an admin's token"
                                                     : "this takes a reader's or an admin's token";
  return secret.empty() ? absl::UnauthenticatedError(cause) : absl::PermissionDeniedError(cause);
}

bool Visitor::IsOwner() const {
  const std::optional<uid_t> user = UserOfConnection(client, server);
  return user == geteuid() || user == 0U;
}

absl::StatusOr<Visitor> Visitors::Identify(const Headers& headers, const HostAndPort& client,
                                           const HostAndPort& server) {
  const HostAndPort host = HostOf(headers.host);
  const auto is_named = [&](const HostAndPort& address) {
    return std::ranges::any_of(
        names_, [&](const std::string& name) { return HostOf(name).host == address.host; });
  };
  // A proxy may rewrite Host, and never Origin.
  const size_t scheme = headers.origin.find("://");
  const std::string origin = scheme == std::string::npos ? "" : headers.origin.substr(scheme + 3);
  if (!headers.origin.empty() &&
      (origin.empty() || !(EqualsIgnoreCase(origin, headers.host) || is_named(HostOf(origin))))) {
    return absl::PermissionDeniedError("a page from another origin may not use this server");
  }

  Visitor visitor{.client = client, .server = server};
  visitor.is_local = on_loopback_ && host.is_loopback() && names_.empty();
  if (headers.authorization.starts_with(kTokenScheme)) {
    const std::string secret = headers.authorization.substr(kTokenScheme.size());
    const absl::StatusOr<Pass> pass = Find(kSession, secret);
    if (pass.ok()) {
      visitor.role = pass->role;
      visitor.secret = secret;
      return visitor;
    }
    visitor.refusal = pass.status();
  }
  // A page from elsewhere can reach loopback under a name of its own.
  if (on_loopback_ && !host.is_loopback() && !is_named(host)) {
    return absl::PermissionDeniedError(
        fmt::format("this server is not known as {}; send a token, or start it with --http-name",
                    Quoted(headers.host)));
  }
  if (visitor.is_local && visitor.IsOwner()) visitor.role = v1::ROLE_READER;
  return visitor;
}

absl::StatusOr<std::string> Visitors::Invite(v1::Role role, Duration lifetime, bool is_for_owner) {
  ASSIGN_OR_RETURN(const std::string token, coordinator_.folder().AdminToken());
  ASSIGN_OR_RETURN(Pass pass, PassOfToken(token));
  pass.role = role;
  pass.is_for_owner = is_for_owner;
  return Add(kInvitation, std::move(pass), lifetime);
}

absl::StatusOr<std::string> Visitors::SignIn(std::string_view secret, const Visitor& visitor) {
  ASSIGN_OR_RETURN(Pass pass, Find(kInvitation, secret));
  if (pass.is_for_owner && !visitor.IsOwner()) {
    return absl::UnauthenticatedError(
        "this link went into a file that others can read, so it serves only its owner on that "
        "machine; sign in with a token");
  }
  return Add(kSession, std::move(pass), kSessionLife);
}

void Visitors::SignOut(std::string_view session) {
  const std::string hash = Sha256(session);
  const MutexLock lock(mutex_);
  std::erase_if(passes_[kSession], [&](const Pass& pass) { return pass.hash == hash; });
}

absl::StatusOr<Visitors::Pass> Visitors::PassOfToken(std::string_view token) const {
  const std::string header = fmt::format("{}{}", kTokenScheme, token);
  Keyring& keyring = coordinator_.keyring();
  ASSIGN_OR_RETURN(Caller caller, keyring.Authorize(header, v1::ROLE_READER));
  const bool admin = keyring.Authorize(header, v1::ROLE_ADMIN).ok();
  return Pass{.role = admin ? v1::ROLE_ADMIN : v1::ROLE_READER, .caller = std::move(caller)};
}

absl::StatusOr<Visitors::Pass> Visitors::Find(Purpose purpose, std::string_view secret) {
  const std::string hash = Sha256(secret);
  const MutexLock lock(mutex_);
  const std::deque<Pass>& passes = passes_[purpose];
  const auto found = std::ranges::find(passes, hash, &Pass::hash);
  if (found == passes.end() || Now() > found->expiry) return PassOfToken(secret);
  RETURN_IF_ERROR(coordinator_.keyring().Recheck(found->caller));
  return *found;
}

std::string Visitors::Add(Purpose purpose, Pass pass, Duration lifetime) {
  // 128 bits.
  std::string secret = SecretText().substr(0, 32);
  pass.hash = Sha256(secret);
  pass.expiry = Now() + lifetime;
  const MutexLock lock(mutex_);
  std::deque<Pass>& passes = passes_[purpose];
  std::erase_if(passes, [](const Pass& other) { return Now() > other.expiry; });
  const auto is_alike = [&](const Pass& other) {
    return other.caller.token_hash == pass.caller.token_hash && other.role == pass.role;
  };
  if (std::ranges::count_if(passes, is_alike) == kMaxSessions)
    passes.erase(std::ranges::find_if(passes, is_alike));
  passes.push_back(std::move(pass));
  return secret;
}

}  // namespace leitai
