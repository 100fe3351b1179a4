#include "cli/commands/follow.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <thread>

#include "base/backoff.h"
#include "base/files.h"
#include "base/status.h"
#include "base/system/interrupt.h"
#include "base/system/machine.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/client/dashboard_flags.h"
#include "cli/commands/commands.h"
#include "cli/output/output_file.h"
#include "cli/output/print.h"
#include "cli/output/progress.h"
#include "coordinator/client/control_client.h"
#include "dashboard/server/web_server.h"
#include "job/job_file.h"
#include "job/job_json.h"
#include "job/job_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/json.h"
#include "job/report/outcome.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"
#include "worker/slots/memory_shares.h"

namespace leitai {
namespace {

// Long enough for an open page to ask once more, and get the job's end.
constexpr Duration kDashboardFarewell = 2s;

// After a backup is restored, a later job may get the number of one that the backup lacks.
absl::Status CheckSameJob(const v1::Job& job, const v1::Job& update) {
  if (update.key() == job.key()) return absl::OkStatus();
  return absl::NotFoundError(fmt::format("job {} is now another job", job.id()));
}

// Keeps `job` up to date, also across a restart of the coordinator. A job that runs here ends with
// a pause, since no one else could make this command play on.
absl::Status WatchToEnd(ControlConnection& connection, v1::Job& job, bool runs_here,
                        Progress& progress) {
  const auto goes_on = [&] {
    return runs_here ? job.state() == v1::JOB_STATE_RUNNING : MayGoOn(job.state());
  };
  Backoff backoff;
  for (std::optional<TimePoint> lost; goes_on(); backoff.Wait(&Interrupted())) {
    absl::Status status = connection.control().Watch(job.id(), [&](const v1::Job& update) {
      RETURN_IF_ERROR(CheckSameJob(job, update));
      lost.reset();
      backoff = {};
      job = update;
      if (goes_on()) progress.Show(job);
      return MayGoOn(job.state()) && !goes_on() ? absl::CancelledError()
                                                : connection.workers().health();
    });
    if (Interrupted() || !goes_on()) break;
    if (!lost) lost = Now();
    const bool may_pass = status.ok() || absl::IsUnavailable(status) || IsShortage(status);
    if (!may_pass || Now() - *lost > kRestartPatience) return status;
  }
  return absl::OkStatus();
}

// As many as there are cores for, and memory for what the programs say that they need.
int UsualConcurrency(const JobSetup& setup) {
  const int cores = UsableCores();
  return std::max(1, cores / MemoryShares(UsableMemory(), cores).SlotsFor(setup));
}

absl::Status CheckLocalFlags(const Arguments& arguments) {
  const bool remote = arguments.Has(kCoordinatorFlag);
  if (!remote && arguments.Get(kDetachFlag)) {
    return BadInput("--detach needs --coordinator, since a local job ends with its command");
  }
  if (!remote && arguments.Has(kRequestIdFlag)) return BadInput("--request-id needs --coordinator");
  if (remote && ReadWebOptions(arguments))
    return BadInput("with --coordinator, give --http to the coordinator");
  if (remote && arguments.Has(kLogEnginesFlag)) {
    return BadInput("with --coordinator, give --log-engines to the workers");
  }
  const std::optional<std::filesystem::path> result = arguments.Path(kResultFlag);
  if (result && arguments.Get(kDetachFlag))
    return BadInput("--output does not go with --detach; give it to `leitai job watch`");
  return result && *result != "-" ? OutputFile::CheckWritable(*result) : absl::OkStatus();
}

// Prints the report of a job that has stopped, and writes or prints its result if that is wanted.
// Gives whether the report is what was printed.
absl::StatusOr<bool> PrintEnd(const Arguments& arguments, ControlClient& control,
                              const v1::Job& job) {
  const std::optional<ResultFormat> format =
      KindOf(job.spec()) == nullptr ? std::nullopt : KindOf(job.spec())->result;
  std::optional<std::filesystem::path> path = arguments.Path(kResultFlag);
  const bool is_asked_for = path || (format && format->is_printed);
  if (path && !format)
    PrintNotice(fmt::format("warning: job {} gives no file for --output", job.id()));
  if (!format ||
      !(arguments.Get(kCsvFlag) || (is_asked_for && job.state() == v1::JOB_STATE_FINISHED))) {
    RETURN_IF_ERROR(PrintJob(arguments, job).status());
    return !arguments.Get(kJsonFlag);
  }
  if (path == "-") path.reset();
  absl::StatusOr<ResultFile> made = format->make(job, control, path);
  if (absl::IsNotFound(made.status())) {
    PrintNotice("warning: nothing is written to --output: " + MessageOf(made.status()));
    RETURN_IF_ERROR(PrintJob(arguments, job).status());
    return !arguments.Get(kJsonFlag);
  }
  ASSIGN_OR_RETURN(const ResultFile file, std::move(made));
  if (path || (!file.sha256.empty() && !arguments.Get(kJsonFlag)))
    RETURN_IF_ERROR(WriteResultFile(control, file, path));
  Json json = JobJson(job);
  json.update(file.keys);
  Report report = JobReport(job);
  if (!file.note.empty()) report.sections.push_back({.blocks = {file.note}});
  RETURN_IF_ERROR(PrintResult(arguments, json, path ? TerminalReport(report) : file.text).status());
  return path && !arguments.Get(kJsonFlag);
}

}  // namespace

Flags RunningFlags() {
  return Flags{kConcurrencyFlag, kLogEnginesFlag} + DashboardFlags(false) + ConnectionFlags() +
         Flags{kDetachFlag, kJsonFlag};
}

absl::Status WriteResultFile(ControlClient& control, const ResultFile& file,
                             const std::optional<std::filesystem::path>& path) {
  if (file.sha256.empty()) return OutputFile::WriteWhole(path, file.text);
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output, OutputFile::Open(path));
  RETURN_IF_ERROR(
      control.Download(file.sha256, [&](std::string_view piece) { return output->Write(piece); }));
  return output->Finish();
}

absl::StatusOr<ExitStatus> PrintJob(const Arguments& arguments, const v1::Job& job,
                                    ExitStatus status) {
  return PrintResult(arguments, JobJson(job), TerminalReport(JobReport(job)), status);
}

absl::StatusOr<ExitStatus> StartAndFollow(
    const Arguments& arguments,
    const std::function<absl::StatusOr<v1::Job>(ControlClient&)>& start) {
  RETURN_IF_ERROR(CheckLocalFlags(arguments));
  const auto log_folder = arguments.Path(kLogEnginesFlag);
  if (log_folder) RETURN_IF_ERROR(CreateFolders(*log_folder));
  const std::optional<WebOptions> http = ReadWebOptions(arguments);
  ASSIGN_OR_RETURN(const std::unique_ptr<ControlConnection> connection,
                   ControlConnection::Open(arguments, http));
  DeferInterrupt();
  ASSIGN_OR_RETURN(const v1::Job job, start(connection->control()));
  PrintNotice(fmt::format("job {}, seed {}", job.id(), job.spec().seed()));
  if (http) {
    ASSIGN_OR_RETURN(
        const std::string link,
        SignInLink(*connection->web(), *http, fmt::format("/jobs/{}", job.id()), STDERR_FILENO));
    PrintNotice("dashboard: " + link);
  }
  if (arguments.Get(kDetachFlag)) {
    PrintNotice("to follow it: " + connection->CommandFor("watch", job.id()));
    if (job.units() == 0) return PrintJob(arguments, job);
    ASSIGN_OR_RETURN(const v1::Job whole, connection->control().Get(job.id()));
    return PrintJob(arguments, whole);
  }
  if (connection->is_local() && job.state() == v1::JOB_STATE_RUNNING) {
    ASSIGN_OR_RETURN(const JobSetup setup, ReadJobSetup(job.spec()));
    int64_t at_once = setup.workload.alone()
                          ? 1
                          : arguments.Find(kConcurrencyFlag).value_or(UsualConcurrency(setup));
    if (!IsWorkflow(job.spec()))
      at_once = std::min<int64_t>(at_once, job.planned_units() - job.units());
    connection->StartWorkers(static_cast<int>(at_once), setup.threads(), log_folder);
  }
  absl::StatusOr<ExitStatus> status = Follow(arguments, *connection, job, connection->is_local());
  if (http && !Interrupted()) std::this_thread::sleep_for(kDashboardFarewell);
  return status;
}

absl::StatusOr<ExitStatus> Follow(const Arguments& arguments, ControlConnection& connection,
                                  v1::Job job, bool runs_here) {
  DeferInterrupt();
  Progress progress([&] { return connection.Slots(); });
  const bool followed = MayGoOn(job.state());
  const absl::Status watched = WatchToEnd(connection, job, runs_here, progress);
  progress.Clear();
  connection.workers().Stop();
  if (absl::IsNotFound(watched)) {
    return Broken(
        "the job that this command followed was deleted, or lost when a backup was "
        "restored: {}",
        MessageOf(watched));
  }
  if (!watched.ok()) {
    return Broken("{}\nto go on: {}", MessageOf(watched),
                  connection.CommandFor(runs_here ? "resume" : "watch", job.id()));
  }
  if (MayGoOn(job.state()) && !runs_here) {
    PrintNotice(fmt::format(
        "job {} goes on without this command\nto resume watching: {}\nto end it: {}", job.id(),
        connection.CommandFor("watch", job.id()), connection.CommandFor("cancel", job.id())));
    return kExitInterrupted;
  }
  // Only a watch that has ended gives the report.
  if (MayGoOn(job.state()) || !followed) {
    ASSIGN_OR_RETURN(v1::Job whole, connection.control().Get(job.id()));
    RETURN_IF_ERROR(CheckSameJob(job, whole));
    job = std::move(whole);
  }
  const bool interrupted = job.state() == v1::JOB_STATE_RUNNING;
  if (interrupted) job.set_state(v1::JOB_STATE_INTERRUPTED);

  ASSIGN_OR_RETURN(const bool printed_report, PrintEnd(arguments, connection.control(), job));
  // The report has the warnings and the error, so they go to standard error too only if it is not
  // there to be read.
  const bool report_is_seen = printed_report && isatty(STDOUT_FILENO) != 0;
  if (!report_is_seen) progress.ShowWarnings(job);
  if (job.state() == v1::JOB_STATE_FINISHED) {
    if (job.verdict() == v1::VERDICT_FAILED) return kExitTestFailed;
    return job.verdict() == v1::VERDICT_INCONCLUSIVE ? kExitInconclusive : kExitDone;
  }
  if (!report_is_seen && !job.error().empty()) PrintNotice("error: " + job.error());
  const std::string output =
      arguments.Has(kResultFlag) ? " --output " + ShellWord(arguments.Last(kResultFlag)->text) : "";
  PrintNotice(MayResume(job)
                  ? fmt::format("job {} is {}; to resume it:\n  {}{}", job.id(), OutcomeWord(job),
                                connection.CommandFor("resume", job.id()), output)
                  : fmt::format("job {} is {}; mend the cause, and start a new job", job.id(),
                                OutcomeWord(job)));
  return interrupted || job.state() == v1::JOB_STATE_PAUSED ? kExitInterrupted : kExitBroken;
}

}  // namespace leitai
