#pragma once

#include <array>
#include <optional>

#include "base/random.h"
#include "engine/game/engine.h"
#include "engine/gomoku/position.h"

namespace leitai::gomoku {

// By point code.
using WeightMap = std::array<int, kPointCodes>;

// The most that one entry of a weight table may be, so that a cell's sum fits.
inline constexpr int kMaxWeight = 10'000'000;

// An engine with no search: it weighs every empty cell and plays the heaviest. It reports each cell
// that it weighed as a node, at depth 1.
class WeightEngine : public Engine {
 public:
  static SettingSpec TiesSetting();

  explicit WeightEngine(const Settings& settings) : random_ties_(settings.On("ties")) {}

  void NewGame(uint64_t seed) final { random_ = Random(seed); }
  Thought Think(const leitai::Position& position, const Limits& limits,
                const SearchControl& control) final;

 private:
  // Adds to `weights`, for the side to move.
  virtual void Weigh(const Board& board, WeightMap& weights) const = 0;

  // A move that is played whatever the weights say.
  virtual std::optional<Move> FixedMove(const Position& /*position*/, Random& /*random*/) const {
    return std::nullopt;
  }

  // A cell of higher urgency is played before any cell of lower, whatever their weights.
  // `is_defence` says that it is among CaroDefences, which shapes alone do not show.
  virtual int Urgency(const Position& position, Move point, bool is_defence) const = 0;

  Move Heaviest(const Position& position, const WeightMap& weights);

  bool random_ties_;
  Random random_{0};
};

}  // namespace leitai::gomoku
