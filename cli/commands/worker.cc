// `leitai worker`.
#include <sys/prctl.h>

#include <filesystem>

#include "base/files.h"
#include "base/status.h"
#include "base/system/confinement.h"
#include "base/system/interrupt.h"
#include "base/system/log.h"
#include "base/system/machine.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/commands/daemon.h"
#include "job/games/match_flags.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/setup.h"
#include "proto/wire/tokens.h"
#include "worker/agent/agent.h"
#include "worker/copies/cache_folder.h"
#include "worker/slots/options.h"

namespace leitai {
namespace {

const auto kWorkerNameFlag = TextFlag({.name = "name",
                                       .help = "what records call this worker",
                                       .otherwise = "its host's name",
                                       .variable = "LEITAI_WORKER_NAME"});
const Flag kLabelFlag = LabelsFlag(
    {.name = "label", .help = "a word that jobs can --require", .variable = "LEITAI_LABELS"});
const auto kSlotsFlag = IntegerFlag(1, kMaxSlots,
                                    {.name = "slots",
                                     .help = "engine threads at once",
                                     .otherwise = "one for each usable core",
                                     .variable = "LEITAI_SLOTS"});
const auto kMachineSlotsFlag =
    IntegerFlag(1, INT32_MAX,
                {.name = "machine-slots",
                 .help = "the slots of all workers on this machine, if there are several"});
const auto kFirstSlotFlag =
    IntegerFlag(0, INT32_MAX,
                {.name = "first-slot",
                 .help = "how many of the machine's slots come before this worker's",
                 .usual = "0"});
// The default is within the 30 s that Kubernetes and Slurm allow after SIGTERM.
const auto kDrainFlag = TimeFlag(
    {.name = "drain", .help = "how long games in play may go on after SIGTERM", .usual = "20s"});
const auto kIdleFlag =
    TimeFlag({.name = "exit-when-idle", .help = "exit after this long with nothing to play"});
const auto kAllowProgramsFlag =
    SwitchFlag({.name = "allow-programs",
                .help = "run the programs that jobs name, and so any code",
                .variable = "LEITAI_ALLOW_PROGRAMS"});
const auto kSandboxFlag =
    SwitchFlag({.name = "sandbox", .help = "build and run programs inside bubblewrap"});
const auto kUnconfinedFlag =
    SwitchFlag({.name = "unconfined",
                .help = "let programs read and write all that this user can, tokens too",
                .variable = "LEITAI_UNCONFINED"});
const Flag kProvideFlag = PathFlag({.name = "provide",
                                    .help = "a file or folder that confined programs may read",
                                    .placeholder = "PATH",
                                    .repeatable = true});
const auto kMemoryLimitFlag = TextFlag({.name = "memory-limit",
                                        .help = "what each process of a program may allocate",
                                        .placeholder = "SIZE|share|resident|none",
                                        .usual = "share",
                                        .variable = "LEITAI_MEMORY_LIMIT"});
const Flag kPassEnvFlag = WordsFlag({.name = "pass-env",
                                     .help = "a variable of the worker's that programs get too",
                                     .variable = "LEITAI_PASS_ENV"});
const Flag kCacheFlag = PathFlag({.name = "cache",
                                  .help = "where to keep programs",
                                  .placeholder = "DIR",
                                  .otherwise = "~/.cache/leitai",
                                  .variable = "LEITAI_CACHE"});
const auto kCacheSizeFlag = SizeFlag({.name = "cache-size",
                                      .help = "how much to keep in the cache",
                                      .usual = fmt::format("{}GB", kDefaultCacheBytes >> 30)});

absl::Status ReadSlots(const Arguments& arguments, WorkerOptions& options) {
  options.slots = static_cast<int>(arguments.Find(kSlotsFlag).value_or(UsableCores()));
  options.machine_slots =
      static_cast<int>(arguments.Find(kMachineSlotsFlag).value_or(options.slots));
  options.first_slot = static_cast<int>(arguments.Get(kFirstSlotFlag));
  if (options.machine_slots >= options.slots && options.first_slot < options.machine_slots)
    return absl::OkStatus();
  return BadInput("--machine-slots must be at least this worker's {}, and above --first-slot",
                  Count(options.slots, "slot"));
}

absl::Status ReadMemoryLimit(const Arguments& arguments, WorkerOptions& options) {
  const std::string limit = Lower(arguments.Get(kMemoryLimitFlag));
  if (limit == "share" || limit == "resident") {
    options.shared_memory_bytes = UsableMemory();
    options.limits_allocation = limit == "share";
  } else if (limit != "none") {
    ASSIGN_OR_RETURN(options.confinement.memory_bytes,
                     At(arguments.Last(kMemoryLimitFlag)->place, ParseSize(limit)));
  }
  return absl::OkStatus();
}

absl::Status ChooseConfinement(const Arguments& arguments, WorkerOptions& options) {
  if (arguments.Get(kSandboxFlag)) return At("--sandbox", options.confinement.UseSandbox());
  if (arguments.Get(kUnconfinedFlag) || !options.allow_programs) return absl::OkStatus();
  std::vector<std::filesystem::path> secrets = {options.cache_folder, DataFolderOf(arguments)};
  for (const Flag& flag : {kTokenFileFlag, kLogEnginesFlag}) {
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
  options.allow_programs = arguments.Get(kAllowProgramsFlag);
  options.log_folder = arguments.Path(kLogEnginesFlag).value_or("");
  options.cache_folder = ResolvePath(
      arguments.Path(kCacheFlag).value_or(UserFolder("XDG_CACHE_HOME", ".cache")).string());
  options.cache_bytes = arguments.Get(kCacheSizeFlag);
  Confinement& confinement = options.confinement;
  RETURN_IF_ERROR(ReadMemoryLimit(arguments, options));
  confinement.passed_variables = arguments.AllWords(kPassEnvFlag);
  for (const Given& given : arguments.All(kProvideFlag)) {
    std::error_code missing;
    confinement.provided.push_back(std::filesystem::canonical(ResolvePath(given.text), missing));
    if (missing) return BadInput("--provide: {}: {}", given.text, missing.message());
  }
  return ChooseConfinement(arguments, options);
}

absl::StatusOr<ExitStatus> ServeWorker(const Arguments& arguments) {
  WorkerOptions options{.name = arguments.Find(kWorkerNameFlag).value_or(HostName()),
                        .labels = arguments.AllWords(kLabelFlag),
                        .drain_time = arguments.Get(kDrainFlag),
                        .idle_limit = arguments.Find(kIdleFlag)};
  ASSIGN_OR_RETURN(options.coordinator, ReadEndpoint(arguments, kWorkerTokenFile));
  RETURN_IF_ERROR(CheckLabels(options.labels));
  RETURN_IF_ERROR(ReadSlots(arguments, options));
  RETURN_IF_ERROR(ReadProgramOptions(arguments, options));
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
  return {.name = "worker",
          .summary = "Play the games that a coordinator hands out",
          .example = "leitai worker --coordinator head:7464 --token-file worker.token",
          .flags = ConnectionFlags() +
                   Flags{kWorkerNameFlag, kLabelFlag, kSlotsFlag, kMachineSlotsFlag, kFirstSlotFlag,
                         kDrainFlag, kIdleFlag, kAllowProgramsFlag, kSandboxFlag, kUnconfinedFlag,
                         kProvideFlag, kMemoryLimitFlag, kPassEnvFlag, kCacheFlag, kCacheSizeFlag,
                         kLogEnginesFlag} +
                   LogFlags(),
          .run = ServeWorker};
}

}  // namespace leitai
