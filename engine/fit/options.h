// What every way to fit an engine is told, and what it reports.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/settings.h"

namespace leitai::fit {

struct Options {
  // The usual ones for an engine that has a network, which needs more games than weights do, and
  // would learn their results by heart.
  static Options ForNetwork();

  absl::Status Check() const;
  // `identity` and the seed decide, whatever other games there are. Positions of one game are
  // alike, so a game is held out whole or not at all.
  bool HoldsOut(uint64_t identity) const;
  // The mover's expected score at a ply, from the search's there and from what the later plies
  // expect. A search's score s foretells 1 / (1 + exp(-slope x s)).
  double Expected(int score, double slope, double later) const;

  // The weights to fit; all of them if empty.
  std::vector<std::string> only;
  // The share of games that is kept from the fit, to judge it by. The seed chooses them.
  double held_out_share = 0.1;
  uint64_t seed = 0;
  // How firmly each weight is held to its starting value, in positions' worth of evidence.
  double prior = 500;
  // The share of a position's target that comes from the search's score there and not from the
  // result. Scores are less noisy than results. For weights they must be on the evaluation's scale.
  double score_share = 0;
  // Makes that score a mean over the rest of the game and then its result, each ply counting this
  // many times the one before: Sutton's TD(lambda). 0 takes the position's own score alone.
  double score_decay = 0;
  // Bounds the memory. For an evaluation's weights a position takes about 50 bytes, and 8 more for
  // each weight that it uses. Otherwise it takes about 5.
  int64_t max_positions = 1'000'000;

  // For a network: the passes over the games, the size of the first steps, and the size of a new
  // one's first layer. The last two are otherwise its design's.
  int epochs = 3;
  std::optional<double> learning_rate;
  int width = 0;
};

// How the machine is used. This changes a result only by rounding and the order of the positions.
struct Resources {
  int threads = 1;
  // Once it is set, the fit soon fails with Cancelled.
  const std::atomic<bool>* stop = nullptr;

  bool stopped() const { return stop != nullptr && *stop; }
};

// A move of a game, with the mover's score for it if there is one.
struct PlayedMove {
  Move move;
  std::optional<int> score;
};

// The mean cross-entropy, in nats, between expected scores and results, where a coin has 0.693. For
// the order of moves it is that between the moves' chances and the move that was played.
struct Loss {
  int64_t games = 0;
  int64_t positions = 0;
  double before = 0;
  double after = 0;
};

struct Report {
  // Each weight whose value changed.
  SettingTexts changed;
  // The file of a network that was trained.
  std::string network;
  // The expected score is 1 / (1 + exp(-evaluation / scale)). In the order of moves, a promise that
  // is higher by this makes a move e times as likely.
  double scale = 0;
  Loss training;
  // Absent if no position was held out.
  std::optional<Loss> held_out;
};

}  // namespace leitai::fit
