#include "engine/fit/game_set.h"

#include <algorithm>
#include <memory>
#include <thread>

namespace leitai::fit {

void KeptGame::Replay(const Game& game,
                      const std::function<void(const Position&, size_t)>& visit) const {
  const std::unique_ptr<Position> position = game.Start(fen).value();
  for (size_t ply = 0; ply < plies.size(); ++ply) {
    if (ply >= opening_plies) visit(*position, ply);
    position->Play(plies[ply].move);
  }
}

void GameSet::AddGame(uint64_t identity, const Position& opening, std::span<const PlayedMove> moves,
                      Result result) {
  if (full() || moves.empty()) return;
  KeptGame kept{.fen = opening.start_fen(),
                .opening_plies = static_cast<uint16_t>(opening.plies()),
                .first_mover = opening.plies() % 2 == 0 ? opening.turn() : Other(opening.turn()),
                .result = result};
  if (!kept.fen.empty() && kept.fen == game_.Start("").value()->start_fen()) kept.fen = {};
  kept.plies.reserve(opening.plies() + moves.size());
  for (const Move move : opening.moves()) kept.plies.push_back({move, KeptGame::kNoScore});
  for (const auto& [move, score] : moves) {
    kept.plies.push_back(
        {move, score ? static_cast<int16_t>(std::clamp(*score, -kMateScore, kMateScore))
                     : KeptGame::kNoScore});
  }
  positions_ += std::ssize(moves);
  (options_.HoldsOut(identity) ? held_out_ : training_).push_back(std::move(kept));
}

void OnThreads(int threads, const std::function<void(int)>& work) {
  std::vector<std::jthread> others;
  for (int number = 1; number < threads; ++number) others.emplace_back(work, number);
  work(0);
}

}  // namespace leitai::fit
