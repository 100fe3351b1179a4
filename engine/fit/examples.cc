#include "engine/fit/examples.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leitai::fit {
namespace {

// Positions of one game are alike, so each visit to a game takes only one in so many.
constexpr size_t kStride = 3;

}  // namespace

void ExampleMaker::FindTargets(const KeptGame& game) {
  const Options& options = games_.options();
  targets_.resize(game.plies.size());
  // For the side that moves at the ply.
  double result = HalfPoints(game.result, game.first_mover) / 2.0;
  if (game.plies.size() % 2 == 1) result = 1 - result;
  double expected = result;
  for (size_t ply = game.plies.size(); ply-- > game.opening_plies;) {
    result = 1 - result;
    expected = 1 - expected;
    if (const int score = game.plies[ply].score; score != KeptGame::kNoScore && score_slope_ > 0)
      expected = options.Expected(score, score_slope_, expected);
    targets_[ply] = static_cast<float>(std::lerp(result, expected, options.score_share));
  }
}

void ExampleMaker::Make(const KeptGame& game, size_t stride, size_t phase, Example& example,
                        const std::function<void()>& made) {
  FindTargets(game);
  game.Replay(games_.game(), [&](const Position& position, size_t ply) {
    const Move move = game.plies[ply].move;
    if (ply % stride != phase || position.OutcomeIfMovable().over() ||
        !encoder_(position, move, example.encoding))
      return;
    example.target = targets_[ply];
    example.result = HalfPoints(game.result, position.turn()) / 2.0F;
    const auto& groups = example.encoding.groups;
    const auto chosen = std::ranges::find(groups, move, &network::Encoding::Group::move);
    example.chosen = chosen == groups.end() ? -1 : static_cast<int>(chosen - groups.begin());
    made();
  });
}

ExampleStream::ExampleStream(ExampleMaker maker, const network::Design& design,
                             std::vector<const KeptGame*> games, size_t pool_size, uint64_t seed)
    : maker_(std::move(maker)),
      design_(design),
      games_(std::move(games)),
      pool_size_(pool_size),
      random_(seed) {
  random_.Shuffle(games_);
}

const Example& ExampleStream::Next() {
  if (left_ == 0) Refill();
  std::swap(pool_[random_.Below(left_)], pool_[left_ - 1]);
  return pool_[--left_];
}

void ExampleStream::Refill() {
  Example example;
  while (left_ < pool_size_) {
    const KeptGame& game = *games_[next_game_];
    maker_.Make(game, kStride, (passes_ + game.plies.size()) % kStride, example, [&] {
      if (!design_.mirrored.empty() && random_.Below(2) == 1) {
        for (network::Term& term : example.encoding.terms)
          term.input = design_.mirrored[term.input];
      }
      if (left_ == pool_.size()) pool_.emplace_back();
      std::swap(pool_[left_++], example);
    });
    if (++next_game_ < games_.size()) continue;
    next_game_ = 0;
    ++passes_;
    random_.Shuffle(games_);
  }
}

}  // namespace leitai::fit
