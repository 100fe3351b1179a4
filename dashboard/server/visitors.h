#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/address.h"
#include "base/time.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/store/keyring.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

// Who has sent an HTTP request.
struct Visitor {
  // Unauthenticated or PermissionDenied, if it may not do what takes this role.
  absl::Status May(v1::Role needed) const;

  // Whether its connection is from our own user or root, who could read the data folder anyway.
  bool IsOwner() const;

  // The ends of its connection.
  HostAndPort client;
  HostAndPort server;
  // Admin, reader, or none.
  v1::Role role = v1::ROLE_UNSPECIFIED;
  // It is on this machine, and came by no proxy. Any such user may read what has no text of a job.
  bool is_local = false;
  // The token or session that gave it that role, if one did.
  std::string secret;
  // Why the one that it sent is no good.
  absl::Status refusal;
};

// Decides what each HTTP request may do. A browser holds a session and never a token: a session
// ends with the process, or when its token is revoked. Thread-safe.
class Visitors {
 public:
  struct Headers {
    std::string host;
    std::string origin;
    std::string authorization;
  };

  // `names` are those, beside loopback's own, under which a server on loopback is reached.
  Visitors(Coordinator& coordinator, bool on_loopback, std::vector<std::string> names)
      : coordinator_(coordinator), on_loopback_(on_loopback), names_(std::move(names)) {}

  // Fails for a request that a page from elsewhere may have made. The two addresses are the ends of
  // its connection.
  absl::StatusOr<Visitor> Identify(const Headers& headers, const HostAndPort& client,
                                   const HostAndPort& server);

  // A code for a link. For a time, it signs in with this role: anyone, or only the owner.
  absl::StatusOr<std::string> Invite(v1::Role role, Duration lifetime, bool is_for_owner);

  // Gives a session's secret for such a code or for a token.
  absl::StatusOr<std::string> SignIn(std::string_view secret, const Visitor& visitor);
  void SignOut(std::string_view session);

 private:
  struct Pass {
    std::string hash;
    v1::Role role{};
    Caller caller;
    TimePoint expiry;
    bool is_for_owner = false;
  };

  absl::StatusOr<Pass> PassOfToken(std::string_view token) const;
  enum Purpose : uint8_t { kInvitation, kSession };

  // A pass for that purpose, or else a token.
  absl::StatusOr<Pass> Find(Purpose purpose, std::string_view secret);
  std::string Add(Purpose purpose, Pass pass, Duration lifetime);

  Coordinator& coordinator_;
  const bool on_loopback_;
  const std::vector<std::string> names_;
  Mutex mutex_;
  // By purpose.
  std::array<std::deque<Pass>, 2> passes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
