#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/system/address.h"
#include "cli/client/local_fleet.h"
#include "coordinator/client/control_client.h"
#include "coordinator/service/server.h"
#include "dashboard/server/web_server.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "proto/wire/endpoint.h"

namespace leitai {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7464";

inline const Flag kDataFlag = PathFlag({.name = "data",
                                        .help = "the folder of jobs and games",
                                        .placeholder = "DIR",
                                        .otherwise = "~/.local/share/leitai",
                                        .variable = "LEITAI_DATA"});
inline const auto kCoordinatorFlag = TextFlag({.name = "coordinator",
                                               .help = "the coordinator to use",
                                               .placeholder = "HOST:PORT",
                                               .variable = "LEITAI_COORDINATOR"});
inline const Flag kTokenFileFlag = PathFlag({.name = "token-file",
                                             .help = "the file that holds the token for it",
                                             .variable = "LEITAI_TOKEN_FILE"});
inline const auto kInsecureFlag = SwitchFlag({.name = "insecure",
                                              .help = "use no TLS, even beyond loopback",
                                              .variable = "LEITAI_INSECURE"});

// Those, and the flags for TLS.
Flags ConnectionFlags();

std::filesystem::path DataFolderOf(const Arguments& arguments);

// A flag for where to listen. A port alone is on loopback.
TypedFlag<HostAndPort> ListenFlag(Flag flag);

// The token is from --token-file or $LEITAI_TOKEN; or, for a coordinator on this machine, from
// `token_file` in the data folder. Beyond loopback it is sent only over TLS, unless --insecure.
absl::StatusOr<Endpoint> ReadEndpoint(const Arguments& arguments, std::string_view token_file);

// A command's connection to its jobs: to the coordinator that it names, or else to a private one
// that it starts on its data folder. Either way the command is a client of the Control service.
class ControlConnection {
 public:
  // `http` is for a private one.
  static absl::StatusOr<std::unique_ptr<ControlConnection>> Open(
      const Arguments& arguments, const std::optional<WebOptions>& http = std::nullopt);
  // The same, but a coordinator daemon on the data folder comes before a private one.
  static absl::StatusOr<std::unique_ptr<ControlConnection>> OpenFleet(const Arguments& arguments);
  ~ControlConnection();

  ControlClient& control() { return *control_; }
  bool is_local() const { return server_ != nullptr; }

  // For a local connection: `games` at once of `threads` threads each.
  void StartWorkers(int games, int threads, const std::optional<std::filesystem::path>& log_folder);
  LocalFleet& workers() { return workers_; }
  // Those of the workers that it has started; or else those of all that are connected.
  int Slots();
  // Null unless this command serves the dashboard.
  WebServer* web() const { return web_; }

  // What a user would type to do `verb` to the job: "leitai job resume 3 --data ...".
  std::string CommandFor(std::string_view verb, uint64_t job) const;

 private:
  ControlConnection() = default;

  std::filesystem::path folder_;
  std::string flags_;
  LocalFleet workers_;
  int local_slots_ = 0;
  WebServer* web_ = nullptr;
  std::unique_ptr<Server> server_;
  std::unique_ptr<ControlClient> control_;
};

}  // namespace leitai
