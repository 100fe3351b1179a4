// `leitai coordinator`, and `leitai backup` of its data.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <thread>

#include "base/files.h"
#include "base/status.h"
#include "base/system/address.h"
#include "base/system/certificate.h"
#include "base/system/interrupt.h"
#include "base/system/log.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/client/dashboard_flags.h"
#include "cli/commands/commands.h"
#include "cli/commands/daemon.h"
#include "cli/output/print.h"
#include "coordinator/core/fleet.h"
#include "coordinator/service/server.h"
#include "coordinator/store/backup.h"
#include "dashboard/routes/routes.h"
#include "dashboard/server/web_server.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

const auto kListenFlag = ListenFlag({.name = "listen",
                                     .help = "where to listen",
                                     .usual = std::string(kDefaultAddress),
                                     .variable = "LEITAI_LISTEN"});
const Flag kTlsCertFlag = PathFlag({.name = "tls-cert",
                                    .help = "a certificate and its chain, as PEM",
                                    .otherwise = "one that it makes",
                                    .variable = "LEITAI_TLS_CERT"});
const Flag kTlsKeyFlag = PathFlag(
    {.name = "tls-key", .help = "that certificate's private key", .variable = "LEITAI_TLS_KEY"});
const Flag kTokenDirFlag =
    PathFlag({.name = "token-dir",
              .help = "also accept the admin.token, reader.token and worker.token in this folder",
              .placeholder = "DIR"});
const auto kWorkerTimeoutFlag =
    TimeFlag({.name = "worker-timeout",
              .help = "how long a worker may be silent before its games go to others",
              .usual = ExactTime(FleetOptions().silence_limit)});
const auto kUnfitWaitFlag =
    TimeFlag({.name = "unfit-wait",
              .help = "how long a job that failed on every worker waits for another",
              .usual = ExactTime(FleetOptions().unfit_wait)});
const auto kVerifyFlag =
    PercentFlag(1, {.name = "verify",
                    .help = "the share of reproducible units that a second worker plays again",
                    .usual = ExactPercent(FleetOptions().verified_share)});
const auto kMaxConnectionsFlag = IntegerFlag(
    1, INT32_MAX,
    {.name = "max-connections", .help = "refuse connections beyond this many", .usual = "50000"});
const auto kMaxUploadFlag = SizeFlag(
    {.name = "max-upload", .help = "refuse a larger program, folder or file", .otherwise = "4GB"});
const auto kOnFinishFlag =
    TextFlag({.name = "on-finish",
              .help = "a shell command that gets the JSON of each job that ends, on its input",
              .placeholder = "COMMAND",
              .variable = "LEITAI_ON_FINISH"});
const Flag kRepositoriesFlag =
    PathFlag({.name = "repositories",
              .help = "a file of the repositories whose branches the dashboard may test",
              .variable = "LEITAI_REPOSITORIES"});
const auto kBackupOperand =
    TextFlag({.name = "folder", .help = "a new folder for the copy", .placeholder = "DIR"});

absl::Status ReadListeners(const Arguments& arguments, ServerOptions& options) {
  options.listen = arguments.Get(kListenFlag);
  options.insecure = arguments.Get(kInsecureFlag);
  if (arguments.Has(kTlsCertFlag) != arguments.Has(kTlsKeyFlag))
    return BadInput("TLS needs both --tls-cert and --tls-key");
  if (arguments.Has(kTlsCertFlag)) {
    ASSIGN_OR_RETURN(options.tls, Certificate::Read(*arguments.Path(kTlsCertFlag),
                                                    *arguments.Path(kTlsKeyFlag)));
  }
  return absl::OkStatus();
}

absl::Status ReadServerLimits(const Arguments& arguments, int64_t max_files,
                              ServerOptions& options) {
  // The rest are for the database, locks and downloads.
  const int64_t room = max_files - std::min<int64_t>(max_files / 2, 2048);
  if (arguments.Find(kMaxConnectionsFlag) > room) {
    return BadInput("--max-connections: the system's limit of {} open files allows {}", max_files,
                    room);
  }
  options.max_connections = static_cast<int>(std::min(room, arguments.Get(kMaxConnectionsFlag)));
  options.max_upload_bytes = arguments.Find(kMaxUploadFlag).value_or(options.max_upload_bytes);
  options.fleet.silence_limit = arguments.Get(kWorkerTimeoutFlag);
  if (options.fleet.silence_limit < 2s) return BadInput("--worker-timeout must be at least 2s");
  options.fleet.unfit_wait = arguments.Get(kUnfitWaitFlag);
  options.fleet.verified_share = arguments.Get(kVerifyFlag);
  return absl::OkStatus();
}

absl::StatusOr<ExitStatus> ServeCoordinator(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int64_t max_files, PrepareToServe(arguments));
  ServerOptions options{.data = DataFolderOf(arguments),
                        .token_folder = arguments.Path(kTokenDirFlag).value_or("")};
  RETURN_IF_ERROR(ReadListeners(arguments, options));
  RETURN_IF_ERROR(ReadServerLimits(arguments, max_files, options));
  options.fleet.on_finish = arguments.Get(kOnFinishFlag);
  std::optional<WebOptions> http = ReadWebOptions(arguments);
  if (const auto file = arguments.Path(kRepositoriesFlag)) {
    if (!http) return BadInput("--repositories is for the dashboard, so it needs --http");
    ASSIGN_OR_RETURN(std::vector<ListedRepository> repositories, ReadRepositories(*file));
    http->make_routes = [listed = std::move(repositories)](const Site& site) {
      return DashboardRoutes(site, listed);
    };
  }
  WebServer* web = nullptr;
  if (http) ServeDashboardWith(*http, options, web);
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(options));
  std::string places;
  if (http) {
    ASSIGN_OR_RETURN(const std::string link, SignInLink(*web, *http, "/", STDOUT_FILENO));
    places = fmt::format("serving {}\ndashboard: {}\n", web->url(), link);
  }
  RETURN_IF_ERROR(Print(fmt::format("{}listening on {}\n", places,
                                    HostAndPort{options.listen->host, server->port()}.Text())));
  LogInfo({"started"}, "the data folder, with {} and {}, is {}; up to {} are accepted",
          kAdminTokenFile, kWorkerTokenFile, options.data.string(),
          Count(options.max_connections, "connection"));
  while (!Interrupted()) std::this_thread::sleep_for(50ms);
  return kExitDone;
}

absl::StatusOr<ExitStatus> MakeBackup(const Arguments& arguments) {
  if (!arguments.Has(kBackupOperand)) return BadInput("name a new folder for the backup");
  const std::filesystem::path target = ResolvePath(arguments.Get(kBackupOperand));
  ASSIGN_OR_RETURN(const int64_t jobs, BackUp(DataFolderOf(arguments), target));
  return PrintResult(arguments, {{"folder", target.string()}, {"jobs", jobs}},
                     fmt::format("{} holds {}; to use it, give it as --data\n", target.string(),
                                 Count(jobs, "job")));
}

}  // namespace

Command CoordinatorCommand() {
  return {.name = "coordinator",
          .summary = "Hand jobs to workers, store their games, and with --http serve the dashboard",
          .example = "leitai coordinator --data /srv/leitai --http 7465",
          .flags = Flags{kDataFlag, kListenFlag, kTlsCertFlag, kTlsKeyFlag, kInsecureFlag,
                         kTokenDirFlag, kWorkerTimeoutFlag, kUnfitWaitFlag, kVerifyFlag,
                         kMaxConnectionsFlag, kMaxUploadFlag, kOnFinishFlag, kRepositoriesFlag} +
                   DashboardFlags(true) + LogFlags(),
          .run = ServeCoordinator};
}

Command BackupCommand() {
  return {.name = "backup",
          .summary = "Copy the data folder, even while jobs run",
          .example = "leitai backup /backups/monday --data /srv/leitai",
          .operands = kBackupOperand,
          .flags = {kDataFlag, kJsonFlag},
          .run = MakeBackup};
}

}  // namespace leitai
