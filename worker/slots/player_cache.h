#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <utility>

#include "worker/players/player.h"
#include "worker/slots/prepared_job.h"

namespace leitai {

// A slot's players, kept between games because starting a program takes time. Those that are not
// playing are suspended. Each may hold a large hash table, so only a few are kept whose memory is
// not measured.
class PlayerCache {
 public:
  // The idle players hold no more than `idle_bytes`, unless that is 0.
  PlayerCache(PlayerContext player_context, uint64_t idle_bytes, int machine_slots);

  // The players of these two engines, which may be the same. All others become idle.
  std::array<Player*, 2> Take(const std::shared_ptr<const PreparedJob>& job, int engine,
                              int opponent);
  Player& TakeOne(const std::shared_ptr<const PreparedJob>& job, int engine);

  // Suspends all. With `make_room`, they also count as idle, and may be dropped for their memory.
  void Rest(bool make_room);

  void DropIf(const std::function<bool(const PreparedJob&)>& is_unwanted);

 private:
  struct Entry {
    std::shared_ptr<const PreparedJob> job;
    int engine;
    // An engine that meets itself needs a second player.
    int copy;
    std::unique_ptr<Player> player;
  };

  Player* MoveToFront(const std::shared_ptr<const PreparedJob>& job, int engine, int copy);
  // Deals with all but the first `playing`.
  void MakeIdle(size_t playing);

  const PlayerContext player_context_;
  const uint64_t idle_bytes_;
  const size_t max_kept_;
  // The most recently used first.
  std::list<Entry> entries_;
};

}  // namespace leitai
