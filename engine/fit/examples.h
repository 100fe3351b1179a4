// Turns kept games into what a network learns from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "engine/fit/game_set.h"
#include "engine/network/design.h"

namespace leitai::fit {

struct Example {
  network::Encoding encoding;
  // The mover's expected score to aim at, and what the game gave.
  float target = 0;
  float result = 0;
  // The group of the move that was played, or -1.
  int chosen = -1;
};

// Not thread-safe.
class ExampleMaker {
 public:
  // A search's score s foretells 1 / (1 + exp(-score_slope x s)). With a slope of 0 the targets are
  // the results. `games` must outlive the maker.
  ExampleMaker(const GameSet& games, network::Encoder encoder, double score_slope)
      : games_(games), encoder_(std::move(encoder)), score_slope_(score_slope) {}

  // Of every `stride` plies, takes the one at `phase` if it is quiet. For each it fills `example`,
  // and then calls `made`.
  void Make(const KeptGame& game, size_t stride, size_t phase, Example& example,
            const std::function<void()>& made);

 private:
  void FindTargets(const KeptGame& game);

  const GameSet& games_;
  network::Encoder encoder_;
  double score_slope_;
  // By ply.
  std::vector<float> targets_;
};

// Examples without end, from some of the training games, in a random order. Only a few thousand are
// made at a time.
class ExampleStream {
 public:
  // `games` must outlive the stream, and at least one must have a quiet position.
  ExampleStream(ExampleMaker maker, const network::Design& design,
                std::vector<const KeptGame*> games, size_t pool_size, uint64_t seed);

  // Valid until the next call.
  const Example& Next();

 private:
  void Refill();

  ExampleMaker maker_;
  const network::Design& design_;
  std::vector<const KeptGame*> games_;
  size_t pool_size_;
  Random random_;
  size_t next_game_ = 0;
  size_t passes_ = 0;
  // Its first `left_` are still to be given. The others keep their memory for the next refill.
  std::vector<Example> pool_;
  size_t left_ = 0;
};

}  // namespace leitai::fit
