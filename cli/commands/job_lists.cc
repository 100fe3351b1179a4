// The commands that go over many jobs: `job list` and `ratings`.
#include <memory>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_action.h"
#include "job/job_filter.h"
#include "job/job_json.h"
#include "job/job_report.h"
#include "job/ratings/ratings_report.h"
#include "job/report/figures.h"
#include "job/report/render.h"

namespace leitai {
namespace {

const auto kGrepFlag = TextFlag(
    {.name = "grep",
     .help = "only jobs with this in their name or note, or in an engine's name or commit"});
const auto kKindFilterFlag = TextFlag(
    {.name = "kind", .help = "only jobs of this kind, such as sprt", .placeholder = "KIND"});
const auto kStateFilterFlag = TextFlag({.name = "state",
                                        .help = "only jobs in this state, or with this verdict",
                                        .placeholder = "STATE"});
const auto kEngineFilterFlag = TextFlag(
    {.name = "engine",
     .help = "only jobs with this engine: part of its name, or the start of its version or commit",
     .placeholder = "NAME"});
const auto kLastJobsFlag =
    IntegerFlag(1, INT64_MAX, {.name = "last", .help = "only the newest of those that match"});
const auto kAllJobsFlag = SwitchFlag({.name = "all",
                                      .help = "also list the jobs that workflows made",
                                      .otherwise = "only with --json"});

const auto kRatedJobs = IntegerFlag(1, INT64_MAX,
                                    {.name = "ids",
                                     .help = "the jobs to rate; a workflow stands for its jobs",
                                     .placeholder = "ID",
                                     .otherwise = "all",
                                     .repeatable = true});
const auto kRatingAnchorFlag = TextFlag({.name = "anchor",
                                         .help = "the name, version or commit that is rated 0",
                                         .placeholder = "NAME",
                                         .otherwise = "the mean is"});

std::string JobListText(const std::vector<v1::Job>& jobs) {
  constexpr size_t kMaxAnswerBytes = 80;
  Table table{{Numbers("Job"),
               {"State"},
               {"Kind"},
               {"Game"},
               Numbers("Played"),
               {"Created"},
               {"Name"},
               {"Elo"},
               {"Result"},
               {"Note"}}};
  for (const v1::Job& job : jobs) {
    const Report report = JobReport(job);
    const auto elo =
        std::ranges::find(report.facts, "Elo", [](const Fact& fact) { return fact.label.text; });
    const std::string figure = elo == report.facts.end() ? "" : elo->value.English();
    table.rows.push_back(
        {std::to_string(job.id()), report.outcome,
         job.parent() == 0 ? report.kind : fmt::format("{} (of {})", report.kind, job.parent()),
         job.spec().game(), ExtentOf(job).text, TimeText(job.create_time()),
         Printable(report.title.English(), kMaxAnswerBytes / 2),
         figure.substr(0, figure.find(" (")), Printable(report.answer.English(), kMaxAnswerBytes),
         Printable(job.spec().note(), kMaxAnswerBytes / 2)});
  }
  return TerminalTable(table);
}

absl::StatusOr<ExitStatus> ListJobs(const Arguments& arguments) {
  v1::JobFilter filter;
  filter.set_text(arguments.Get(kGrepFlag));
  filter.set_kind(arguments.Get(kKindFilterFlag));
  filter.set_state(arguments.Get(kStateFilterFlag));
  filter.set_engine(arguments.Get(kEngineFilterFlag));
  const bool is_filtered = filter.ByteSizeLong() > 0;
  filter.set_last(arguments.Get(kLastJobsFlag));
  filter.set_only_top_level(!arguments.Find(kAllJobsFlag).value_or(arguments.Get(kJsonFlag)));
  if (!IsUtf8(filter.text() + filter.engine()))
    return BadInput("what is searched for is not UTF-8 text");
  RETURN_IF_ERROR(CheckFilter(filter));
  std::vector<v1::Job> jobs;
  if (!HasNoDataFolder(arguments)) {
    ASSIGN_OR_RETURN(const std::unique_ptr<ControlConnection> connection,
                     ControlConnection::Open(arguments));
    ASSIGN_OR_RETURN(jobs, connection->control().List(filter, !arguments.Get(kJsonFlag)));
  }
  Json json = {{"jobs", Json::array()}};
  if (!arguments.Get(kJsonFlag))
    return PrintResult(arguments, json,
                       !jobs.empty() ? JobListText(jobs)
                       : is_filtered ? "No job matches.\n"
                                     : "There are no jobs.\n");
  for (const v1::Job& job : jobs) json["jobs"].push_back(JobJson(job));
  return PrintResult(arguments, json, "");
}

absl::StatusOr<ExitStatus> ShowRatings(const Arguments& arguments) {
  v1::GetRatingsRequest request;
  for (const Given& given : arguments.All(kRatedJobs))
    request.add_ids(*kRatedJobs.parse(given.text));
  request.set_anchor(Printable(arguments.Get(kRatingAnchorFlag)));
  v1::GetRatingsResponse ratings;
  if (!HasNoDataFolder(arguments)) {
    ASSIGN_OR_RETURN(const std::unique_ptr<ControlConnection> connection,
                     ControlConnection::Open(arguments));
    ASSIGN_OR_RETURN(ratings, connection->control().Ratings(request));
  } else if (request.ByteSizeLong() > 0) {
    return BadInput("there are no jobs in {}", DataFolderOf(arguments).string());
  }
  if (!arguments.Get(kJsonFlag))
    return PrintResult(arguments, {}, TerminalReport(RatingsReport(ratings)));
  Json json = RatingsJson(ratings);
  AddRemarksJson(std::vector(ratings.remarks().begin(), ratings.remarks().end()), json);
  return PrintResult(arguments, json, "");
}

}  // namespace

Command ListJobsCommand() {
  return {.name = "list",
          .summary = "List the jobs with their results",
          .example = "leitai job list --kind sprt --state passed --last 10",
          .flags = Flags{kGrepFlag, kKindFilterFlag, kStateFilterFlag, kEngineFilterFlag,
                         kLastJobsFlag, kAllJobsFlag} +
                   ConnectionFlags() + Flags{kJsonFlag},
          .run = ListJobs};
}

Command RatingsCommand() {
  return {
      .name = "ratings",
      .summary = "Rate every version from the stored games, in one list for each set of conditions",
      .example = "leitai ratings --anchor classic",
      .operands = kRatedJobs,
      .flags = Flags{kRatingAnchorFlag} + ConnectionFlags() + Flags{kJsonFlag},
      .run = ShowRatings};
}

}  // namespace leitai
