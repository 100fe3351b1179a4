// The commands that make a job.
#include <algorithm>

#include "cli/client/interrupt.h"
#include "cli/commands/commands.h"
#include "cli/commands/follow.h"
#include "cli/commands/job_action.h"
#include "cli/job/examiner.h"
#include "cli/job/job_file.h"
#include "proto/wire/program_files.h"

namespace leitai {
namespace {

const Flag kPrintJobFlag = {"print-job", "", "print this as a job file, and play nothing"};

const Flag kRequestIdFlag = {"request-id", "TEXT",
                             "with --coordinator: run again with this id, it follows the same job"};

// The programs with this version in the jobs where the arguments say, the oldest first.
absl::StatusOr<std::vector<v1::Program>> StoredPrograms(const Arguments& arguments,
                                                        const std::string& version) {
  std::vector<v1::Program> programs;
  if (HasNoDataFolder(arguments)) return programs;
  ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments));
  ASSIGN_OR_RETURN(std::vector<v1::Job> jobs, venue->control().List());
  for (v1::Job& job : jobs) {
    for (int i = 0; i < job.spec().engines_size(); ++i) {
      if (!job.spec().engines(i).has_program() || job.spec().engines(i).version() != version)
        continue;
      if (job.spec().engines(i).program().environment_is_hidden()) {
        ASSIGN_OR_RETURN(job, venue->control().GetWithEnvironment(job.id()));
      }
      programs.push_back(job.spec().engines(i).program());
    }
  }
  return programs;
}

absl::StatusOr<v1::Job> ExamineAndSubmit(const Arguments& arguments, Submission& submission,
                                         ProgramSources& sources, ControlClient& control) {
  const bool for_fleet = arguments.Has("coordinator");
  // A local run's workers use the same cache, and so the same builds.
  ProgramExaminer examiner(sources,
                           {.cache_folder = for_fleet ? UserFolder("XDG_CACHE_HOME", ".cache")
                                                      : DataFolderOf(arguments) / kLocalCacheFolder,
                            .log_folder = arguments.Path(kLogEnginesFlag.name).value_or(""),
                            .for_fleet = for_fleet,
                            .stop = &Interrupted(),
                            .notify = PrintNotice});
  RETURN_IF_ERROR(examiner.Examine(submission.spec, submission.warnings));
  for (const std::string& hash : TravellingFiles(submission.spec)) {
    if (!sources.PathOf(hash).empty()) RETURN_IF_ERROR(control.Upload(hash, sources.PathOf(hash)));
  }
  return control.Submit(submission);
}

// `file` is the job file that the arguments came from, if any.
absl::StatusOr<ExitStatus> Play(const JobKind& kind, const Arguments& arguments,
                                const std::string& file = "") {
  ProgramSources sources(
      [&](const std::string& version) { return StoredPrograms(arguments, version); });
  absl::StatusOr<Submission> submission = ReadSubmission(kind, arguments, sources);
  if (!submission.ok()) {
    // What is wrong with the job as a whole has no line of its own.
    const bool placed = MessageOf(submission.status()).starts_with(file);
    return At(placed ? "" : file, submission.status());
  }
  if (arguments.Has(kCsvFlag.name) &&
      (!submission->spec.has_speed() || arguments.Has(kJsonFlag.name))) {
    return BadInput(
        "--csv is for speed jobs, in place of --json; `job export` writes games as CSV");
  }
  if (arguments.Has(kPrintJobFlag.name)) {
    ASSIGN_OR_RETURN(const std::string text, JobFileText(kind, arguments));
    RETURN_IF_ERROR(Print(text));
    return kExitDone;
  }
  submission->request_id = arguments.Text(kRequestIdFlag.name);
  return StartAndFollow(arguments, [&](ControlClient& control) {
    return ExamineAndSubmit(arguments, *submission, sources, control);
  });
}

bool HasFlag(const Flags& flags, const Flag& flag) {
  return std::ranges::find(flags, flag.name, &Flag::name) != flags.end();
}

Flags FlagsOfAllKinds() {
  Flags flags;
  for (const JobKind& kind : JobKinds()) {
    for (const Flag& flag : kind.command.flags) {
      if (!HasFlag(flags, flag)) flags.push_back(flag);
    }
  }
  return flags;
}

absl::StatusOr<ExitStatus> RunJobFile(const Arguments& arguments) {
  const std::optional<std::filesystem::path> path = arguments.Path("file");
  if (!path) return BadInput("name the job file");
  ASSIGN_OR_RETURN(JobFile file, ReadJobFile(*path));
  for (const Flag& flag : FlagsOfAllKinds()) {
    if (arguments.Has(flag.name) && !HasFlag(file.kind->command.flags, flag)) {
      return BadInput("--{}: a {} job does not take this", flag.name, file.kind->command.name);
    }
  }
  file.arguments.Override(arguments);
  return Play(*file.kind, file.arguments, path->string());
}

}  // namespace

std::vector<Command> PlayCommands() {
  const Flags how = RunningFlags() + Flags{kRequestIdFlag, kPrintJobFlag};
  std::vector<Command> commands;
  for (const JobKind& kind : JobKinds()) {
    Command& command = commands.emplace_back(kind.command);
    command.flags = command.flags + how + kind.report_flags;
    command.run = [&kind](const Arguments& arguments) { return Play(kind, arguments); };
  }
  commands.push_back({.name = "run",
                      .summary = "Run a job file; flags override its keys",
                      .example = "leitai run examples/gomoku-match.toml --games 2000",
                      .operands = Flag{"file", "JOB.toml", "the job file"},
                      .flags = FlagsOfAllKinds() + how + Flags{kCsvFlag},
                      .run = RunJobFile});
  return commands;
}

}  // namespace leitai
