#include <algorithm>

#include "base/random.h"
#include "engine/game/engine.h"

namespace leitai {
namespace {

class RandomEngine final : public Engine {
 public:
  void NewGame(uint64_t seed) override { random_ = Random(seed); }

  Thought Think(const Position& position, const Limits& /*limits*/,
                const SearchControl& /*control*/) override {
    std::vector<Move> moves = position.LegalMoves();
    if (moves.empty()) return {};
    if (const std::vector<Move> forbidden = position.ForbiddenMoves();
        forbidden.size() < moves.size()) {
      for (const Move move : forbidden) std::erase(moves, move);
    }
    const Move move = random_.Pick(moves);
    return {.move = move, .pv = {move}};
  }

 private:
  Random random_{0};
};

}  // namespace

EngineType RandomEngineType() {
  return {.name = "random",
          .summary = "plays a legal move chosen by the game's seed",
          .create = [](const Settings&) { return std::make_unique<RandomEngine>(); }};
}

}  // namespace leitai
