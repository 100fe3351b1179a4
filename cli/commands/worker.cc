// `leitai worker`.
#include <sys/prctl.h>

#include "base/log.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/client/interrupt.h"
#include "cli/client/venue.h"
#include "cli/commands/commands.h"
#include "cli/commands/daemon.h"
#include "cli/job/job_flags.h"
#include "proto/wire/tokens.h"
#include "worker/agent/agent.h"
#include "worker/copies/program_cache.h"

namespace leitai {
namespace {

// Within the 30 s that Kubernetes and Slurm allow after SIGTERM.
constexpr Duration kUsualDrainTime = 20s;

absl::Status ReadSlots(const Arguments& arguments, WorkerOptions& options) {
  ASSIGN_OR_RETURN(const auto slots, arguments.Int("slots", 1, kMostSlots));
  options.slots = static_cast<int>(slots.value_or(UsableCores()));
  ASSIGN_OR_RETURN(const auto machine_slots,
                   arguments.Int("machine-slots", options.slots, INT32_MAX));
  options.machine_slots = static_cast<int>(machine_slots.value_or(options.slots));
  ASSIGN_OR_RETURN(const auto first_slot,
                   arguments.Int("first-slot", 0, options.machine_slots - 1));
  options.first_slot = static_cast<int>(first_slot.value_or(0));
  return absl::OkStatus();
}

absl::Status ReadMemoryLimit(const Arguments& arguments, WorkerOptions& options) {
  const std::string limit = Lower(arguments.Text("memory-limit", "share"));
  if (limit == "share" || limit == "resident") {
    options.shared_memory_bytes = UsableMemory();
    options.limits_allocation = limit == "share";
  } else if (limit != "none") {
    ASSIGN_OR_RETURN(options.confinement.memory_bytes, At("--memory-limit", ParseSize(limit)));
  }
  return absl::OkStatus();
}

absl::Status ChooseConfinement(const Arguments& arguments, WorkerOptions& options) {
  ASSIGN_OR_RETURN(const bool sandbox, arguments.Switch("sandbox"));
  ASSIGN_OR_RETURN(const bool unconfined, arguments.Switch("unconfined"));
  if (sandbox) return At("--sandbox", options.confinement.UseSandbox());
  if (unconfined || !options.allow_programs) return absl::OkStatus();
  std::vector<std::filesystem::path> secrets = {options.cache_folder, DataFolderOf(arguments)};
  for (const char* flag : {"token-file", "log-engines"}) {
    if (const auto path = arguments.Path(flag)) secrets.push_back(ResolvePath(path->string()));
  }
  if (const absl::Status confined = options.confinement.UseLandlock(secrets); !confined.ok()) {
    options.program_refusal = fmt::format(
        "it cannot confine programs, since {}; start it with --sandbox, or with --unconfined to "
        "let them read its token and files",
        MessageOf(confined));
  }
  return absl::OkStatus();
}

absl::Status ReadProgramOptions(const Arguments& arguments, WorkerOptions& options) {
  ASSIGN_OR_RETURN(options.allow_programs, arguments.Switch("allow-programs"));
  options.log_folder = arguments.Path(kLogEnginesFlag.name).value_or("");
  options.cache_folder = ResolvePath(
      arguments.Path("cache").value_or(UserFolder("XDG_CACHE_HOME", ".cache")).string());
  ASSIGN_OR_RETURN(options.cache_bytes,
                   arguments.Has("cache-size")
                       ? At("--cache-size", ParseSize(arguments.Text("cache-size")))
                       : kUsualCacheBytes);
  Confinement& confinement = options.confinement;
  RETURN_IF_ERROR(ReadMemoryLimit(arguments, options));
  for (const Given& given : arguments.All("pass-env")) {
    for (const std::string_view name : Words(given.text, ", "))
      confinement.passed_variables.emplace_back(name);
  }
  for (const Given& given : arguments.All("provide")) {
    std::error_code missing;
    confinement.provided.push_back(std::filesystem::canonical(ResolvePath(given.text), missing));
    if (missing) return BadInput("--provide: {}: {}", given.text, missing.message());
  }
  return ChooseConfinement(arguments, options);
}

absl::StatusOr<ExitStatus> ServeWorker(const Arguments& arguments) {
  WorkerOptions options{.name = arguments.Text("name", HostName())};
  ASSIGN_OR_RETURN(options.coordinator, ReadEndpoint(arguments, kWorkerTokenFile));
  ASSIGN_OR_RETURN(options.labels, ReadLabels(arguments, "label"));
  RETURN_IF_ERROR(ReadSlots(arguments, options));
  RETURN_IF_ERROR(ReadProgramOptions(arguments, options));
  ASSIGN_OR_RETURN(const auto drain_time, arguments.Time("drain"));
  options.drain_time = drain_time.value_or(kUsualDrainTime);
  ASSIGN_OR_RETURN(options.idle_limit, arguments.Time("exit-when-idle"));
  // A local worker is started as /proc/self/exe, and would be listed as "exe".
  prctl(PR_SET_NAME, "leitai");
  RETURN_IF_ERROR(PrepareToServe(arguments).status());
  if (!options.program_refusal.empty())
    LogWarning({"programs_refused"}, "this worker runs no programs: {}", options.program_refusal);
  RETURN_IF_ERROR(RunWorker(options, Interrupted()));
  return kExitDone;
}

}  // namespace

Command WorkerCommand() {
  return {
      .name = "worker",
      .summary = "Play the games that a coordinator hands out",
      .example = "leitai worker --coordinator head:7464 --token-file worker.token",
      .flags = VenueFlags() +
               Flags{{.name = "name",
                      .value = "TEXT",
                      .help = "what records call this worker, by default its host's name",
                      .variable = "LEITAI_WORKER_NAME"},
                     {"label", "LABEL", "a word that jobs can --require", true, "LEITAI_LABELS"},
                     {.name = "slots",
                      .value = "N",
                      .help = "engine threads at once, by default one for each usable core",
                      .variable = "LEITAI_SLOTS"},
                     {"machine-slots", "N",
                      "the slots of all workers on this machine, if there are several"},
                     {"first-slot", "N", "how many of those come before this worker's (0)"},
                     {"drain", "TIME", "after SIGTERM, how long games in play may go on (20s)"},
                     {"exit-when-idle", "TIME", "exit after this long with nothing to play"},
                     {.name = "allow-programs",
                      .help = "run the programs that jobs name, and so any code",
                      .variable = "LEITAI_ALLOW_PROGRAMS"},
                     {"sandbox", "", "build and run them inside bubblewrap"},
                     {.name = "unconfined",
                      .help = "let them read and write all that this user can, tokens too",
                      .variable = "LEITAI_UNCONFINED"},
                     {"provide", "PATH", "a file or folder that confined ones may read", true},
                     {"memory-limit", "SIZE|share|resident|none",
                      "what each of their processes may allocate (a share of the memory)", false,
                      "LEITAI_MEMORY_LIMIT"},
                     {"pass-env", "NAME", "a variable of ours that they get too", true,
                      "LEITAI_PASS_ENV"},
                     {.name = "cache",
                      .value = "DIR",
                      .help = "where to keep programs, by default ~/.cache/leitai",
                      .variable = "LEITAI_CACHE"},
                     {"cache-size", "SIZE", "how much to keep there (10GB)"},
                     kLogEnginesFlag} +
               LogFlags(),
      .run = ServeWorker};
}

}  // namespace leitai
