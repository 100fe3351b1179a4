// Games kept as their moves and scores alone, for fits that go over them many times.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/fit/options.h"
#include "engine/game/game.h"

namespace leitai::fit {

struct KeptGame {
  static constexpr int16_t kNoScore = INT16_MIN;

  struct Ply {
    Move move;
    // The mover's.
    int16_t score;
  };

  // Calls `visit(position, ply)` before each move after the opening.
  void Replay(const Game& game, const std::function<void(const Position&, size_t)>& visit) const;

  // Empty for the normal start.
  std::string fen;
  std::vector<Ply> plies;
  uint16_t opening_plies;
  Side first_mover;
  Result result;
};

class GameSet {
 public:
  // `game` must outlive the set.
  GameSet(const Game& game, Options options) : game_(game), options_(std::move(options)) {}

  // `opening` is where the engines took over, and `moves` must be legal from there.
  void AddGame(uint64_t identity, const Position& opening, std::span<const PlayedMove> moves,
               Result result);

  // Whether `max_positions` is reached, so that further games are ignored.
  bool full() const { return positions_ >= options_.max_positions; }

  const Game& game() const { return game_; }
  const Options& options() const { return options_; }
  const std::vector<KeptGame>& training() const { return training_; }
  const std::vector<KeptGame>& held_out() const { return held_out_; }

 private:
  const Game& game_;
  Options options_;
  int64_t positions_ = 0;
  std::vector<KeptGame> training_;
  std::vector<KeptGame> held_out_;
};

// Calls `work(number)` on each of so many threads, and waits for them all.
void OnThreads(int threads, const std::function<void(int)>& work);

}  // namespace leitai::fit
