#include "cli/job/speed_flags.h"

#include <set>

#include "base/text.h"
#include "cli/job/engine_spec.h"
#include "coordinator/jobs/speed.h"
#include "engine/game/suite.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// "1-6", "8" or "2,4,6-8".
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

absl::Status ReadSpeed(const Game& game, const Arguments& arguments, Submission& submission) {
  ASSIGN_OR_RETURN(const auto budget, arguments.Time("budget"));
  ASSIGN_OR_RETURN(const auto cutoff, arguments.Time("cutoff"));
  ASSIGN_OR_RETURN(const auto precision, arguments.Fraction("precision"));
  ASSIGN_OR_RETURN(const auto max_samples, arguments.Int("max-samples", 1, kMostSamples));
  ASSIGN_OR_RETURN(const auto max_time, arguments.Time("max-time"));
  ASSIGN_OR_RETURN(const auto max_slowdown, arguments.Fraction("max-slowdown"));
  ASSIGN_OR_RETURN(
      const std::set<int> depths,
      At(arguments.Has("depths") ? arguments.Find("depths")->place : "",
         ParseDepths(arguments.Text("depths", budget ? fmt::format("1-{}", kMaxDepth) : "1-5"))));
  v1::Speed& speed = *submission.spec.mutable_speed();
  speed.mutable_depths()->Assign(depths.begin(), depths.end());
  if (budget) *speed.mutable_budget() = ToWire(*budget);
  // One position may take several times the mean.
  const Duration past_budget = 5 * budget.value_or(1s);
  *speed.mutable_cutoff() = ToWire(
      cutoff.value_or(arguments.Has("depths") ? std::max<Duration>(past_budget, 5s) : past_budget));
  speed.set_precision(precision.value_or(0.01));
  speed.set_max_samples(max_samples.value_or(1000));
  *speed.mutable_max_time() = ToWire(max_time.value_or(45s));
  if (max_slowdown) speed.set_max_slowdown(*max_slowdown);

  if (const auto positions = arguments.Path("positions"))
    return ReadBookInto(game, *positions, std::nullopt, arguments.Text("encoding"), submission);
  submission.spec.mutable_openings()->mutable_book()->set_name(kSuiteName);
  ASSIGN_OR_RETURN(submission.book, PositionSuite(game));
  return absl::OkStatus();
}

}  // namespace

JobKind SpeedKind() {
  return {
      .command =
          {.name = "speed",
           .summary = "Time engines to each depth, and compare the others with the first",
           .example = "leitai speed --game xiangqi classic classic,threats=on --depths 1-6",
           .operands = kEngineOperands,
           .flags =
               Flags{{"depths", "LIST", "such as 1-6 or 4,6,8 (1-5; with --budget, all that fit)"},
                     {"positions", "FILE", "a book of positions (the built-in suite)"},
                     {"encoding", "NAME", "that book's encoding, such as gbk or big5 (detected)"},
                     {"budget", "TIME", "report the deepest depth whose mean time fits this"},
                     {"cutoff", "TIME", "give up on a search after this long (5s, or 5 budgets)"},
                     {"max-slowdown", "PERCENT",
                      "fail if an engine takes more than this longer than the first"},
                     {"precision", "PERCENT", "sample until each ratio is known this well (1%)"},
                     {"max-samples", "N", "stop at this many samples in any case (1000)"},
                     {"max-time", "TIME", "stop after this long, once there are 20 samples (45s)"},
                     kEachFlag} +
               CommonJobFlags()},
      .read = ReadSpeed,
      .report_flags = {kCsvFlag}};
}

}  // namespace leitai
