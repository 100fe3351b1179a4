#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "cli/args/command.h"
#include "cli/client/control_client.h"
#include "cli/client/local_fleet.h"
#include "coordinator/service/server.h"

namespace leitai {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7464";

Flag DataFlag();
Flag InsecureFlag();
// Those, and how to reach a coordinator.
Flags VenueFlags();

std::filesystem::path DataFolderOf(const Arguments& arguments);

// A port alone, where one listens, is on loopback.
absl::StatusOr<HostAndPort> ReadAddress(const Arguments& arguments, const std::string& flag);

// The token is from --token-file or $LEITAI_TOKEN; or, for a coordinator on this machine, from
// `token_file` in the data folder. Beyond loopback it is sent only over TLS, unless --insecure.
absl::StatusOr<Endpoint> ReadEndpoint(const Arguments& arguments, std::string_view token_file);

// Where a command's jobs are: at the coordinator that it names, or else at a private one that it
// starts on its data folder. Either way the command is a client of Control.
class Venue {
 public:
  // `http` is for a private one.
  static absl::StatusOr<std::unique_ptr<Venue>> Open(
      const Arguments& arguments, const std::optional<WebOptions>& http = std::nullopt);
  // The same, but a standing coordinator on the data folder comes before a private one.
  static absl::StatusOr<std::unique_ptr<Venue>> OpenFleet(const Arguments& arguments);
  ~Venue();

  ControlClient& control() { return *control_; }
  bool is_local() const { return server_ != nullptr; }

  // For a local venue: `games` at once of `threads` threads each.
  void StartWorkers(int games, int threads, const std::optional<std::filesystem::path>& log_folder);
  LocalFleet& workers() { return workers_; }
  WebServer* web() const { return server_->web(); }

  // What a user would type to do `verb` to the job: "leitai job resume 3 --data ...".
  std::string CommandFor(std::string_view verb, uint64_t job) const;

 private:
  Venue() = default;

  std::filesystem::path folder_;
  std::string flags_;
  LocalFleet workers_;
  std::unique_ptr<Server> server_;
  std::unique_ptr<ControlClient> control_;
};

}  // namespace leitai
