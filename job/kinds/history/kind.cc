#include "job/kinds/history/kind.h"

#include <string>
#include <vector>

#include "base/system/sha256.h"
#include "job/games/match_flags.h"
#include "job/kinds/build/range_flags.h"
#include "job/kinds/history/plan.h"
#include "job/kinds/history/report.h"

namespace leitai {
namespace {

const auto kFollowFlag =
    SwitchFlag({.name = "follow",
                .help = "go on to test each new commit of the branch that ends the range",
                .stored = [](const v1::JobSpec& spec) {
                  return std::vector<std::string>(spec.range().follow().empty() ? 0 : 1, "true");
                }});

Flags HistoryFlags() {
  Flags flags =
      Flags{ChoiceFlag(
                {"strength", "speed", "both"},
                {.name = "by", .help = "what to measure", .usual = "both", .field = "history.by"}),
            PairsFlag({.name = "games",
                       .help = "games for each commit against its parent",
                       .usual = "1000",
                       .field = "history.pairs"}),
            kFollowFlag} +
      RangeFlags() + MatchFlags();
  // Histories share their games only if they have one seed, so it is not drawn.
  Flag& seed = *std::ranges::find(flags, kSeedFlag.name, &Flag::name);
  seed.usual = "1";
  seed.otherwise.clear();
  return flags;
}

absl::Status NoteBookOfHistory(const JobSetup& /*setup*/, Submission& submission) {
  std::string text;
  for (const Opening& opening : submission.book)
    text += fmt::format("{};{}\n", opening.fen, opening.moves);
  submission.spec.mutable_history()->set_book_sha256(text.empty() ? "" : Sha256(text));
  return absl::OkStatus();
}

}  // namespace

JobKind HistoryKind() {
  return {.name = "history",
          .command = {"history"},
          .purpose = kToFollow,
          .summary = "Measure strength and speed along a range of commits, and mark the changes",
          .example = "leitai history 'src/eng,git=.,ref=v1.0..main,build=make -C src' --tc 10+0.1",
          .operands = RangeOperands(),
          .flags = HistoryFlags(),
          .read =
              [](const JobRequest& request, Submission& submission) {
                return ReadRange(request, request.arguments.Get(kFollowFlag), submission);
              },
          .is_workflow = true,
          .complete = NoteBookOfHistory,
          .workload = [](const v1::JobSpec& spec) { return RangeWorkload(spec.history().by()); },
          .make = MakeHistory,
          .extent = HistoryExtent,
          .add_json = AddHistoryJson,
          .add_results = AddHistoryResults,
          .roles = {Say("first commit")}};
}

}  // namespace leitai
