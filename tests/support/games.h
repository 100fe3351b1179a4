// Short ways to set up games and ask engines.
#pragma once

#include <rapidcheck.h>

#include "base/text.h"
#include "engine/registry.h"
#include "tests/support/support.h"

namespace leitai::test {

inline std::shared_ptr<const Game> Xiangqi(const SettingTexts& rules = {}) {
  return Must(MakeGame("xiangqi", rules));
}

inline std::shared_ptr<const Game> Gomoku(const std::string& rule = "freestyle",
                                          const std::string& size = "15") {
  return Must(MakeGame("gomoku", {{"rule", rule}, {"size", size}}));
}

inline std::unique_ptr<Engine> MakeEngine(const Game& game, std::string_view name,
                                          const SettingTexts& settings = {}) {
  const EngineType* type = Must(game.type().FindEngine(name));
  return type->create(Must(Settings::Resolve(type->settings, settings, name)));
}

inline Thought Ask(const Game& game, std::string_view engine, const Opening& opening,
                   const Limits& limits = {}, const SettingTexts& settings = {}) {
  return MakeEngine(game, engine, settings)
      ->Think(*Must(game.Open(opening)), limits, {.wants_weights = true});
}

inline std::string MoveOf(const Game& game, const Thought& thought) {
  return Must(game.Start(""))->MoveText(thought.move.value());
}

inline std::string Repeated(const std::string& moves, int times) {
  return Join(std::vector(times, moves), " ");
}

// For property tests: up to `most_plies` random moves from the start, with the game still going.
inline std::unique_ptr<Position> AnyPosition(const Game& game, int most_plies) {
  Random random(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
  std::unique_ptr<Position> position = Must(game.Start(""));
  for (int left = random.Between(0, most_plies); left > 0; --left) {
    const std::string before = position->MovesText();
    position->Play(random.Pick(position->LegalMoves()));
    if (position->outcome().over()) return Must(game.Open({.moves = before}));
  }
  return position;
}

}  // namespace leitai::test
