#include "job/kinds/tournament/plan.h"

#include <algorithm>
#include <memory>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "job/games/game_job.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

class Tournament final : public GameJob {
 public:
  Tournament(GamePlan pairs, std::optional<int> anchor)
      : GameJob(std::move(pairs)), anchor_(anchor) {}

  uint64_t planned_units() const override {
    return plan().setup().spec.tournament().pairs() * plan().matchups().size();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    v1::JobSpec spec = plan().setup().spec;
    spec.mutable_tournament()->set_pairs(spec.tournament().pairs() + PairsToAdd(request));
    return spec;
  }

  std::optional<std::vector<PairingResults>> RatedPairings() const override {
    return tally().RatedPairings();
  }

  void DescribeProgress(v1::Job& job) const override {
    const uint64_t rounds = plan().setup().spec.tournament().pairs();
    if (plan().BookSize() > 1 && rounds > plan().BookSize()) {
      AddRemark(
          Warning("openings_reused",
                  "the book has only {n} openings for {pairs} pairs a pairing, so openings are "
                  "played again and the intervals are clustered by opening",
                  {{"n", std::to_string(*plan().BookSize())}, {"pairs", std::to_string(rounds)}}),
          job);
    }
    GameJob::DescribeProgress(job);
  }

  void DescribeResults(v1::Job& job) const override {
    *job.mutable_tournament() = ReportPairs(plan(), tally(), anchor_);
  }

 private:
  std::optional<int> anchor_;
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

absl::StatusOr<std::unique_ptr<Job>> MakeTournament(std::shared_ptr<const JobSetup> setup,
                                                    std::vector<Opening> book) {
  const v1::Tournament& tournament = setup->spec.tournament();
  const int engines = setup->spec.engines_size();
  if (engines < 2) return BadInput("a tournament needs at least two engines");
  if (tournament.pairs() < 1 || tournament.pairs() > kMaxPairs) {
    return BadInput("a pairing plays from 1 to {} pairs of games", kMaxPairs);
  }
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
