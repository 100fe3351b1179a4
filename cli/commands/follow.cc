#include "cli/commands/follow.h"

#include <unistd.h>

#include <thread>

#include "base/backoff.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/client/interrupt.h"
#include "cli/commands/commands.h"
#include "cli/dashboard/serving.h"
#include "cli/job/job_file.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
#include "cli/output/progress.h"
#include "proto/wire/convert.h"
#include "worker/agent/memory_shares.h"

namespace leitai {
namespace {

constexpr int kMostConcurrency = 1024;
// Long enough for an open page to ask once more, and get the job's end.
constexpr Duration kDashboardFarewell = 2s;

// After a backup is restored, a later job may get the number of one that the backup lacks.
absl::Status CheckSameJob(const v1::Job& job, const v1::Job& update) {
  if (update.key() == job.key()) return absl::OkStatus();
  return absl::NotFoundError(fmt::format("job {} is now another job", job.id()));
}

// Keeps `job` up to date, also across a restart of the coordinator. A job that runs here ends with
// a pause, since no one else could make this command play on.
absl::Status WatchToEnd(Venue& venue, v1::Job& job, bool runs_here, Progress& progress) {
  const auto goes_on = [&] {
    return runs_here ? job.state() == v1::JOB_STATE_RUNNING : MayGoOn(job.state());
  };
  Backoff backoff;
  for (std::optional<TimePoint> lost; goes_on(); backoff.Wait(&Interrupted())) {
    absl::Status status = venue.control().Watch(job.id(), [&](const v1::Job& update) {
      RETURN_IF_ERROR(CheckSameJob(job, update));
      lost.reset();
      backoff = {};
      job = update;
      if (goes_on()) progress.Show(job);
      return MayGoOn(job.state()) && !goes_on() ? absl::CancelledError() : venue.workers().health();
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
  const bool remote = arguments.Has("coordinator");
  if (!remote && arguments.Has("detach")) {
    return BadInput("--detach needs --coordinator, since a local job ends with its command");
  }
  if (!remote && arguments.Has("request-id")) return BadInput("--request-id needs --coordinator");
  if (remote && arguments.Has("http"))
    return BadInput("with --coordinator, give --http to the coordinator");
  if (remote && arguments.Has(kLogEnginesFlag.name)) {
    return BadInput("with --coordinator, give --log-engines to the workers");
  }
  return absl::OkStatus();
}

}  // namespace

Flags RunningFlags() {
  return Flags{kConcurrencyFlag, kLogEnginesFlag} + DashboardFlags(false) + VenueFlags() +
         Flags{{"detach", "", "with --coordinator: start the job and return"}, kJsonFlag};
}

absl::StatusOr<ExitStatus> PrintJob(const Arguments& arguments, const v1::Job& job,
                                    ExitStatus status) {
  const bool as_csv = arguments.Has(kCsvFlag.name);
  return PrintResult(arguments, JobJson(job),
                     as_csv ? SpeedCsv(job.speed()) : JobDocument(job).Text(), status);
}

absl::StatusOr<ExitStatus> StartAndFollow(
    const Arguments& arguments,
    const std::function<absl::StatusOr<v1::Job>(ControlClient&)>& start) {
  RETURN_IF_ERROR(CheckLocalFlags(arguments));
  ASSIGN_OR_RETURN(const auto concurrency,
                   arguments.Int(kConcurrencyFlag.name, 1, kMostConcurrency));
  ASSIGN_OR_RETURN(const bool detach, arguments.Switch("detach"));
  const auto log_folder = arguments.Path(kLogEnginesFlag.name);
  if (log_folder) RETURN_IF_ERROR(CreateFolders(*log_folder));
  ASSIGN_OR_RETURN(const std::optional<WebOptions> http, ReadWebOptions(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments, http));
  DeferInterrupt();
  ASSIGN_OR_RETURN(const v1::Job job, start(venue->control()));
  PrintNotice(fmt::format("job {}, seed {}", job.id(), job.spec().seed()));
  if (http) {
    ASSIGN_OR_RETURN(
        const std::string link,
        SignInLink(*venue->web(), *http, fmt::format("/jobs/{}", job.id()), STDERR_FILENO));
    PrintNotice("dashboard: " + link);
  }
  if (detach) {
    PrintNotice("to follow it: " + venue->CommandFor("watch", job.id()));
    return PrintJob(arguments, job);
  }
  if (venue->is_local() && job.state() == v1::JOB_STATE_RUNNING) {
    ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
    // Nothing may run beside a speed sample.
    const int64_t games =
        job.spec().has_speed() ? 1 : concurrency.value_or(UsualConcurrency(setup));
    const auto left = static_cast<int64_t>(job.planned_units() - job.units());
    venue->StartWorkers(static_cast<int>(std::min(games, left)), setup.threads(), log_folder);
  }
  absl::StatusOr<ExitStatus> status = Follow(arguments, *venue, job, venue->is_local());
  if (http && !Interrupted()) std::this_thread::sleep_for(kDashboardFarewell);
  return status;
}

absl::StatusOr<ExitStatus> Follow(const Arguments& arguments, Venue& venue, v1::Job job,
                                  bool runs_here) {
  DeferInterrupt();
  Progress progress;
  const bool followed = MayGoOn(job.state());
  const absl::Status watched = WatchToEnd(venue, job, runs_here, progress);
  progress.Clear();
  venue.workers().Stop();
  if (absl::IsNotFound(watched)) {
    return Broken(
        "the job that this command followed was deleted, or lost when a backup was "
        "restored: {}",
        MessageOf(watched));
  }
  if (!watched.ok()) {
    return Broken("{}\nto go on: {}", MessageOf(watched),
                  venue.CommandFor(runs_here ? "resume" : "watch", job.id()));
  }
  if (MayGoOn(job.state()) && !runs_here) {
    PrintNotice(fmt::format(
        "job {} goes on without this command\nto resume watching: {}\nto end it: {}", job.id(),
        venue.CommandFor("watch", job.id()), venue.CommandFor("cancel", job.id())));
    return kExitInterrupted;
  }
  // Only a watch that has ended gives the report.
  if (MayGoOn(job.state()) || !followed) {
    ASSIGN_OR_RETURN(v1::Job whole, venue.control().Get(job.id()));
    RETURN_IF_ERROR(CheckSameJob(job, whole));
    job = std::move(whole);
  }
  const bool interrupted = job.state() == v1::JOB_STATE_RUNNING;
  if (interrupted) job.set_state(v1::JOB_STATE_INTERRUPTED);

  // The report repeats warnings and the error, so they go to standard error too only if it is not
  // there to be read.
  const bool report_is_seen =
      isatty(STDOUT_FILENO) != 0 && !arguments.Has(kJsonFlag.name) && !arguments.Has(kCsvFlag.name);
  if (!report_is_seen) progress.ShowWarnings(job);
  RETURN_IF_ERROR(PrintJob(arguments, job).status());
  if (job.state() == v1::JOB_STATE_FINISHED) {
    if (job.verdict() == v1::VERDICT_FAILED) return kExitTestFailed;
    return job.verdict() == v1::VERDICT_INCONCLUSIVE ? kExitInconclusive : kExitDone;
  }
  if (!report_is_seen && !job.error().empty()) PrintNotice("error: " + job.error());
  PrintNotice(fmt::format("job {} is {}; to resume it:\n  {}", job.id(), StateName(job.state()),
                          venue.CommandFor("resume", job.id())));
  return interrupted || job.state() == v1::JOB_STATE_PAUSED ? kExitInterrupted : kExitBroken;
}

}  // namespace leitai
