#include "engine/game/openings.h"

namespace leitai {
namespace {

constexpr uint32_t kMaxDraws = 1000;

// Null if the game is over by then.
std::unique_ptr<Position> Proposal(const Game& game, uint64_t seed, int plies, uint32_t draw) {
  Random random(DeriveSeed(seed, draw));
  std::unique_ptr<Position> position = game.ProposeOpening(random, plies);
  if (position->plies() != plies || position->outcome().over()) return nullptr;
  return position;
}

}  // namespace

absl::StatusOr<DrawnOpening> GenerateOpening(const Game& game, uint64_t seed, int plies) {
  std::optional<DrawnOpening> playable;
  for (uint32_t draw = 0; draw < kMaxDraws; ++draw) {
    const std::unique_ptr<Position> position = Proposal(game, seed, plies, draw);
    if (!position) continue;
    if (game.IsBalanced(*position)) return DrawnOpening{{.moves = position->MovesText()}, draw};
    if (!playable) playable = DrawnOpening{{.moves = position->MovesText()}, draw};
  }
  if (playable) return *playable;
  return BadInput("found no playable opening of {} plies for {}", plies, game.Title());
}

absl::StatusOr<Opening> RedrawOpening(const Game& game, uint64_t seed, int plies, uint32_t draw) {
  const std::unique_ptr<Position> position =
      draw < kMaxDraws ? Proposal(game, seed, plies, draw) : nullptr;
  if (!position) return BadInput("draw {} is no opening", draw);
  return Opening{.moves = position->MovesText()};
}

}  // namespace leitai
