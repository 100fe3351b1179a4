#include "cli/job/sprt_flags.h"

#include "cli/job/engine_spec.h"
#include "coordinator/jobs/sprt.h"

namespace leitai {

Flags HypothesisFlags() {
  return {{"bounds", "gain|non-regression", "Elo bounds of [0, 5] or [-5, 0] (gain)"},
          {"elo0", "ELO", "the difference at which the test should fail"},
          {"elo1", "ELO", "the difference at which it should pass"},
          {"alpha", "P", "the chance of passing at elo0 (0.05)"},
          {"beta", "P", "the chance of failing at elo1 (0.05)"},
          {"model", "normalized|logistic", "the kind of Elo in the bounds (normalized)"}};
}

absl::StatusOr<v1::Sprt> ReadHypotheses(const Arguments& arguments) {
  constexpr double kNamedGap = 5;
  ASSIGN_OR_RETURN(const std::string bounds,
                   arguments.Choice("bounds", {"gain", "non-regression"}));
  ASSIGN_OR_RETURN(const std::string model, arguments.Choice("model", {"normalized", "logistic"}));
  ASSIGN_OR_RETURN(const auto elo0, arguments.Number("elo0", -1000, 1000));
  ASSIGN_OR_RETURN(const auto elo1, arguments.Number("elo1", -1000, 1000));
  ASSIGN_OR_RETURN(const auto alpha, arguments.Number("alpha", 0, 0.5));
  ASSIGN_OR_RETURN(const auto beta, arguments.Number("beta", 0, 0.5));
  const double usual_elo0 = bounds == "gain" ? 0 : -kNamedGap;
  v1::Sprt sprt;
  sprt.set_model(model == "logistic" ? v1::ELO_MODEL_LOGISTIC : v1::ELO_MODEL_NORMALIZED);
  sprt.set_elo0(elo0.value_or(usual_elo0));
  sprt.set_elo1(elo1.value_or(usual_elo0 + kNamedGap));
  sprt.set_alpha(alpha.value_or(0.05));
  sprt.set_beta(beta.value_or(0.05));
  RETURN_IF_ERROR(TermsOf(sprt).Check());
  return sprt;
}

JobKind SprtKind() {
  Flag engines = kEngineOperands;
  engines.help = "the new engine, then the base";
  return {
      .command = {.name = "sprt",
                  .summary = "Play a new engine against a base until it is shown stronger, or not",
                  .example =
                      "leitai sprt 'src/eng,git=.,ref={HEAD,main},build=make -C src' --tc 10+0.1",
                  .operands = engines,
                  .flags =
                      HypothesisFlags() +
                      Flags{{"max-games", "N", "after this many the test is inconclusive (200000)"},
                            {"reuse-openings", "",
                             "go on when the book runs out, at a higher error rate"}} +
                      MatchFlags()},
      .read = [](const Game& game, const Arguments& arguments,
                 Submission& submission) -> absl::Status {
        v1::Sprt& sprt = *submission.spec.mutable_sprt();
        ASSIGN_OR_RETURN(sprt, ReadHypotheses(arguments));
        ASSIGN_OR_RETURN(const uint64_t pairs,
                         ReadPairs(arguments, "max-games", 200'000, submission.warnings));
        ASSIGN_OR_RETURN(const bool reuse, arguments.Switch("reuse-openings"));
        sprt.set_max_pairs(pairs);
        sprt.set_reuse_openings(reuse);
        return ReadMatchFlags(game, arguments, submission);
      }};
}

}  // namespace leitai
