#include "job/kinds/sprt/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/games/game_job.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/stats/elo.h"
#include "job/stats/stopped_test.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

constexpr uint64_t kMaxLlrPoints = 256;

// The units between two points of the ratio's path. It doubles as the test grows.
uint64_t LlrSpacing(uint64_t units) { return std::bit_ceil(units / kMaxLlrPoints + 1); }

class SprtJob final : public GameJob {
 public:
  explicit SprtJob(GamePlan pairs) : GameJob(std::move(pairs)) {}

  uint64_t planned_units() const override {
    return sprt().reuse_openings()
               ? sprt().max_pairs()
               : std::min(sprt().max_pairs(), plan().BookSize().value_or(kMaxPairs));
  }

  bool Finished(uint64_t counted) const override {
    return counted >= planned_units() || OnlyRepeats() || Crossing() != v1::VERDICT_UNSPECIFIED;
  }

  bool HasVerdict() const override { return VerdictAt(Llr()) != v1::VERDICT_UNSPECIFIED; }

  bool KeepsVerdictWithout(const Pentanomial& pairs) const override {
    Pentanomial rest = tally().PentanomialOf(0);
    for (size_t i = 0; i < rest.size(); ++i) rest[i] -= std::min(rest[i], pairs[i]);
    return VerdictAt(LogLikelihoodRatio(rest, terms_)) == VerdictAt(Llr());
  }

  void WithholdVerdict(bool withheld) override { is_withheld_ = withheld; }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) override {
    absl::Status status = GameJob::Count(unit, result, repeat);
    units_ = unit + 1;
    if (LlrSpacing(units_) != LlrSpacing(unit)) {
      for (size_t i = 1; i < path_.size(); i += 2) path_[i / 2] = path_[i];
      path_.resize(path_.size() / 2);
    }
    if (units_ % LlrSpacing(units_) == 0) path_.push_back(Llr());
    return status;
  }

  std::string SaveTotals() const override {
    store::v1::SprtTally saved;
    saved.set_game_tally(GameJob::SaveTotals());
    saved.set_units(units_);
    saved.mutable_path()->Assign(path_.begin(), path_.end());
    return saved.SerializeAsString();
  }

  bool RestoreTotals(const std::string& bytes) override {
    store::v1::SprtTally saved;
    if (!saved.ParseFromString(bytes) ||
        std::cmp_not_equal(saved.path_size(), saved.units() / LlrSpacing(saved.units())) ||
        !GameJob::RestoreTotals(saved.game_tally())) {
      return false;
    }
    units_ = saved.units();
    path_.assign(saved.path().begin(), saved.path().end());
    return true;
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    if (Crossing() != v1::VERDICT_UNSPECIFIED) {
      return BadInput("the test has its verdict, and playing on would break its error rates");
    }
    if (OnlyRepeats())
      return BadInput("more games would only be repeats; start a test with more openings");
    v1::JobSpec spec = plan().setup().spec;
    v1::Sprt& longer = *spec.mutable_sprt();
    longer.set_max_pairs(planned_units() + PairsToAdd(request));
    longer.set_reuse_openings(longer.reuse_openings() || request.reuse_openings());
    if (!longer.reuse_openings() && plan().BookSize() == planned_units()) {
      return BadInput(
          "the test has played all of its book; --reuse-openings would go on, at a higher error "
          "rate");
    }
    return spec;
  }

  std::optional<std::vector<PairingResults>> RatedPairings() const override {
    std::optional<std::vector<PairingResults>> pairings = tally().RatedPairings();
    if (!pairings || pairings->empty() || Crossing() == v1::VERDICT_UNSPECIFIED) return pairings;
    const Pentanomial counts = tally().PentanomialOf(0);
    const double deviation = 2 * PairMoments(counts).second * std::sqrt(PairCount(counts));
    pairings->front().stopping_lean = Crossing() == v1::VERDICT_PASSED ? deviation : -deviation;
    return pairings;
  }

  void DescribeProgress(v1::Job& job) const override {
    GameJob::DescribeProgress(job);
    const Pentanomial counts = tally().PentanomialOf(0);
    v1::SprtReport& report = *job.mutable_sprt();
    report.set_llr(Llr());
    report.set_lower_bound(terms_.lower_bound());
    report.set_upper_bound(terms_.upper_bound());
    report.set_pairs(PairCount(counts));
    if (Finished(job.units())) {
      job.set_verdict(Crossing() == v1::VERDICT_UNSPECIFIED ? v1::VERDICT_INCONCLUSIVE
                                                            : Crossing());
    } else {
      const double most = planned_units() - job.units();
      report.set_games_left(2 * std::ceil(std::min(ExpectedPairsLeft(terms_, counts), most)));
    }
    Warn(job);
  }

  void DescribeResults(v1::Job& job) const override {
    v1::SprtReport& report = *job.mutable_sprt();
    *report.mutable_match() = ReportPairs(plan(), tally(), 1);
    if (Crossing() != v1::VERDICT_UNSPECIFIED) CorrectForStopping(*report.mutable_match());
    const auto add_point = [&](uint64_t pairs, double llr) {
      report.add_path_pairs(pairs);
      report.add_llr_path(llr);
    };
    add_point(0, 0);
    for (size_t i = 0; i < path_.size(); ++i) add_point((i + 1) * LlrSpacing(units_), path_[i]);
    if (units_ % LlrSpacing(units_) != 0) add_point(units_, Llr());
  }

 private:
  const v1::Sprt& sprt() const { return plan().setup().spec.sprt(); }

  void CorrectForStopping(v1::TournamentReport& match) const {
    const EloEstimate estimate =
        AllowForStopping(EstimateMatchup(plan(), tally(), 0), tally().PentanomialOf(0), terms_);
    if (estimate.all_pairs_alike) return;
    v1::Pairing& pairing = *match.mutable_pairings(0);
    *pairing.mutable_estimate() = ToWire(estimate);
    // The base is the anchor, so the new engine's rating is the pairing's Elo.
    for (v1::Standing& standing : *match.mutable_standings()) {
      if (standing.name() != pairing.engine()) continue;
      standing.set_elo(estimate.elo);
      standing.set_elo_error(estimate.elo_error);
    }
    if (match.standings(0).elo() < match.standings(1).elo())
      match.mutable_standings()->SwapElements(0, 1);
  }

  double Llr() const {
    if (const Pentanomial counts = tally().PentanomialOf(0); counts != tested_) {
      tested_ = counts;
      llr_ = LogLikelihoodRatio(counts, terms_);
    }
    return llr_;
  }

  v1::Verdict VerdictAt(double llr) const {
    if (llr > terms_.upper_bound()) return v1::VERDICT_PASSED;
    return llr < terms_.lower_bound() ? v1::VERDICT_FAILED : v1::VERDICT_UNSPECIFIED;
  }

  // No pair is counted after a crossing, so the verdict stays as it was then. Withholding one keeps
  // the error rates, since they bound the chance that the ratio ever passes the wrong bound.
  v1::Verdict Crossing() const { return is_withheld_ ? v1::VERDICT_UNSPECIFIED : VerdictAt(Llr()); }

  bool OnlyRepeats() const {
    return tally().HasOnlyRepeats(PairCount(tally().PentanomialOf(0)) + tally().totals().repeats());
  }

  void Warn(v1::Job& job) const {
    const std::optional<uint64_t> book = plan().BookSize();
    const bool inconclusive = job.verdict() == v1::VERDICT_INCONCLUSIVE;
    if (book && job.units() > *book) {
      AddRemark(Warning("openings_reused",
                        "openings are being played again, and such pairs are correlated: the test "
                        "errs more often than alpha and beta say"),
                job);
    } else if (book && book == planned_units() && !sprt().reuse_openings()) {
      if (inconclusive) {
        AddRemark(
            Warning("book_ran_out",
                    "the book ran out after {n} openings; use a larger one, or --reuse-openings",
                    {{"n", std::to_string(*book)}}),
            job);
      } else if (const double needed = ExpectedPairs(terms_, terms_.elo1, kDefaultPairDeviation);
                 job.verdict() == v1::VERDICT_UNSPECIFIED && *book < needed) {
        AddRemark(Warning("book_too_small",
                          "the book has {n} openings and these bounds take about {pairs} pairs, so "
                          "the test may run out and be inconclusive",
                          {{"n", std::to_string(*book)}, {"pairs", fmt::format("{:.0f}", needed)}}),
                  job);
      }
    }
    if (inconclusive && OnlyRepeats())
      AddRemark(
          Warning("only_repeats", "the test stopped because nearly all its pairs were repeats"),
          job);
  }

  const SprtTerms terms_ = TermsOf(sprt());
  uint64_t units_ = 0;
  std::vector<double> path_;
  bool is_withheld_ = false;
  // The ratio is asked for several times for each pair.
  mutable Pentanomial tested_{};
  mutable double llr_ = 0;
};

}  // namespace

SprtTerms TermsOf(const v1::Sprt& sprt) {
  return {sprt.model() != v1::ELO_MODEL_LOGISTIC, sprt.elo0(), sprt.elo1(), sprt.alpha(),
          sprt.beta()};
}

absl::StatusOr<std::unique_ptr<Job>> MakeSprt(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book) {
  const v1::Sprt& sprt = setup->spec.sprt();
  if (setup->engines.size() != 2)
    return BadInput("a test needs two engines: the new one, then the base");
  if (!v1::EloModel_IsValid(sprt.model()))
    return BadInput("the test's model is not one that this Leitai knows");
  RETURN_IF_ERROR(TermsOf(sprt).Check());
  if (sprt.max_pairs() < 1 || sprt.max_pairs() > kMaxPairs)
    return BadInput("a test's cap is from 1 to {} pairs", kMaxPairs);
  ASSIGN_OR_RETURN(GamePlan plan, GamePlan::Make(std::move(setup), std::move(book), {{0, 1}}));
  return std::make_unique<SprtJob>(std::move(plan));
}

}  // namespace leitai
