// Fits the weights of a built-in evaluation to the results of games.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/fit/options.h"
#include "engine/fit/regression.h"
#include "engine/game/engine.h"

namespace leitai::fit {

// Collects the quiet positions of games, then fits the scale and the weights by logistic
// regression. The same games in the same order give the same report. Not thread-safe.
class Fitter {
 public:
  // `type` must outlive the fitter, and `start` be settings of it.
  static absl::StatusOr<Fitter> Create(const EngineType& type, const Settings& start,
                                       const Options& options);

  // Learns from the position before each of `moves`, which must be legal, and plays them on
  // `position`: usually the end of the opening. `result` must be that of a finished game.
  // `identity` and the seed decide whether it is held out, whatever other games there are.
  void AddGame(uint64_t identity, Position& position, std::span<const PlayedMove> moves,
               Result result);

  // Whether `max_positions` is reached, so that further games are ignored.
  bool full() const;

  // Takes seconds for a million positions. Fails if the games say nothing about the evaluation.
  absl::StatusOr<Report> Fit() &&;

 private:
  // One ply of a game.
  struct Ply {
    std::optional<int16_t> score;
    bool sampled = false;
    // Only on the game's last ply: its mover's.
    std::optional<uint8_t> half_points;
  };
  struct Part {
    // With the results as targets.
    Samples samples;
    int64_t games = 0;
  };

  Fitter(const EngineType& type, const Settings& start, const Options& options,
         std::vector<int> fitted);

  Sample SampleOf(const LinearForm& form) const;
  void BlendInScores(double slope);
  // The changes, in whole numbers.
  std::vector<double> Solve(double slope);

  const EngineType* type_;
  Settings start_;
  Options options_;
  Linearizer linearize_;
  // Each unknown's setting, and each setting's unknown or -1.
  std::vector<int> fitted_;
  std::vector<int> unknown_of_;
  Part training_;
  Part held_out_;
  // Of the training games, if their scores count.
  std::deque<Ply> plies_;
};

}  // namespace leitai::fit
