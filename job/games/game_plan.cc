#include "job/games/game_plan.h"

#include <optional>
#include <string>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "engine/game/openings.h"
#include "job/games/replay.h"
#include "job/stats/elo.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"

namespace leitai {

absl::Status CheckHasLimits(const JobSetup& setup) {
  for (const EngineSetup& engine : setup.engines) {
    if ((engine.is_program() || engine.type->searches) && !engine.limits.any())
      return BadInput("{} has no limit; give --depth, --nodes, --movetime or --tc",
                      engine.spec.name());
  }
  return absl::OkStatus();
}

absl::StatusOr<GamePlan> GamePlan::Make(std::shared_ptr<const JobSetup> setup,
                                        std::vector<Opening> book, std::vector<Matchup> matchups) {
  RETURN_IF_ERROR(CheckHasLimits(*setup));
  GamePlan plan;
  plan.setup_ = std::move(setup);
  plan.book_ = std::move(book);
  plan.matchups_ = std::move(matchups);
  return plan;
}

std::optional<uint64_t> GamePlan::BookSize() const {
  if (!setup_->spec.openings().has_book()) return std::nullopt;
  return setup_->spec.openings().book().size();
}

int GamePlan::ClusterOf(uint64_t unit) const {
  // With one opening there is nothing to compare it with, and the result holds for it alone.
  const uint64_t opening = BookSize() > 1 ? RoundOf(unit) % *BookSize() : RoundOf(unit);
  return static_cast<int>(opening % kMaxClusters);
}

int GamePlan::OpeningClusterOf(const v1::UnitResult& pair) const {
  constexpr uint64_t kClusters = 128;
  const v1::GameRecord& game = pair.games(0);
  // With one opening, only pairs that go on alike belong together.
  if (!setup_->spec.openings().has_generated() && BookSize() <= 1)
    return static_cast<int>((Fingerprint(game.moves()) + Fingerprint(pair.games(1).moves())) %
                            kClusters);
  std::string opening = game.fen();
  std::string_view moves = game.moves();
  for (uint32_t ply = 0; ply < game.opening_plies(); ++ply) opening += TakeWord(moves);
  return static_cast<int>(Fingerprint(opening) % kClusters);
}

v1::Task GamePlan::Plan(uint64_t unit) const {
  return PlanPair(unit, matchups_[MatchupOf(unit)], RoundOf(unit));
}

v1::Task GamePlan::PlanPair(uint64_t unit, Matchup matchup, uint64_t round) const {
  const v1::JobSpec& spec = setup_->spec;
  v1::Task task;
  v1::PairTask& pair = *task.mutable_pair();
  pair.set_engine(matchup.engine);
  pair.set_opponent(matchup.opponent);
  pair.set_seed(DeriveSeed(DeriveSeed(spec.seed(), kEngineStream), unit));
  if (spec.openings().has_generated()) {
    pair.set_opening_seed(DeriveSeed(DeriveSeed(spec.seed(), kOpeningStream), round));
  } else if (book_.empty()) {
    pair.mutable_opening();
  } else {
    const Game& game = *setup_->game;
    const int symmetries = spec.openings().book().symmetries() ? game.type().symmetries : 1;
    *pair.mutable_opening() = ToWire(game.Transform(
        book_[round % book_.size()], static_cast<int>(round / book_.size() % symmetries)));
  }
  return task;
}

std::string GamePlan::UnitText(uint64_t unit) const {
  const auto [engine, opponent] = matchups_[MatchupOf(unit)];
  return fmt::format("unit {} ({} against {})", unit, setup_->spec.engines(engine).name(),
                     setup_->spec.engines(opponent).name());
}

absl::StatusOr<Opening> GamePlan::OpeningOf(const v1::PairTask& task,
                                            const v1::UnitResult& result) const {
  if (!task.has_opening_seed()) return FromWire(task.opening());
  return RedrawOpening(*setup_->game, task.opening_seed(),
                       setup_->spec.openings().generated().plies(), result.opening_draw());
}

absl::StatusOr<uint64_t> GamePlan::Check(uint64_t unit, const v1::UnitResult& result) const {
  return CheckPair(Plan(unit).pair(), result, MatchupOf(unit));
}

absl::StatusOr<uint64_t> GamePlan::CheckPair(const v1::PairTask& pair, const v1::UnitResult& result,
                                             uint64_t matchup) const {
  ASSIGN_OR_RETURN(const Opening opening, OpeningOf(pair, result));
  if (result.games_size() != 2) return BadInput("it is not a pair of games");
  std::string content = fmt::format("{} {}", matchup, opening.fen);
  std::pair players = {pair.engine(), pair.opponent()};
  for (const v1::GameRecord& record : result.games()) {
    if (std::pair(record.first(), record.second()) != players) {
      return BadInput("it has the wrong players");
    }
    RETURN_IF_ERROR(Replay(*setup_, opening, record));
    content.append("\n").append(record.moves());
    std::swap(players.first, players.second);
  }
  return Fingerprint(content);
}

}  // namespace leitai
