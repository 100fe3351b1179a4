// The commands about jobs that exist.
#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/follow.h"
#include "cli/commands/job_action.h"
#include "cli/dashboard/html_report.h"
#include "cli/job/job_flags.h"
#include "cli/job/settings_file.h"
#include "cli/output/job_json.h"
#include "cli/output/job_text.h"
#include "cli/output/junit.h"
#include "cli/output/output_file.h"
#include "cli/output/reproduce.h"
#include "coordinator/jobs/game_plan.h"

namespace leitai {
namespace {

absl::StatusOr<ExitStatus> ListJobs(const Arguments& arguments) {
  std::vector<v1::Job> jobs;
  if (!HasNoDataFolder(arguments)) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments));
    ASSIGN_OR_RETURN(jobs, venue->control().List());
  }
  Json json = {{"jobs", Json::array()}};
  for (const v1::Job& job : jobs) json["jobs"].push_back(JobJson(job));
  return PrintResult(arguments, json, JobListText(jobs));
}

const Flag kShowEnvFlag = {"show-env", "",
                           "show the values of env= too; it takes an admin's token"};

absl::StatusOr<v1::Job> GetJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  ASSIGN_OR_RETURN(const bool show_env, arguments.Switch(kShowEnvFlag.name));
  return show_env ? venue.control().GetWithEnvironment(id) : venue.control().Get(id);
}

absl::StatusOr<ExitStatus> ShowJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  ASSIGN_OR_RETURN(const v1::Job job, GetJob(arguments, venue, id));
  return PrintJob(arguments, job);
}

absl::StatusOr<ExitStatus> WatchJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  ASSIGN_OR_RETURN(v1::Job job, venue.control().Get(id));
  return Follow(arguments, venue, std::move(job), false);
}

absl::StatusOr<ExitStatus> ResumeJob(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
  return StartAndFollow(arguments, [&](ControlClient& control) { return control.Resume(id); });
}

absl::StatusOr<ExitStatus> ExtendJob(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
  if (!arguments.Has("games")) return BadInput("say how many games to add, with --games");
  ASSIGN_OR_RETURN(const auto games, arguments.Int("games", 1, 2 * kMostPairs));
  v1::ExtendJobRequest request;
  request.set_id(id);
  request.set_games(*games);
  request.set_reuse_openings(arguments.Has("reuse-openings"));
  return StartAndFollow(arguments, [&](ControlClient& control) { return control.Extend(request); });
}

absl::StatusOr<std::string> ReportText(const v1::Job& job, std::string_view format) {
  if (format == "csv") {
    if (job.has_speed()) return SpeedCsv(job.speed());
    return BadInput("only a speed job's report is a table; `job export` writes games as CSV");
  }
  if (format == "settings") {
    if (!job.has_tune()) return BadInput("only a tuning job's result is settings");
    return SettingsFileText(fmt::format("Tuned by SPSA in {}.", Count(job.games(), "game")),
                            ResultOfTuning(job).settings);
  }
  Document document = JobDocument(job);
  document.Add("To reproduce it:");
  document.AddVerbatim(ReproducingCommand(job.spec()));
  if (format == "html") return HtmlReport(job, document);
  return format == "junit" ? JunitText(job, document.Text()) : document.Markdown();
}

absl::StatusOr<ExitStatus> ReportJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  const std::optional<std::filesystem::path> output = arguments.Path("output");
  const std::map<std::string, std::string> by_ending = {
      {".html", "html"}, {".xml", "junit"}, {".csv", "csv"}, {".toml", "settings"}};
  ASSIGN_OR_RETURN(std::string format,
                   arguments.Choice("format", {"markdown", "html", "junit", "csv", "settings"}));
  if (const auto named = by_ending.find(Lower(output.value_or("").extension().string()));
      named != by_ending.end() && !arguments.Has("format"))
    format = named->second;
  ASSIGN_OR_RETURN(const v1::Job job, GetJob(arguments, venue, id));
  ASSIGN_OR_RETURN(const std::string text, ReportText(job, format));
  RETURN_IF_ERROR(OutputFile::WriteWhole(output, text));
  return kExitDone;
}

absl::StatusOr<ExitStatus> PrintStopped(const Arguments& arguments,
                                        const absl::StatusOr<v1::Job>& job) {
  RETURN_IF_ERROR(job.status());
  return PrintResult(arguments, JobJson(*job),
                     fmt::format("Job {}: {}, {} kept\n", job->id(), StateName(job->state()),
                                 Count(job->games(), "game")));
}

absl::StatusOr<ExitStatus> CancelJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  return PrintStopped(arguments, venue.control().Cancel(id));
}

absl::StatusOr<ExitStatus> PauseJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  return PrintStopped(arguments, venue.control().Pause(id));
}

absl::StatusOr<ExitStatus> SetJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  v1::UpdateJobRequest request;
  RETURN_IF_ERROR(ReadShare(arguments, request));
  if (request.ByteSizeLong() == 0) return BadInput("give --priority or --share");
  request.set_id(id);
  ASSIGN_OR_RETURN(const v1::Job job, venue.control().Update(request));
  return PrintResult(
      arguments, JobJson(job),
      fmt::format("Job {}: priority {}, share {}\n", id, job.spec().placement().priority(),
                  job.spec().placement().share()));
}

absl::StatusOr<ExitStatus> DiscardGames(const Arguments& arguments, Venue& venue, uint64_t id) {
  if (!arguments.Has("worker")) return BadInput("say whose games to discard, with --worker");
  const std::string worker = arguments.Text("worker");
  ASSIGN_OR_RETURN(const v1::Job job, venue.control().Discard(id, worker));
  std::string text =
      fmt::format("Job {}: {} of worker {} discarded\n", id,
                  Count(job.incidents().discarded_units().at(worker), "unit"), Printable(worker));
  if (job.state() != v1::JOB_STATE_RUNNING && job.state() != v1::JOB_STATE_FINISHED)
    text += fmt::format("To play them again: {}\n", venue.CommandFor("resume", id));
  return PrintResult(arguments, JobJson(job), text);
}

absl::StatusOr<ExitStatus> DeleteJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  RETURN_IF_ERROR(venue.control().Delete(id));
  return PrintResult(arguments, {{"id", id}}, fmt::format("Job {} is deleted\n", id));
}

}  // namespace

Command JobCommand() {
  const Flags usual = VenueFlags() + Flags{kJsonFlag};
  return {
      .name = "job",
      .summary = "List, show, change or export jobs",
      .example = "leitai job list",
      .subcommands = {
          {.name = "list",
           .summary = "List the jobs",
           .example = "leitai job list",
           .flags = usual,
           .run = ListJobs},
          {.name = "show",
           .summary = "Print a job's report as it stands",
           .example = "leitai job show 1 --json",
           .operands = kAnyJob,
           .flags = Flags{kShowEnvFlag} + usual,
           .run = AtVenue(ShowJob)},
          {.name = "watch",
           .summary = "Follow a running job, then print its report",
           .example = "leitai job watch 1",
           .operands = kAnyJob,
           .flags = usual,
           .run = AtVenue(WatchJob)},
          {.name = "resume",
           .summary = "Play on a job that was interrupted, paused, failed or cancelled",
           .example = "leitai job resume 1",
           .operands = kNamedJob,
           .flags = RunningFlags(),
           .run = ResumeJob},
          {.name = "extend",
           .summary = "Add games to a tournament, to self-play, or to a test that was inconclusive",
           .example = "leitai job extend 1 --games 1000",
           .operands = kNamedJob,
           .flags = Flags{{"games", "N",
                           "games to add for each pairing, rounded up to pairs but in self-play"},
                          {"reuse-openings", "", "let a test go on past the end of its book"}} +
                    RunningFlags(),
           .run = ExtendJob},
          {.name = "report",
           .summary = "Print a job's report for a pull request, a browser or a CI system",
           .example = "leitai job report 1 --format junit",
           .operands = kAnyJob,
           .flags = Flags{{"format", "markdown|html|junit|csv|settings",
                           "the form of the report (by --output's ending, else markdown)"},
                          {"output", "FILE", "where to write (standard output)"},
                          kShowEnvFlag} +
                    VenueFlags(),
           .run = AtVenue(ReportJob)},
          {.name = "cancel",
           .summary = "Stop a job, and keep its games",
           .example = "leitai job cancel 1",
           .operands = kNamedJob,
           .flags = usual,
           .run = AtVenue(CancelJob)},
          {.name = "pause",
           .summary = "Stop a job until it is resumed; those who follow it wait",
           .example = "leitai job pause 1",
           .operands = kNamedJob,
           .flags = usual,
           .run = AtVenue(PauseJob)},
          {.name = "set",
           .summary = "Change a job's priority or share",
           .example = "leitai job set 1 --priority 5",
           .operands = kNamedJob,
           .flags = ShareFlags() + usual,
           .run = AtVenue(SetJob)},
          {.name = "discard",
           .summary = "Stop counting a worker's games, and have others play them again",
           .example = "leitai job discard 1 --worker node7",
           .operands = kNamedJob,
           .flags = Flags{{"worker", "NAME", "the worker"}} + usual,
           .run = AtVenue(DiscardGames)},
          {.name = "delete",
           .summary = "Remove a job that is not running, with its games, for good",
           .example = "leitai job delete 1",
           .operands = kNamedJob,
           .flags = usual,
           .run = AtVenue(DeleteJob)},
          ExportCommand()}};
}

}  // namespace leitai
