#include "job/kinds/best/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "job/games/game_job.h"
#include "job/games/game_results.h"
#include "job/games/standing_report.h"
#include "job/kinds/best/rounds.h"
#include "job/spec/remark.h"
#include "job/stats/student.h"
#include "leitai/store/v1/tally.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

void SetRating(const Estimate& rating, v1::RatingBound bound, v1::Standing& standing) {
  const double error = kZ95 * std::sqrt(rating.variance);
  standing.set_elo(rating.value);
  standing.set_bound(bound);
  if (bound == v1::RATING_BOUND_UNSPECIFIED) standing.set_elo_error(error);
  if (bound == v1::RATING_BOUND_LOWER) standing.set_elo_min(rating.value - error);
  if (bound == v1::RATING_BOUND_UPPER) standing.set_elo_max(rating.value + error);
}

v1::RatingBound BoundOf(const v1::Score& score) {
  if (PointsOf(score) == 0) return v1::RATING_BOUND_UPPER;
  return score.draws() + score.losses() == 0 ? v1::RATING_BOUND_LOWER
                                             : v1::RATING_BOUND_UNSPECIFIED;
}

// Each pair has an opening of its own, so that its games do not depend on the rounds.
class BestJob final : public GameJob {
 public:
  explicit BestJob(GamePlan pairs) : GameJob(std::move(pairs)) {}

  uint64_t planned_units() const override { return spec().best().max_pairs(); }
  uint64_t horizon() const override { return rounds_.horizon(); }
  bool Finished(uint64_t counted) const override {
    return counted >= planned_units() || rounds_.IsOver() || HasOnlyRepeats();
  }

  v1::Task Plan(uint64_t unit) const override {
    return plan().PlanPair(unit, rounds_.MatchupOf(unit), unit);
  }

  std::string UnitText(uint64_t unit) const override {
    const auto [engine, opponent] = rounds_.MatchupOf(unit);
    return fmt::format("unit {} ({} against {})", unit, spec().engines(engine).name(),
                       spec().engines(opponent).name());
  }

  // Any two engines will do: the pair may have been leased before games were discarded.
  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    if (result.games().empty()) return BadInput("it is not a pair of games");
    const uint32_t engine = result.games(0).first();
    const uint32_t opponent = result.games(0).second();
    if (engine >= opponent || opponent >= scores_.size())
      return BadInput("it has the wrong players");
    return plan().CheckPair(
        plan().PlanPair(unit, {static_cast<int>(engine), static_cast<int>(opponent)}, unit).pair(),
        result, engine * scores_.size() + opponent);
  }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) override {
    const Matchup played{static_cast<int>(result.games(0).first()),
                         static_cast<int>(result.games(0).second())};
    std::optional<int> half_points;
    for (const Side side : kSides) {
      if (repeat) break;
      const int own = HalfPoints(FromWire(result.games(side).result()), side);
      AddToScore(own, scores_[played.engine]);
      AddToScore(2 - own, scores_[played.opponent]);
      half_points = half_points.value_or(0) + own;
    }
    rounds_.Count(played, half_points);
    return GameJob::Count(unit, result, repeat);
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    if (rounds_.IsOver())
      return BadInput("it has its winner; start another job with a smaller --within");
    if (HasOnlyRepeats())
      return BadInput("more games would only be repeats; start a job with more openings");
    v1::JobSpec longer = spec();
    longer.mutable_best()->set_max_pairs(planned_units() + PairsToAdd(request));
    return longer;
  }

  std::string SaveTotals() const override {
    store::v1::BestTally saved;
    saved.set_game_tally(GameJob::SaveTotals());
    saved.mutable_scores()->Assign(scores_.begin(), scores_.end());
    rounds_.Save(saved);
    return saved.SerializeAsString();
  }

  bool RestoreTotals(const std::string& bytes) override {
    store::v1::BestTally saved;
    Rounds restored = rounds_;
    if (!saved.ParseFromString(bytes) || saved.scores_size() != spec().engines_size() ||
        !restored.Restore(saved) || !GameJob::RestoreTotals(saved.game_tally()))
      return false;
    rounds_ = std::move(restored);
    scores_.assign(saved.scores().begin(), saved.scores().end());
    return true;
  }

  void DescribeProgress(v1::Job& job) const override {
    const bool is_finished = Finished(job.units());
    const uint64_t left =
        is_finished ? 0 : std::min(rounds_.PairsLeft(), planned_units() - job.units());
    job.set_games(2 * job.units());
    job.set_planned_games(2 * planned_units());
    v1::BestReport& report = *job.mutable_best();
    if (rounds_.winner()) report.set_winner(spec().engines(*rounds_.winner()).name());
    for (const uint32_t engine : rounds_.all().back().engines())
      report.add_running(spec().engines(static_cast<int>(engine)).name());
    if (!is_finished) report.set_games_left(2 * left);
    if (is_finished && !rounds_.winner()) job.set_verdict(v1::VERDICT_INCONCLUSIVE);
    WarnOfRepeats(tally(), job);
    if (const std::optional<uint64_t> book = plan().BookSize(); book && job.units() > *book) {
      AddRemark(Warning("openings_reused",
                        "the book has only {openings}, which are played again, so the result holds "
                        "for those alone",
                        {{"openings", leitai::Count(static_cast<int64_t>(*book), "opening")}}),
                job);
    }
    if (HasOnlyRepeats() && !rounds_.winner())
      AddRemark(
          Warning("only_repeats", "the test stopped because nearly all its pairs were repeats"),
          job);
    WarnOfForfeits(plan(), tally(), job);
  }

  void DescribeResults(v1::Job& job) const override {
    v1::BestReport& report = *job.mutable_best();
    const FieldRatings ratings = rounds_.Ratings();
    std::vector<int> order(scores_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int engine) {
      return std::tuple(engine == rounds_.winner(), GamesOf(scores_[engine]) > 0,
                        ratings.Rating(engine).value);
    });
    for (const int engine : order) {
      v1::Standing& standing = *report.add_standings() =
          StandingOf(spec().engines(engine).name(), spec().engines(engine).version(),
                     tally().totals().engines(engine), !spec().engines(engine).has_program());
      *standing.mutable_score() = scores_[engine];
      if (engine == rounds_.winner()) {
        RateWinner(ratings, report, standing);
      } else if (GamesOf(scores_[engine]) > 0) {
        SetRating(ratings.Rating(engine), BoundOf(scores_[engine]), standing);
      }
      DescribeContender(engine, ratings.Lead(engine, order.front()), *report.add_contenders());
    }
    for (const store::v1::RoundTally& round : rounds_.all()) {
      if (round.elos().empty()) break;
      report.add_round_games(2 * round.end());
      report.add_round_engines(round.engines_size());
    }
    *report.mutable_endings() = tally().totals().endings();
    *report.mutable_first_mover() = tally().totals().first_mover();
    report.set_repeats(tally().totals().repeats());
  }

 private:
  const v1::JobSpec& spec() const { return plan().setup().spec; }
  bool HasOnlyRepeats() const { return tally().HasOnlyRepeats(rounds_.units()); }

  void RateWinner(const FieldRatings& ratings, v1::BestReport& report,
                  v1::Standing& standing) const {
    const std::vector<PairCounts> meetings = rounds_.RatingMeetings();
    int64_t pairs = 0;
    int64_t double_wins = 0;
    for (const PairCounts& meeting : meetings) {
      pairs += PairCount(meeting.counts);
      double_wins += meeting.counts.back();
    }
    report.set_rating_games(2 * pairs);
    if (pairs == 0) return;
    // An engine without a point has no finite rating, and so neither has the mean.
    const bool is_bound =
        double_wins == pairs || std::ranges::count(scores_, v1::RATING_BOUND_UPPER, BoundOf) > 0;
    SetRating(ratings.RatingAfresh(meetings),
              is_bound ? v1::RATING_BOUND_LOWER : v1::RATING_BOUND_UNSPECIFIED, standing);
  }

  void DescribeContender(int engine, const Estimate& lead, v1::Contender& contender) const {
    contender.set_name(spec().engines(engine).name());
    contender.set_behind(-lead.value + 0.0);
    contender.set_behind_error(kZ95 * std::sqrt(std::max(lead.variance, 0.0)));
    for (const store::v1::RoundTally& round : rounds_.all()) {
      if (round.engines_size() > 1 && std::ranges::count(round.engines(), engine) > 0)
        contender.set_last_round(&round - rounds_.all().data() + 1);
      if (!round.elos().empty()) contender.add_path(round.elos(engine));
    }
  }

  Rounds rounds_{spec().engines_size(), spec().best().within(),
                 DeriveSeed(spec().seed(), kMatchupStream)};
  std::vector<v1::Score> scores_ = std::vector<v1::Score>(spec().engines_size());
};

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeBest(std::shared_ptr<const JobSetup> setup,
                                              std::vector<Opening> book) {
  const v1::Best& best = setup->spec.best();
  if (setup->engines.size() < 2)
    return BadInput("name at least two engines; a sweep such as Margin={{50,100}} makes several");
  if (!(best.within() > 0 && best.within() <= 1000))
    return BadInput("--within must be above 0, and at most 1000");
  if (best.max_pairs() < 1 || best.max_pairs() > kMaxPairs)
    return BadInput("the cap is from 1 to {} pairs", kMaxPairs);
  ASSIGN_OR_RETURN(GamePlan plan, GamePlan::Make(std::move(setup), std::move(book), {}));
  return std::make_unique<BestJob>(std::move(plan));
}

}  // namespace leitai
