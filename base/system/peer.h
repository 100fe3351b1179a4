// What can be learnt of the other end of a TCP connection.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/system/address.h"

namespace leitai {

// The certificate that the server at this address shows, as PEM. Nothing is sent but the start of a
// handshake, and nothing is checked. Gives nothing if no server with TLS answers within seconds.
std::optional<std::string> ShownCertificate(const HostAndPort& address);

// The user whose socket on this machine is connected from `client` to `server`, which are numeric
// addresses. Gives nothing if there is no such socket.
std::optional<uid_t> UserOfConnection(const HostAndPort& client, const HostAndPort& server);

}  // namespace leitai
