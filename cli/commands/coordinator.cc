// `leitai coordinator`, and `leitai backup` of its data.
#include <unistd.h>

#include <thread>

#include "base/log.h"
#include "base/text.h"
#include "cli/client/interrupt.h"
#include "cli/client/venue.h"
#include "cli/commands/commands.h"
#include "cli/commands/daemon.h"
#include "cli/dashboard/serving.h"
#include "coordinator/store/backup.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

constexpr int64_t kUsualConnections = 50'000;

absl::Status ReadListeners(const Arguments& arguments, ServerOptions& options) {
  ASSIGN_OR_RETURN(options.listen, ReadAddress(arguments, "listen"));
  if (arguments.Has("tls-cert") != arguments.Has("tls-key"))
    return BadInput("TLS needs both --tls-cert and --tls-key");
  if (arguments.Has("tls-cert")) {
    ASSIGN_OR_RETURN(options.tls,
                     Certificate::Read(*arguments.Path("tls-cert"), *arguments.Path("tls-key")));
  }
  ASSIGN_OR_RETURN(options.http, ReadWebOptions(arguments));
  ASSIGN_OR_RETURN(options.insecure, arguments.Switch("insecure"));
  return absl::OkStatus();
}

absl::Status ReadServerLimits(const Arguments& arguments, int64_t most_files,
                              ServerOptions& options) {
  // The rest are for the database, locks and downloads.
  const int64_t room = most_files - std::min<int64_t>(most_files / 2, 2048);
  ASSIGN_OR_RETURN(const auto connections, arguments.Int("max-connections", 1, INT32_MAX));
  if (connections > room) {
    return BadInput("--max-connections: the system's limit of {} open files allows {}", most_files,
                    room);
  }
  options.most_connections =
      static_cast<int>(connections.value_or(std::min(room, kUsualConnections)));
  if (arguments.Has("max-upload")) {
    ASSIGN_OR_RETURN(options.most_upload_bytes,
                     At("--max-upload", ParseSize(arguments.Text("max-upload"))));
  }
  ASSIGN_OR_RETURN(const auto timeout, arguments.Time("worker-timeout"));
  if (timeout && *timeout < 2s) return BadInput("--worker-timeout must be at least 2s");
  options.fleet.silence_limit = timeout.value_or(options.fleet.silence_limit);
  ASSIGN_OR_RETURN(const auto wait, arguments.Time("fit-worker-wait"));
  options.fleet.fit_worker_wait = wait.value_or(options.fleet.fit_worker_wait);
  ASSIGN_OR_RETURN(const auto verify, arguments.Fraction("verify"));
  if (verify > 1) return BadInput("--verify must be at most 100%");
  options.fleet.verified_share = verify.value_or(options.fleet.verified_share);
  return absl::OkStatus();
}

absl::StatusOr<ExitStatus> ServeCoordinator(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int64_t most_files, PrepareToServe(arguments));
  ServerOptions options{.data = DataFolderOf(arguments),
                        .token_folder = arguments.Path("token-dir").value_or("")};
  RETURN_IF_ERROR(ReadListeners(arguments, options));
  RETURN_IF_ERROR(ReadServerLimits(arguments, most_files, options));
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(options));
  std::string places;
  if (options.http) {
    ASSIGN_OR_RETURN(const std::string link,
                     SignInLink(*server->web(), *options.http, "/", STDOUT_FILENO));
    places = fmt::format("serving {}\ndashboard: {}\n", server->web()->url(), link);
  }
  RETURN_IF_ERROR(Print(fmt::format("{}listening on {}\n", places,
                                    HostAndPort{options.listen->host, server->port()}.Text())));
  LogInfo({"started"}, "the data folder, with {} and {}, is {}; up to {} are accepted",
          kAdminTokenFile, kWorkerTokenFile, options.data.string(),
          Count(options.most_connections, "connection"));
  while (!Interrupted()) std::this_thread::sleep_for(50ms);
  return kExitDone;
}

absl::StatusOr<ExitStatus> MakeBackup(const Arguments& arguments) {
  if (!arguments.Has("folder")) return BadInput("name a new folder for the backup");
  const std::filesystem::path target = ResolvePath(arguments.Text("folder"));
  ASSIGN_OR_RETURN(const int64_t jobs, BackUp(DataFolderOf(arguments), target));
  return PrintResult(arguments, {{"folder", target.string()}, {"jobs", jobs}},
                     fmt::format("{} holds {}; to use it, give it as --data\n", target.string(),
                                 Count(jobs, "job")));
}

}  // namespace

Command CoordinatorCommand() {
  return {
      .name = "coordinator",
      .summary = "Hand jobs to workers, store their games, and with --http serve the dashboard",
      .example = "leitai coordinator --data /srv/leitai --http 7465",
      .flags = Flags{DataFlag(),
                     {.name = "listen",
                      .value = "[HOST:]PORT",
                      .help = fmt::format("where to listen, by default {}", kDefaultAddress),
                      .variable = "LEITAI_LISTEN"},
                     {.name = "tls-cert",
                      .value = "FILE",
                      .help = "a certificate and its chain, as PEM, in place of the one it makes",
                      .variable = "LEITAI_TLS_CERT"},
                     {.name = "tls-key",
                      .value = "FILE",
                      .help = "its private key",
                      .variable = "LEITAI_TLS_KEY"},
                     InsecureFlag(),
                     {"token-dir", "DIR",
                      "also accept the admin.token, reader.token and worker.token here"},
                     {"worker-timeout", "TIME",
                      "how long a worker may be silent before its games go to others (20s)"},
                     {"fit-worker-wait", "TIME",
                      "how long a job that failed on every worker waits for another (30s)"},
                     {"verify", "PERCENT",
                      "the reproducible units that a second worker plays again (1%)"},
                     {"max-connections", "N", "refuse connections beyond this many (50000)"},
                     {"max-upload", "SIZE", "refuse a larger program, folder or file (4GB)"}} +
               DashboardFlags(true) + LogFlags(),
      .run = ServeCoordinator};
}

Command BackupCommand() {
  return {.name = "backup",
          .summary = "Copy the data folder, even while jobs run",
          .example = "leitai backup /backups/monday --data /srv/leitai",
          .operands = Flag{"folder", "DIR", "a new folder for the copy"},
          .flags = {DataFlag(), kJsonFlag},
          .run = MakeBackup};
}

}  // namespace leitai
