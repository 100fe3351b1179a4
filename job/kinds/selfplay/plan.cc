#include "job/kinds/selfplay/plan.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/games/game_job.h"
#include "job/games/game_plan.h"
#include "job/games/game_results.h"
#include "job/games/replay.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

class SelfPlayJob final : public GameJob {
 public:
  explicit SelfPlayJob(GamePlan games) : GameJob(std::move(games)) {}

  uint64_t planned_units() const override {
    return terms().games() > 0 ? terms().games() : kMaxSelfPlayGames;
  }

  bool Finished(uint64_t counted) const override {
    return counted >= planned_units() ||
           (terms().positions() > 0 &&
            (positions() >= terms().positions() || IsFruitless(counted)));
  }

  v1::Task Plan(uint64_t unit) const override {
    v1::Task task;
    v1::PairTask& game = *task.mutable_selfplay() = plan().Plan(unit).pair();
    game.set_random_plies(terms().random_plies());
    game.set_near_best_plies(terms().near_best_plies());
    game.set_near_best_window(terms().near_best_window());
    return task;
  }

  std::string UnitText(uint64_t unit) const override { return fmt::format("game {}", unit + 1); }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    if (result.games_size() != 1 || result.games(0).first() != 0 || result.games(0).second() != 0)
      return BadInput("it is not one game of the engine against itself");
    const v1::GameRecord& record = result.games(0);
    ASSIGN_OR_RETURN(Opening opening, plan().OpeningOf(plan().Plan(unit).pair(), result));
    ASSIGN_OR_RETURN(opening, Lengthened(opening, record));
    RETURN_IF_ERROR(Replay(plan().setup(), opening, record));
    return Fingerprint(opening.fen + "\n" + record.moves());
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const override {
    v1::JobSpec spec = plan().setup().spec;
    uint64_t played = 0;
    for (const auto& [reason, games] : tally().totals().endings()) played += games;
    if (terms().positions() > 0 && !Finished(played))
      return BadInput("it has not reached its positions yet; resume it, and extend it afterwards");
    spec.mutable_selfplay()->set_games((terms().positions() > 0 ? played : terms().games()) +
                                       std::min(request.games(), 2 * kMaxPairs));
    spec.mutable_selfplay()->clear_positions();
    return spec;
  }

  void DescribeProgress(v1::Job& job) const override {
    job.set_games(job.units());
    job.set_planned_games(Finished(job.units()) ? job.units() : ExpectedGames(job.units()));
    const uint64_t repeats = tally().totals().repeats();
    job.mutable_selfplay()->set_positions(positions());
    job.mutable_selfplay()->set_repeats(repeats);
    if (repeats > 0) {
      AddRemark(Warning("repeats",
                        "{n} of {all} games were repeats of an earlier one, and give no samples; "
                        "use more openings, --random-plies or --near-best",
                        {{"n", std::to_string(repeats)}, {"all", std::to_string(job.units())}}),
                job);
    }
    if (positions() < terms().positions() && IsFruitless(job.units())) {
      AddRemark(
          Warning(
              "only_repeats",
              "the job stopped short of its target, because nearly all its games gave no samples"),
          job);
    }
    WarnOfForfeits(plan(), tally(), job);
  }

  void DescribeResults(v1::Job& job) const override {
    const store::v1::GameTally& totals = tally().totals();
    v1::SelfPlayReport& report = *job.mutable_selfplay();
    *report.mutable_endings() = totals.endings();
    *report.mutable_first_mover() = totals.first_mover();
    const v1::Engine& engine = plan().setup().spec.engines(0);
    *report.mutable_engine() =
        StandingOf(engine.name(), engine.version(), totals.engines(0), !engine.has_program());
  }

 private:
  const v1::SelfPlay& terms() const { return plan().setup().spec.selfplay(); }
  uint64_t positions() const { return tally().totals().positions(); }
  bool IsFruitless(uint64_t counted) const {
    return tally().HasOnlyRepeats(counted) || counted > 100 + 10 * positions();
  }

  // 0 while it cannot be told.
  uint64_t ExpectedGames(uint64_t counted) const {
    if (terms().positions() == 0 || positions() == 0) return terms().games();
    const double needed = static_cast<double>(counted) * terms().positions() / positions();
    return static_cast<uint64_t>(std::min<double>(needed + 1, planned_units()));
  }

  // The opening with the plies that the worker added to it, as far as the job allows.
  absl::StatusOr<Opening> Lengthened(const Opening& opening, const v1::GameRecord& record) const {
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, plan().setup().game->Open(opening));
    const std::vector<std::string_view> moves = Words(record.moves());
    const size_t most = position->plies() + terms().random_plies() + terms().near_best_plies();
    for (size_t ply = position->plies();
         ply < std::min({most, moves.size(), size_t{record.opening_plies()}}); ++ply) {
      RETURN_IF_ERROR(position->PlayText(moves[ply]));
      if (position->outcome().over()) return BadInput("its opening is already decided");
    }
    return Opening{opening.fen, position->MovesText()};
  }
};

}  // namespace

absl::StatusOr<std::unique_ptr<Job>> MakeSelfPlay(std::shared_ptr<const JobSetup> setup,
                                                  std::vector<Opening> book) {
  const v1::SelfPlay& terms = setup->spec.selfplay();
  if (setup->engines.size() != 1) return BadInput("self-play takes one engine");
  if ((terms.games() == 0 && terms.positions() == 0) || terms.games() > kMaxSelfPlayGames)
    return BadInput("self-play needs a number of positions, or from 1 to {} games",
                    kMaxSelfPlayGames);
  if (std::cmp_greater(std::max(terms.random_plies(), terms.near_best_plies()), kMaxVariedPlies) ||
      std::cmp_greater(terms.near_best_window(), kMateScore)) {
    return BadInput("up to {} plies may be random, and as many near the best, within at most {}",
                    kMaxVariedPlies, kMateScore);
  }
  const EngineSetup& engine = setup->engines.front();
  if (terms.near_best_plies() > 0 && !engine.is_program() && !engine.type->searches)
    return BadInput("--near-best needs scores, and {} gives none; use --random-plies",
                    engine.spec.name());
  if (terms.near_best_plies() > 0 && engine.limits.clock)
    return BadInput(
        "--near-best searches before the clock starts, so it needs --depth, --nodes or --movetime "
        "in place of --tc");
  ASSIGN_OR_RETURN(GamePlan plan, GamePlan::Make(std::move(setup), std::move(book), {{0, 0}}));
  return std::make_unique<SelfPlayJob>(std::move(plan));
}

}  // namespace leitai
