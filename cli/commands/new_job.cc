// The commands that make a job.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/system/interrupt.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/commands/examiner.h"
#include "cli/commands/follow.h"
#include "cli/commands/job_action.h"
#include "cli/output/print.h"
#include "coordinator/client/control_client.h"
#include "coordinator/store/data_folder.h"
#include "job/job_file.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/rerun.h"
#include "job/spec/job_reader.h"
#include "job/spec/program_files.h"
#include "job/spec/submission.h"
#include "job/submission.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

const Flag kJobFileOperand =
    PathFlag({.name = "file", .help = "the job file", .placeholder = "JOB.toml"});

// The stored jobs where a command's arguments say, which are opened only if they are asked for.
class EarlierJobs final : public JobReader {
 public:
  explicit EarlierJobs(const Arguments& arguments) : arguments_(arguments) {}

  absl::StatusOr<v1::Job> Get(uint64_t id) override {
    ASSIGN_OR_RETURN(ControlClient * control, Open());
    return control->Get(id);
  }

  absl::Status Export(const v1::ExportUnitsRequest& request, const UnitVisitor& visit) override {
    ASSIGN_OR_RETURN(ControlClient * control, Open());
    return control->Export(request, visit);
  }

  // The programs that have this version, the oldest first.
  absl::StatusOr<std::vector<v1::Program>> Programs(const std::string& version) {
    std::vector<v1::Program> programs;
    if (HasNoDataFolder(arguments_)) return programs;
    ASSIGN_OR_RETURN(ControlClient * control, Open());
    v1::JobFilter filter;
    filter.set_engine(version);
    ASSIGN_OR_RETURN(std::vector<v1::Job> jobs, control->List(filter, /*with_reports=*/false));
    for (v1::Job& job : jobs) {
      for (int i = 0; i < job.spec().engines_size(); ++i) {
        if (!job.spec().engines(i).has_program() || job.spec().engines(i).version() != version)
          continue;
        if (job.spec().engines(i).program().environment_is_hidden()) {
          ASSIGN_OR_RETURN(job, control->GetWithEnvironment(job.id()));
        }
        programs.push_back(job.spec().engines(i).program());
      }
    }
    return programs;
  }

  // The specs of those that no workflow made.
  absl::StatusOr<std::vector<v1::JobSpec>> Specs() {
    std::vector<v1::JobSpec> specs;
    if (HasNoDataFolder(arguments_)) return specs;
    ASSIGN_OR_RETURN(ControlClient * control, Open());
    v1::JobFilter filter;
    filter.set_only_top_level(true);
    ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs,
                     control->List(filter, /*with_reports=*/false));
    for (const v1::Job& job : jobs) specs.push_back(job.spec());
    return specs;
  }

  void Close() { connection_.reset(); }

 private:
  absl::StatusOr<ControlClient*> Open() {
    if (HasNoDataFolder(arguments_))
      return BadInput("there are no jobs in {}", DataFolderOf(arguments_).string());
    if (!connection_) {
      ASSIGN_OR_RETURN(connection_, ControlConnection::Open(arguments_));
    }
    return &connection_->control();
  }

  const Arguments& arguments_;
  std::unique_ptr<ControlConnection> connection_;
};

absl::StatusOr<v1::Job> ExamineAndSubmit(const Arguments& arguments, Submission& submission,
                                         ProgramSources& sources, ControlClient& control) {
  const bool for_fleet = arguments.Has(kCoordinatorFlag);
  // A local run's workers use the same cache, and so the same builds.
  ProgramExaminer examiner(sources,
                           {.cache_folder = for_fleet ? UserFolder("XDG_CACHE_HOME", ".cache")
                                                      : DataFolderOf(arguments) / kLocalCacheFolder,
                            .log_folder = arguments.Path(kLogEnginesFlag).value_or(""),
                            .for_fleet = for_fleet,
                            .stop = &Interrupted(),
                            .notify = PrintNotice});
  RETURN_IF_ERROR(examiner.Examine(submission.spec, submission.remarks));
  for (const std::string& hash : TravellingFiles(submission.spec)) {
    if (!sources.PathOf(hash).empty()) RETURN_IF_ERROR(control.Upload(hash, sources.PathOf(hash)));
  }
  return control.Submit(submission);
}

// Where a job's arguments came from, if not from the command line alone.
struct Origin {
  std::string file;
  // For a job that is run again.
  ProgramSources* sources = nullptr;
  std::vector<v1::Remark> remarks;
};

absl::StatusOr<ExitStatus> StartJob(const JobKind& kind, const Arguments& arguments,
                                    const Origin& origin = {}) {
  if (arguments.Get(kCsvFlag) && arguments.Get(kJsonFlag))
    return BadInput("give --csv or --json, but not both");
  const std::string& file = origin.file;
  EarlierJobs earlier(arguments);
  ProgramSources own_sources([&](const std::string& version) { return earlier.Programs(version); });
  ProgramSources& sources = origin.sources != nullptr ? *origin.sources : own_sources;
  absl::StatusOr<Submission> submission = ReadSubmission(
      kind, {arguments, sources, &earlier, [&] { return earlier.Specs(); }, PrintNotice});
  earlier.Close();
  if (!submission.ok()) {
    // What is wrong with the job as a whole has no line of its own.
    const bool placed = MessageOf(submission.status()).starts_with(file);
    return At(placed ? "" : file, submission.status());
  }
  RETURN_IF_ERROR(CheckProtocols(submission->spec));
  if (arguments.Get(kPrintJobFlag)) {
    ASSIGN_OR_RETURN(const std::string text, JobFileText(kind, arguments));
    RETURN_IF_ERROR(Print(text));
    return kExitDone;
  }
  submission->remarks.insert(submission->remarks.end(), origin.remarks.begin(),
                             origin.remarks.end());
  submission->request_id = arguments.Get(kRequestIdFlag);
  return StartAndFollow(arguments, [&](ControlClient& control) {
    return ExamineAndSubmit(arguments, *submission, sources, control);
  });
}

Flags StartingFlags() { return RunningFlags() + Flags{kRequestIdFlag, kPrintJobFlag}; }

// A value may be a sweep, so a job's own flags are checked only as the job is read.
Flags Unchecked(Flags flags) {
  for (Flag& flag : flags) {
    flag.check = nullptr;
    flag.needs = nullptr;
  }
  return flags;
}

// Kinds may share a name for different flags.
Flags FlagsOfAllKinds() {
  Flags flags;
  for (const JobKind& kind : JobKinds()) {
    for (const Flag& flag : kind.flags + kind.report_flags) {
      if (FindFlag(flags, flag.name) == nullptr) flags.push_back(flag);
    }
  }
  return Unchecked(flags);
}

// For a command that takes the flags of all kinds, once the kind is known.
absl::Status CheckFlagsFit(const JobKind& kind, const Arguments& given, const Arguments& whole) {
  const Flags own = kind.flags + kind.report_flags;
  for (const Flag& flag : FlagsOfAllKinds()) {
    if (given.Has(flag) && FindFlag(own, flag.name) == nullptr)
      return BadInput("--{}: a {} job does not take this", flag.name, kind.name);
  }
  return whole.Check(kind.report_flags + StartingFlags());
}

absl::StatusOr<ExitStatus> RerunJob(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
  ASSIGN_OR_RETURN(std::unique_ptr<ControlConnection> connection,
                   ControlConnection::Open(arguments));
  ASSIGN_OR_RETURN(const v1::Job job, connection->control().GetWithEnvironment(id));
  ASSIGN_OR_RETURN(ProgramSources sources, SourcesOf(job, [&](uint64_t holder) {
                     return connection->control().Book(holder);
                   }));
  connection.reset();
  ASSIGN_OR_RETURN(const WrittenJob written, ChangedJob(job, arguments));
  RETURN_IF_ERROR(CheckFlagsFit(*written.kind, arguments, written.arguments));
  return StartJob(*written.kind, written.arguments,
                  {.sources = &sources, .remarks = ChangedEngineWarnings(job)});
}

absl::StatusOr<ExitStatus> RunJobFile(const Arguments& arguments) {
  const std::optional<std::filesystem::path> path = arguments.Path(kJobFileOperand);
  if (!path) return BadInput("name the job file");
  ASSIGN_OR_RETURN(WrittenJob file, ReadJobFile(*path));
  file.arguments.Override(arguments);
  RETURN_IF_ERROR(CheckFlagsFit(*file.kind, arguments, file.arguments));
  return StartJob(*file.kind, file.arguments, {path->string()});
}

}  // namespace

std::vector<Command> KindCommands(const std::vector<std::string>& words) {
  std::vector<Command> commands;
  for (const JobKind& kind : JobKinds()) {
    if (kind.command.size() != words.size() + 1 ||
        !std::equal(words.begin(), words.end(), kind.command.begin()))
      continue;
    commands.push_back(
        {.name = kind.command.back(),
         .alias = kind.alias,
         .purpose = words.empty() ? kind.purpose : "",
         .summary = kind.summary,
         .example = kind.example,
         .operands = kind.operands,
         .flags = Unchecked(kind.flags) + kind.report_flags + StartingFlags(),
         .run = [&kind](const Arguments& arguments) { return StartJob(kind, arguments); }});
  }
  return commands;
}

Command RunFileCommand() {
  return {.name = "run",
          .summary = "Run a job file; flags override its keys",
          .example = "leitai run examples/gomoku-match.toml --games 2000",
          .operands = kJobFileOperand,
          .flags = FlagsOfAllKinds() + StartingFlags(),
          .run = RunJobFile};
}

Command RerunCommand() {
  return {.name = "rerun",
          .summary = "Make a job again from its stored versions and book; flags replace its own",
          .example = "leitai job rerun 1 --tc 60+0.6",
          .operands = kAnyJob,
          .flags = FlagsOfAllKinds() + StartingFlags(),
          .run = RerunJob};
}

}  // namespace leitai
