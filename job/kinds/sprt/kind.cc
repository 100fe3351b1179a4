#include "job/kinds/sprt/kind.h"

#include "base/status.h"
#include "engine/game/game.h"
#include "job/games/match_flags.h"
#include "job/kinds/kind.h"
#include "job/kinds/sprt/plan.h"
#include "job/kinds/sprt/report.h"
#include "job/kinds/stages/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/options/spec_fields.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

const auto kBoundsFlag =
    ChoiceFlag({"gain", "non-regression"}, {.name = "bounds",
                                            .help = "Elo bounds of [0, 5] or of [-5, 0]",
                                            .usual = "gain",
                                            .outdates = {"elo0", "elo1"}});

const auto kElo0Flag = NumberFlag(-1000, 1000,
                                  {.name = "elo0",
                                   .help = "the Elo difference at which the test should fail",
                                   .placeholder = "ELO",
                                   .usual = "0",
                                   .field = "sprt.elo0"});

const auto kElo1Flag = NumberFlag(-1000, 1000,
                                  {.name = "elo1",
                                   .help = "the Elo difference at which the test should pass",
                                   .placeholder = "ELO",
                                   .usual = "5",
                                   .field = "sprt.elo1"});

Flags SprtFlags() {
  return HypothesisFlags() +
         Flags{PairsFlag({.name = "max-games",
                          .help = "games after which the test is inconclusive",
                          .usual = "200000",
                          .field = "sprt.max_pairs"}),
               SwitchFlag({.name = "reuse-openings",
                           .help = "go on when the book runs out, at a higher error rate",
                           .field = "sprt.reuse_openings"})};
}

absl::Status ApplyBounds(const Arguments& arguments, v1::Sprt& sprt) {
  if (arguments.Get(kBoundsFlag) != kBoundsFlag.usual) {
    const double gap = Arguments().Get(kElo1Flag);
    sprt.set_elo0(arguments.Find(kElo0Flag).value_or(-gap));
    sprt.set_elo1(arguments.Find(kElo1Flag).value_or(0));
  }
  return TermsOf(sprt).Check();
}

absl::Status ReadSprt(const JobRequest& request, Submission& submission) {
  RETURN_IF_ERROR(ApplyBounds(request.arguments, *submission.spec.mutable_sprt()));
  RETURN_IF_ERROR(ReadMatch(request.arguments, request.sources, submission));
  return request.arguments.Has(ThenFlag()) ? MakeStagesOf(request.arguments, submission.spec)
                                           : absl::OkStatus();
}

}  // namespace

Flags HypothesisFlags() {
  return {kBoundsFlag,
          kElo0Flag,
          kElo1Flag,
          NumberFlag(0, 0.5,
                     {.name = "alpha",
                      .help = "the chance of passing at elo0",
                      .placeholder = "P",
                      .usual = "0.05",
                      .field = "sprt.alpha"}),
          NumberFlag(0, 0.5,
                     {.name = "beta",
                      .help = "the chance of failing at elo1",
                      .placeholder = "P",
                      .usual = "0.05",
                      .field = "sprt.beta"}),
          ChoiceFlag({"normalized", "logistic"}, {.name = "model",
                                                  .help = "the kind of Elo in the bounds",
                                                  .usual = "normalized",
                                                  .field = "sprt.model"})};
}

absl::StatusOr<v1::Sprt> ReadHypotheses(const Arguments& arguments) {
  Submission submission;
  StoreFlags(SprtFlags(), arguments, submission);
  RETURN_IF_ERROR(ApplyBounds(arguments, *submission.spec.mutable_sprt()));
  return submission.spec.sprt();
}

v1::Sprt DefaultSprt() { return ReadHypotheses({}).value(); }

JobKind SprtKind() {
  Flag engines = kEngineOperands;
  engines.help = "the new engine, then the base";
  return {.name = "sprt",
          .command = {"sprt"},
          .purpose = kToCompare,
          .summary = "Play a new engine against a base until it is shown stronger, or not",
          .example = "leitai sprt 'src/eng,git=.,ref={HEAD,main},build=make -C src' --tc 10+0.1",
          .operands = engines,
          .flags = SprtFlags() + Flags{ThenFlag()} + MatchFlags(),
          .read = ReadSprt,
          .sample =
              [](const GameType& game) {
                return fmt::format(
                    "nodes = 5000\nelo1 = 10\nengines = [\"{0}\", \"{0},reductions=off\"]\n",
                    game.strongest_engine);
              },
          .takes_sweeps = true,
          .make = MakeSprt,
          .extent = SprtExtent,
          .add_json = AddSprtJobJson,
          .add_results = AddSprtResults,
          .roles = TestRoles()};
}

}  // namespace leitai
