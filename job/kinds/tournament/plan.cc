#include "job/kinds/tournament/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "job/games/game_job.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/stats/student.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

double MatchError(const v1::EloEstimate& estimate) {
  if (!estimate.all_pairs_alike()) return estimate.elo_error();
  return estimate.has_elo_min() && estimate.has_elo_max()
             ? (estimate.elo_max() - estimate.elo_min()) / 2
             : INFINITY;
}

class Tournament final : public GameJob {
 public:
  Tournament(GamePlan pairs, std::optional<int> anchor)
      : GameJob(std::move(pairs)), anchor_(anchor) {}

  uint64_t planned_units() const override {
    return plan().setup().spec.tournament().pairs() * plan().matchups().size();
  }

  bool Finished(uint64_t counted) const override {
    return counted >= planned_units() ||
           (precision() > 0 && (IsPrecise(counted) || tally().HasOnlyRepeats(counted)));
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    v1::JobSpec spec = plan().setup().spec;
    // One that has ended by its precision goes on from there, as any other would.
    if (const uint64_t counted = tally().pairs(); counted < planned_units() && Finished(counted)) {
      spec.mutable_tournament()->clear_precision();
      spec.mutable_tournament()->set_pairs(counted / plan().matchups().size());
    }
    spec.mutable_tournament()->set_pairs(spec.tournament().pairs() + PairsToAdd(request));
    return spec;
  }

  std::optional<std::vector<PairingResults>> RatedPairings() const override {
    return tally().RatedPairings();
  }

  void DescribeProgress(v1::Job& job) const override {
    const uint64_t rounds = precision() > 0 ? job.units() / plan().matchups().size()
                                            : plan().setup().spec.tournament().pairs();
    if (plan().BookSize() > 1 && rounds > plan().BookSize()) {
      AddRemark(
          Warning("openings_reused",
                  "the book has only {n} openings for {pairs} pairs a pairing, so openings are "
                  "played again and the intervals are clustered by opening",
                  {{"n", std::to_string(*plan().BookSize())}, {"pairs", std::to_string(rounds)}}),
          job);
    }
    GameJob::DescribeProgress(job);
    if (precision() > 0) DescribePrecision(job);
  }

  void DescribeResults(v1::Job& job) const override {
    *job.mutable_tournament() = ReportPairs(plan(), tally(), anchor_);
  }

 private:
  double precision() const { return plan().setup().spec.tournament().precision(); }

  // The rounds after which it last looked at the intervals. It looks when the spread of the results
  // can be trusted, and then each time that it has grown by a few percent.
  uint64_t LastLook(uint64_t counted) const {
    constexpr uint64_t kLooksForADoubling = 16;
    const uint64_t rounds = counted / plan().matchups().size();
    if (2 * rounds * plan().matchups().size() < kEnoughGames * plan().setup().engines.size() / 2)
      return 0;
    return rounds - rounds % std::max<uint64_t>(std::bit_floor(rounds) / kLooksForADoubling, 1);
  }

  // The widest interval's half-width, as it was at that look or has been since. Infinite if some
  // rating is only a bound.
  double WidestError(uint64_t counted) const {
    if (const uint64_t look = LastLook(counted); std::exchange(look_, look) != look) {
      const v1::TournamentReport report = ReportPairs(plan(), tally(), anchor_);
      widest_ = 0;
      for (const v1::Standing& row : report.standings())
        widest_ = std::max(widest_, row.has_elo_error() ? row.elo_error() : INFINITY);
      if (report.standings_size() == 2)
        widest_ = std::max(widest_, MatchError(report.pairings(0).estimate()));
    }
    return widest_;
  }

  bool IsPrecise(uint64_t counted) const {
    return counted == LastLook(counted) * plan().matchups().size() &&
           WidestError(counted) <= precision();
  }

  void DescribePrecision(v1::Job& job) const {
    const uint64_t counted = job.units();
    if (!Finished(counted)) {
      const double growth = std::pow(WidestError(counted) / precision(), 2);
      const double likely =
          std::isfinite(growth)
              ? std::max(growth * LastLook(counted), 1.0 + LastLook(counted)) *
                    plan().matchups().size()
              : PairsForPrecision(precision()) * (plan().setup().engines.size() - 1.0);
      job.set_planned_games(2 *
                            std::llround(std::clamp<double>(likely, counted + 1, planned_units())));
      return;
    }
    job.set_planned_games(job.games());
    if (WidestError(counted) <= precision()) return;
    AddRemark(Warning("imprecise", "it ended before every interval was within ±{n} Elo",
                      {{"n", fmt::format("{:g}", precision())}}),
              job);
  }

  std::optional<int> anchor_;
  mutable uint64_t look_ = 0;
  mutable double widest_ = INFINITY;
};

absl::StatusOr<std::optional<int>> FindAnchor(const v1::JobSpec& spec) {
  const std::string& anchor = spec.tournament().anchor();
  if (anchor.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const v1::Engine& engine : spec.engines()) {
    if (engine.name() == anchor) return static_cast<int>(names.size());
    names.push_back(engine.name());
  }
  return BadInput("the anchor {} is not an engine's name; {}", Quoted(anchor),
                  Suggestion(anchor, names));
}

}  // namespace

double PairsForPrecision(double precision) {
  return std::ceil(std::pow(kZ95 * kNormalizedEloScale / precision, 2) / 2);
}

absl::StatusOr<std::unique_ptr<Job>> MakeTournament(std::shared_ptr<const JobSetup> setup,
                                                    std::vector<Opening> book) {
  const v1::Tournament& tournament = setup->spec.tournament();
  const int engines = setup->spec.engines_size();
  if (engines < 2) return BadInput("a tournament needs at least two engines");
  if (tournament.pairs() < 1 || tournament.pairs() > kMaxPairs) {
    return BadInput("a pairing plays from 1 to {} pairs of games", kMaxPairs);
  }
  if (!(tournament.precision() >= 0)) return BadInput("the precision must be above 0");
  ASSIGN_OR_RETURN(const std::optional<int> anchor, FindAnchor(setup->spec));
  std::vector<Matchup> matchups;
  for (int engine = 0; engine < (tournament.gauntlet() ? 1 : engines); ++engine) {
    for (int opponent = engine + 1; opponent < engines; ++opponent) {
      matchups.push_back({engine, opponent});
    }
  }
  ASSIGN_OR_RETURN(GamePlan plan,
                   GamePlan::Make(std::move(setup), std::move(book), std::move(matchups)));
  return std::make_unique<Tournament>(std::move(plan), anchor);
}

}  // namespace leitai
