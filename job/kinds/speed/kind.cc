#include "job/kinds/speed/kind.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/suite.h"
#include "fmt/ranges.h"
#include "job/games/job_book.h"
#include "job/games/match_flags.h"
#include "job/kinds/kind.h"
#include "job/kinds/speed/plan.h"
#include "job/kinds/speed/report.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

const TypedFlag<std::set<int>> kDepthsFlag(
    {.name = "depths",
     .help = "the depths, such as 1-6 or 4,6,8",
     .placeholder = "LIST",
     .otherwise = "1-5, or with --budget all that fit",
     .stored = [](const v1::JobSpec& spec) { return DepthsTexts(spec.speed()); }},
    ParseDepths);

const Flag kPositionsFlag =
    PathFlag({.name = "positions",
              .help = "a book of positions",
              .otherwise = kSuiteName,
              .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                if (spec.openings().book().name() == kSuiteName) return {};
                return {spec.openings().book().path()};
              }});

const auto kBudgetFlag = TimeFlag({.name = "budget",
                                   .help = "report the deepest depth whose mean time fits this",
                                   .field = "speed.budget"});

const auto kCutoffFlag = TimeFlag({.name = "cutoff",
                                   .help = "give up on a search after this long",
                                   .otherwise = "5s, or 5 budgets",
                                   .field = "speed.cutoff"});

absl::Status ReadSpeed(const JobRequest& request, Submission& submission) {
  const Arguments& arguments = request.arguments;
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game,
                   ReadGameAndEngines(arguments, request.sources, submission));
  v1::Speed& speed = *submission.spec.mutable_speed();
  const std::optional<Duration> budget = arguments.Find(kBudgetFlag);
  const std::set<int> depths =
      arguments.Find(kDepthsFlag)
          .value_or(*ParseDepths(fmt::format("1-{}", budget ? kMaxDepth : 5)));
  speed.mutable_depths()->Assign(depths.begin(), depths.end());
  // One position may take several times the mean.
  const Duration past_budget = 5 * budget.value_or(1s);
  if (!arguments.Has(kCutoffFlag)) {
    *speed.mutable_cutoff() =
        ToWire(arguments.Has(kDepthsFlag) ? std::max<Duration>(past_budget, 5s) : past_budget);
  }
  if (const auto positions = arguments.Path(kPositionsFlag))
    return ReadBookInto(*game, *positions, std::nullopt, request.sources, submission);
  submission.spec.mutable_openings()->mutable_book()->set_name(kSuiteName);
  ASSIGN_OR_RETURN(submission.book, PositionSuite(*game));
  return absl::OkStatus();
}

v1::Workload SpeedWorkload(const v1::JobSpec& spec) {
  v1::Workload workload;
  workload.set_alone(true);
  workload.set_varies(true);
  workload.set_programs_at_once(std::ranges::count_if(spec.engines(), &v1::Engine::has_program));
  if (!spec.speed().depths().empty()) workload.set_depth(*spec.speed().depths().rbegin());
  return workload;
}

}  // namespace

absl::StatusOr<std::set<int>> ParseDepths(std::string_view text) {
  std::set<int> depths;
  for (const std::string_view part : Split(text, ',')) {
    const size_t dash = part.find('-');
    ASSIGN_OR_RETURN(const int first, ParseInt(part.substr(0, dash), 1, kMaxProgramDepth));
    ASSIGN_OR_RETURN(const int last, ParseInt(part.substr(dash + 1), first, kMaxProgramDepth));
    for (int depth = first; depth <= last; ++depth) depths.insert(depth);
  }
  return depths;
}

std::vector<std::string> DepthsTexts(const v1::Speed& speed) {
  const auto& depths = speed.depths();
  if (depths.empty()) return {};
  const bool has_no_gap = std::cmp_equal(*depths.rbegin() - depths[0] + 1, depths.size());
  return {has_no_gap ? fmt::format("{}-{}", depths[0], *depths.rbegin())
                     : fmt::format("{}", fmt::join(depths, ","))};
}

JobKind SpeedKind() {
  return {
      .name = "speed",
      .command = {"speed"},
      .purpose = kToCompare,
      .summary = "Time engines to each depth, and compare the others with the first",
      .example = "leitai speed --game xiangqi classic classic,threats=on --depths 1-6",
      .flags =
          Flags{
              kDepthsFlag, kPositionsFlag, BookEncodingFlag(), kBudgetFlag, kCutoffFlag,
              PercentFlag(
                  100, {.name = "max-slowdown",
                        .help = "fail if an engine takes more than this much longer than the first",
                        .field = "speed.max_slowdown"}),
              PercentFlag(1, {.name = "precision",
                              .help = "take samples until each ratio is known this well",
                              .usual = "1%",
                              .field = "speed.precision"}),
              IntegerFlag(1, kMaxSamples,
                          {.name = "max-samples",
                           .help = "stop at this many samples in any case",
                           .usual = "1000",
                           .field = "speed.max_samples"}),
              TimeFlag({.name = "max-time",
                        .help = "stop after this long, once there are 20 samples",
                        .usual = "45s",
                        .field = "speed.max_time"})} +
          EngineJobFlags(),
      .report_flags = {kCsvFlag},
      .read = ReadSpeed,
      .sample =
          [](const GameType& game) {
            return fmt::format("depths = \"1-6\"\nengines = [\"{0}\", \"{0},pvs=off\"]\n",
                               game.strongest_engine);
          },
      .takes_sweeps = true,
      .has_games = false,
      .workload = SpeedWorkload,
      .make = MakeSpeed,
      .extent =
          [](const v1::Job& job) {
            Extent extent{.text = Amount(job.units(), "sample")};
            if (std::ranges::count(job.remarks(), kNeedsMoreTime, &v1::Remark::code) == 0)
              extent.status =
                  "for up to about " + DurationText(FromWire(job.spec().speed().max_time()));
            return extent;
          },
      .add_json = AddSpeedJson,
      .add_results = AddSpeedResults,
      .result = ResultFormat{.name = "csv", .extension = ".csv", .make = SpeedCsv}};
}

}  // namespace leitai
