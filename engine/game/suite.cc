#include "engine/game/suite.h"

#include <algorithm>
#include <set>

#include "engine/game/openings.h"

namespace leitai {
namespace {

constexpr int kSuiteSize = 10;
constexpr int kMaxSuiteGamePlies = 80;
// A search that finds a forced end stops early, and would say little about speed.
constexpr int kPliesFromTheEnd = 12;

}  // namespace

absl::StatusOr<std::vector<Opening>> PositionSuite(const Game& game) {
  ASSIGN_OR_RETURN(const EngineType* type, game.type().FindEngine(game.type().reference_engine));
  const std::unique_ptr<Engine> engine = type->create(Settings(type->settings));
  std::vector<Opening> suite;
  std::set<uint64_t> seen;
  for (int seed = 0; seed < kSuiteSize; ++seed) {
    ASSIGN_OR_RETURN(const DrawnOpening drawn,
                     GenerateOpening(game, seed, game.type().default_opening_plies));
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> played, game.Open(drawn.opening));
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> chosen, game.Open(drawn.opening));
    while (played->plies() < kMaxSuiteGamePlies && !played->outcome().over()) {
      played->Play(engine->Think(*played, {.depth = 2}, {}).move.value());
    }
    const int plies =
        chosen->plies() +
        std::max(played->plies() - kPliesFromTheEnd - chosen->plies(), 0) * seed / (kSuiteSize - 1);
    while (chosen->plies() < plies) chosen->Play(played->moves()[chosen->plies()]);
    if (seen.insert(chosen->key()).second) suite.push_back({.moves = chosen->MovesText()});
  }
  return suite;
}

}  // namespace leitai
