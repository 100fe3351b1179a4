// The commands that run until they are stopped.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/log.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/client/interrupt.h"
#include "cli/client/venue.h"
#include "cli/commands/commands.h"
#include "proto/wire/tokens.h"
#include "worker/agent/agent.h"
#include "worker/agent/program_cache.h"

namespace leitai {
namespace {

// Each worker takes a descriptor at the coordinator, and each engine several at its worker.
void PrepareToServe() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // A log that no one reads any more is no reason to stop.
  std::signal(SIGPIPE, SIG_IGN);
  DeferInterrupt();
}

absl::StatusOr<ExitStatus> ServeCoordinator(const Arguments& arguments) {
  ServerOptions options{.data = DataFolderOf(arguments)};
  ASSIGN_OR_RETURN(options.listen, ReadAddress(arguments, "listen"));
  ASSIGN_OR_RETURN(const auto timeout, arguments.Time("worker-timeout"));
  if (timeout && *timeout < 2s) return BadInput("--worker-timeout must be at least 2s");
  options.fleet.silence_limit = timeout.value_or(options.fleet.silence_limit);
  PrepareToServe();
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Start(options));
  if (!IsLoopback(options.listen)) {
    LogWarning("tokens and games cross the network unencrypted; use only a network that you trust");
  }
  RETURN_IF_ERROR(
      Print(fmt::format("listening on {}:{}\n", options.listen.substr(0, options.listen.rfind(':')),
                        server->port())));
  LogInfo("the data folder, with {} and {}, is {}", kAdminTokenFile, kWorkerTokenFile,
          options.data.string());
  while (!Interrupted()) std::this_thread::sleep_for(50ms);
  return kExitDone;
}

absl::StatusOr<ExitStatus> ServeWorker(const Arguments& arguments) {
  WorkerOptions options{.name = arguments.Text("name", fmt::format("{}-{}", HostName(), getpid())),
                        .log_folder = arguments.Path(kLogEnginesFlag.name).value_or("")};
  ASSIGN_OR_RETURN(options.coordinator, ReadAddress(arguments, "coordinator"));
  ASSIGN_OR_RETURN(options.token, FindToken(arguments, options.coordinator, kWorkerTokenFile));
  ASSIGN_OR_RETURN(options.allow_programs, arguments.Switch("allow-programs"));
  ASSIGN_OR_RETURN(const auto slots, arguments.Int("slots", 1, kMostSlots));
  options.slots = static_cast<int>(slots.value_or(UsableCores()));
  ASSIGN_OR_RETURN(const auto machine_slots,
                   arguments.Int("machine-slots", options.slots, INT32_MAX));
  options.machine_slots = static_cast<int>(machine_slots.value_or(options.slots));
  ASSIGN_OR_RETURN(const auto first_slot,
                   arguments.Int("first-slot", 0, options.machine_slots - 1));
  options.first_slot = static_cast<int>(first_slot.value_or(0));
  options.cache_folder = ResolvePath(
      arguments.Path("cache").value_or(UserFolder("XDG_CACHE_HOME", ".cache")).string());
  ASSIGN_OR_RETURN(options.cache_bytes,
                   arguments.Has("cache-size")
                       ? At("--cache-size", ParseSize(arguments.Text("cache-size")))
                       : kUsualCacheBytes);
  if (arguments.Has("quiet")) SetLogLevel(LogLevel::kError);
  // A local worker is started as /proc/self/exe, and would be listed as "exe".
  prctl(PR_SET_NAME, "leitai");
  PrepareToServe();
  RETURN_IF_ERROR(RunWorker(options, Interrupted()));
  return kExitDone;
}

}  // namespace

Command CoordinatorCommand() {
  return {.name = "coordinator",
          .summary = "Hand jobs to workers, and store their games",
          .example = "leitai coordinator --data /srv/leitai",
          .flags = {DataFlag(),
                    {.name = "listen",
                     .value = "HOST:PORT",
                     .help = fmt::format("where to listen, by default {}", kDefaultAddress),
                     .variable = "LEITAI_LISTEN"},
                    {"worker-timeout", "TIME",
                     "how long a worker may be silent before its games go to others (20s)"}},
          .run = ServeCoordinator};
}

Command WorkerCommand() {
  return {.name = "worker",
          .summary = "Play the games that a coordinator hands out",
          .example = "leitai worker --coordinator head:7464 --token-file worker.token",
          .flags = VenueFlags() +
                   Flags{{"slots", "N", "engine threads at once (one for each core)"},
                         {"machine-slots", "N",
                          "the slots of all workers on this machine, if there are several"},
                         {"first-slot", "N", "how many of those come before this worker's (0)"},
                         {.name = "cache",
                          .value = "DIR",
                          .help = "where to keep programs, by default ~/.cache/leitai",
                          .variable = "LEITAI_CACHE"},
                         {"cache-size", "SIZE", "how much to keep there (10GB)"},
                         {"allow-programs", "", "run the programs that jobs name, and so any code"},
                         {"name", "TEXT", "what records call this worker (host and process)"},
                         kLogEnginesFlag,
                         {"quiet", "", "log only errors"}},
          .run = ServeWorker};
}

}  // namespace leitai
