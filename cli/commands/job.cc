// The commands about jobs that exist.
#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/commands/follow.h"
#include "cli/commands/job_action.h"
#include "cli/output/output_file.h"
#include "cli/output/print.h"
#include "coordinator/client/control_client.h"
#include "dashboard/routes/html_report.h"
#include "job/games/game_plan.h"
#include "job/games/match_flags.h"
#include "job/games/score_split.h"
#include "job/job_file.h"
#include "job/job_json.h"
#include "job/job_report.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/outcome.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "job/report/text_table.h"
#include "job/spec/job_reader.h"
#include "job/spec/program_check.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

const auto kShowEnvFlag = SwitchFlag(
    {.name = "show-env", .help = "show the values of env= too; it takes an admin's token"});
const auto kMoreGamesFlag =
    IntegerFlag(1, 2 * kMaxPairs,
                {.name = "games",
                 .help = "games to add for each pairing, rounded up to pairs but in self-play"});
const auto kMoreGenerationsFlag =
    IntegerFlag(1, 1000, {.name = "generations", .help = "generations to add to `evolve`"});
const auto kReuseOpeningsFlag =
    SwitchFlag({.name = "reuse-openings", .help = "let a test go on past the end of its book"});
const auto kDiscardedWorkerFlag = TextFlag(
    {.name = "worker", .help = "the worker whose games to discard", .placeholder = "NAME"});
const Flag kReportPathFlag =
    PathFlag({.name = "output", .help = "where to write", .otherwise = "standard output"});

const auto kSplitFlag =
    ChoiceFlag(SplitNames(), {.name = "by", .help = "split an engine's score by this"});
const auto kSplitEngineFlag = TextFlag({.name = "engine",
                                        .help = "whose score to split",
                                        .placeholder = "NAME",
                                        .otherwise = "the first engine's",
                                        .needs = &kSplitFlag});

// The forms of a report, and those of the kinds' results, by their names. Each has a file's ending.
std::vector<std::pair<std::string, std::string>> ReportFormats() {
  std::vector<std::pair<std::string, std::string>> formats = {
      {"markdown", ".md"}, {"html", ".html"}, {"junit", ".xml"}};
  for (const JobKind& kind : JobKinds()) {
    if (kind.result &&
        std::ranges::count(formats, std::pair(kind.result->name, kind.result->extension)) == 0)
      formats.emplace_back(kind.result->name, kind.result->extension);
  }
  return formats;
}

TypedFlag<std::string> ReportFormatFlag() {
  std::vector<std::string> names;
  for (const auto& [name, ending] : ReportFormats()) names.push_back(name);
  return ChoiceFlag(names, {.name = "format",
                            .help = "the form of the report, or of the job's result",
                            .otherwise = "by --output's ending, else markdown"});
}

absl::StatusOr<v1::Job> GetJob(const Arguments& arguments, ControlConnection& connection,
                               uint64_t id) {
  return arguments.Get(kShowEnvFlag) ? connection.control().GetWithEnvironment(id)
                                     : connection.control().Get(id);
}

absl::StatusOr<ExitStatus> ShowJob(const Arguments& arguments, ControlConnection& connection,
                                   uint64_t id) {
  ASSIGN_OR_RETURN(const v1::Job job, GetJob(arguments, connection, id));
  if (!arguments.Get(kPrintJobFlag)) return PrintJob(arguments, job);
  ASSIGN_OR_RETURN(const WrittenJob written,
                   At(fmt::format("job {}", job.id()), WrittenJobOf(WithBookFile(job))));
  ASSIGN_OR_RETURN(const std::string text, JobFileText(*written.kind, written.arguments));
  const std::string first = BookExportFor(job, text);
  RETURN_IF_ERROR(Print((first.empty() ? "" : "# First: " + first) + text));
  return kExitDone;
}

absl::StatusOr<ExitStatus> WatchJob(const Arguments& arguments, ControlConnection& connection,
                                    uint64_t id) {
  ASSIGN_OR_RETURN(v1::Job job, connection.control().Get(id));
  return Follow(arguments, connection, std::move(job), false);
}

absl::StatusOr<ExitStatus> ResumeJob(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
  return StartAndFollow(arguments, [&](ControlClient& control) { return control.Resume(id); });
}

absl::StatusOr<ExitStatus> ExtendJob(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
  if (arguments.Has(kMoreGamesFlag) == arguments.Has(kMoreGenerationsFlag))
    return BadInput("say how many games to add, with --games; or for `evolve`, --generations");
  v1::ExtendJobRequest request;
  request.set_id(id);
  request.set_games(arguments.Get(kMoreGamesFlag));
  request.set_generations(arguments.Get(kMoreGenerationsFlag));
  request.set_reuse_openings(arguments.Get(kReuseOpeningsFlag));
  return StartAndFollow(arguments, [&](ControlClient& control) { return control.Extend(request); });
}

absl::StatusOr<std::string> ReportText(const Arguments& arguments, const v1::Job& job,
                                       const std::string& format, JobReader& jobs) {
  Report report = FullJobReport(job);
  Json json = JobJson(job);
  if (const std::optional<std::string> by = arguments.Find(kSplitFlag)) {
    ASSIGN_OR_RETURN(ScoreSplit split, SplitScore(job, jobs, *by, arguments.Get(kSplitEngineFlag)));
    report.sections.insert(report.sections.begin(), std::move(split.section));
    json["split"] = std::move(split.json);
  }
  if (arguments.Get(kJsonFlag)) {
    if (arguments.Has(ReportFormatFlag())) return BadInput("give --format or --json, but not both");
    return JsonText(json, 2);
  }
  if (format == "json") return JsonText(json, 2);
  if (format == "markdown") return MarkdownReport(report);
  if (format == "junit") return JunitReport(report);
  if (format == "html") return HtmlReport(job, report);
  if (arguments.Has(kSplitFlag))
    return BadInput("--by goes with a report, and not with {}", format);
  std::vector<std::string> kinds;
  for (const JobKind& kind : JobKinds()) {
    if (kind.result && kind.result->name == format) kinds.push_back(kind.name);
  }
  return BadInput("only a {} job's result is {}; `job export` writes games and books",
                  Join(kinds, " or "), format);
}

// The format that a file's ending implies, for a job that has this result.
std::string FormatFor(const std::filesystem::path& path, const std::optional<ResultFormat>& own) {
  const std::string ending = Lower(path.extension().string());
  const std::set<std::string> of_reports = {".md", ".html", ".xml", ".json"};
  if (own && path != "-" &&
      (own->extension.empty() ? !of_reports.contains(ending) : own->extension == ending))
    return own->name;
  if (ending == ".json") return "json";
  // Any report may be saved as plain text.
  if (ending.empty() || ending == ".txt") return "markdown";
  for (const auto& [name, extension] : ReportFormats()) {
    if (extension == ending) return name;
  }
  return "markdown";
}

absl::StatusOr<ExitStatus> ReportJob(const Arguments& arguments, ControlConnection& connection,
                                     uint64_t id) {
  const std::optional<std::filesystem::path> output = arguments.Path(kReportPathFlag);
  ASSIGN_OR_RETURN(const v1::Job job, GetJob(arguments, connection, id));
  const JobKind* kind = KindOf(job.spec());
  const std::optional<ResultFormat> result = kind == nullptr ? std::nullopt : kind->result;
  const std::string format =
      arguments.Find(ReportFormatFlag()).value_or(output ? FormatFor(*output, result) : "markdown");
  if (result && result->name == format && !arguments.Get(kJsonFlag) && !arguments.Has(kSplitFlag)) {
    ASSIGN_OR_RETURN(const ResultFile file, result->make(job, connection.control(), std::nullopt));
    RETURN_IF_ERROR(WriteResultFile(connection.control(), file, output));
    return kExitDone;
  }
  ASSIGN_OR_RETURN(const std::string text,
                   ReportText(arguments, job, format, connection.control()));
  RETURN_IF_ERROR(OutputFile::WriteWhole(output, text));
  return kExitDone;
}

absl::StatusOr<ExitStatus> PrintStopped(const Arguments& arguments,
                                        const absl::StatusOr<v1::Job>& job) {
  RETURN_IF_ERROR(job.status());
  return PrintResult(arguments, JobJson(*job),
                     fmt::format("Job {}: {}, {} kept\n", job->id(), OutcomeWord(*job),
                                 Count(job->games(), "game")));
}

absl::StatusOr<ExitStatus> CancelJob(const Arguments& arguments, ControlConnection& connection,
                                     uint64_t id) {
  return PrintStopped(arguments, connection.control().Cancel(id));
}

absl::StatusOr<ExitStatus> PauseJob(const Arguments& arguments, ControlConnection& connection,
                                    uint64_t id) {
  return PrintStopped(arguments, connection.control().Pause(id));
}

absl::StatusOr<ExitStatus> SetJob(const Arguments& arguments, ControlConnection& connection,
                                  uint64_t id) {
  v1::UpdateJobRequest request;
  if (const auto priority = arguments.Find(kPriorityFlag))
    request.set_priority(static_cast<int>(*priority));
  if (const auto share = arguments.Find(kShareFlag)) request.set_share(*share);
  if (const auto name = arguments.Find(kNameFlag)) request.set_name(*name);
  if (const auto note = arguments.Find(kNoteFlag)) request.set_note(*note);
  if (request.ByteSizeLong() == 0) return BadInput("give --name, --note, --priority or --share");
  RETURN_IF_ERROR(CheckPlainText("the name or note", request.name() + request.note()));
  request.set_id(id);
  ASSIGN_OR_RETURN(const v1::Job job, connection.control().Update(request));
  const v1::JobSpec& spec = job.spec();
  const Wording labels = List(
      {spec.name(), spec.note().empty() ? "" : "note: " + spec.note(),
       fmt::format("priority {}, share {}", spec.placement().priority(), spec.placement().share())},
      "; ");
  return PrintResult(arguments, JobJson(job), fmt::format("Job {}: {}\n", id, labels.English()));
}

absl::StatusOr<ExitStatus> DiscardGames(const Arguments& arguments, ControlConnection& connection,
                                        uint64_t id) {
  if (!arguments.Has(kDiscardedWorkerFlag))
    return BadInput("say whose games to discard, with --worker");
  const std::string worker = arguments.Get(kDiscardedWorkerFlag);
  ASSIGN_OR_RETURN(const v1::Job job, connection.control().Discard(id, worker));
  std::string text =
      fmt::format("Job {}: {} of worker {} discarded\n", id,
                  Count(job.incidents().discarded_units().at(worker), "unit"), Printable(worker));
  if (job.state() != v1::JOB_STATE_RUNNING && job.state() != v1::JOB_STATE_FINISHED)
    text += fmt::format("To play them again: {}\n", connection.CommandFor("resume", id));
  return PrintResult(arguments, JobJson(job), text);
}

absl::StatusOr<ExitStatus> DeleteJob(const Arguments& arguments, ControlConnection& connection,
                                     uint64_t id) {
  RETURN_IF_ERROR(connection.control().Delete(id));
  return PrintResult(arguments, {{"id", id}}, fmt::format("Job {} is deleted\n", id));
}

}  // namespace

Command JobCommand() {
  const Flags usual = ConnectionFlags() + Flags{kJsonFlag};
  return {.name = "job",
          .summary = "List, show, change or export jobs",
          .example = "leitai job list",
          .subcommands = {
              ListJobsCommand(),
              {.name = "show",
               .summary = "Print a job's report as it stands",
               .example = "leitai job show 1 --json",
               .operands = kAnyJob,
               .flags = Flags{kShowEnvFlag, kPrintJobFlag} + usual,
               .run = Connected(ShowJob)},
              {.name = "watch",
               .summary = "Follow a running job, then print its report",
               .example = "leitai job watch 1",
               .operands = kAnyJob,
               .flags = Flags{kResultFlag} + usual,
               .run = Connected(WatchJob)},
              {.name = "resume",
               .summary = "Play on a job that was interrupted, paused, cancelled or broken",
               .example = "leitai job resume 1",
               .operands = kNamedJob,
               .flags = Flags{kResultFlag} + RunningFlags(),
               .run = ResumeJob},
              RerunCommand(),
              {.name = "extend",
               .summary =
                   "Add games to a tournament, self-play or inconclusive test, or add generations",
               .example = "leitai job extend 1 --games 1000",
               .operands = kNamedJob,
               .flags =
                   Flags{kMoreGamesFlag, kMoreGenerationsFlag, kReuseOpeningsFlag} + RunningFlags(),
               .run = ExtendJob},
              {.name = "report",
               .summary = "Print a job's report for a pull request, a browser or a CI system",
               .example = "leitai job report 1 --format junit",
               .operands = kAnyJob,
               .flags = Flags{ReportFormatFlag(), kSplitFlag, kSplitEngineFlag, kReportPathFlag,
                              kShowEnvFlag} +
                        usual,
               .run = Connected(ReportJob)},
              {.name = "cancel",
               .summary = "Stop a job, and keep its games",
               .example = "leitai job cancel 1",
               .operands = kNamedJob,
               .flags = usual,
               .run = Connected(CancelJob)},
              {.name = "pause",
               .summary = "Stop a job until it is resumed; those who follow it wait",
               .example = "leitai job pause 1",
               .operands = kNamedJob,
               .flags = usual,
               .run = Connected(PauseJob)},
              {.name = "set",
               .summary = "Change a job's name, note, priority or share",
               .example = "leitai job set 1 --priority 5",
               .operands = kNamedJob,
               .flags = Flags{kNameFlag, kNoteFlag, kPriorityFlag, kShareFlag} + usual,
               .run = Connected(SetJob)},
              {.name = "discard",
               .summary = "Stop counting a worker's games, and have others play them again",
               .example = "leitai job discard 1 --worker node7",
               .operands = kNamedJob,
               .flags = Flags{kDiscardedWorkerFlag} + usual,
               .run = Connected(DiscardGames)},
              {.name = "delete",
               .summary = "Remove a job that is not running, with its games, for good",
               .example = "leitai job delete 1",
               .operands = kNamedJob,
               .flags = usual,
               .run = Connected(DeleteJob)},
              ExportCommand()}};
}

}  // namespace leitai
