#include "worker/slots/player_cache.h"

#include <algorithm>
#include <array>
#include <functional>

#include "worker/players/player.h"

namespace leitai {
namespace {

constexpr size_t kMaxKeptPlayers = 8;

}  // namespace

std::array<Player*, 2> PlayerCache::Take(const std::shared_ptr<const PreparedJob>& job, int engine,
                                         int opponent) {
  const std::array players = {MoveToFront(job, engine, 0),
                              MoveToFront(job, opponent, engine == opponent ? 1 : 0)};
  MakeIdle(players.size());
  return players;
}

Player& PlayerCache::TakeOne(const std::shared_ptr<const PreparedJob>& job, int engine) {
  Player* player = MoveToFront(job, engine, 0);
  MakeIdle(1);
  return *player;
}

void PlayerCache::Rest(bool make_room) {
  for (const Entry& entry : entries_) entry.player->Suspend();
  if (make_room) MakeIdle(0);
}

void PlayerCache::DropIf(const std::function<bool(const PreparedJob&)>& is_unwanted) {
  entries_.remove_if([&](const Entry& entry) { return is_unwanted(*entry.job); });
}

Player* PlayerCache::MoveToFront(const std::shared_ptr<const PreparedJob>& job, int engine,
                                 int copy) {
  const auto kept = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.job == job && entry.engine == engine && entry.copy == copy;
  });
  if (kept != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, kept);
  } else {
    entries_.push_front({job, engine, copy, job->MakePlayer(engine, player_context_)});
  }
  return entries_.front().player.get();
}

void PlayerCache::MakeIdle(size_t playing) {
  uint64_t bytes = 0;
  size_t kept = playing;
  for (auto entry = std::next(entries_.begin(), playing); entry != entries_.end(); ++entry) {
    bytes += entry->player->resident_bytes();
    if (++kept > kMaxKeptPlayers || (idle_bytes_ > 0 && bytes > idle_bytes_)) {
      entries_.erase(entry, entries_.end());
      return;
    }
    entry->player->Suspend();
  }
}

}  // namespace leitai
