#include "worker/slots/player_cache.h"

#include <algorithm>
#include <array>
#include <functional>

#include "worker/players/player.h"

namespace leitai {
namespace {

constexpr size_t kMaxUnmeasuredPlayers = 8;
// Each program takes processes, threads and descriptors too.
constexpr size_t kMaxPlayersOnAMachine = 512;

}  // namespace

PlayerCache::PlayerCache(PlayerContext player_context, uint64_t idle_bytes, int machine_slots)
    : player_context_(std::move(player_context)),
      idle_bytes_(idle_bytes),
      max_kept_(std::max(kMaxPlayersOnAMachine / machine_slots, kMaxUnmeasuredPlayers)) {}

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
  size_t unmeasured = playing;
  for (auto entry = std::next(entries_.begin(), playing); entry != entries_.end(); ++entry) {
    const uint64_t own_bytes = entry->player->resident_bytes();
    bytes += own_bytes;
    if (own_bytes == 0) ++unmeasured;
    if (++kept > max_kept_ || unmeasured > kMaxUnmeasuredPlayers ||
        (idle_bytes_ > 0 && bytes > idle_bytes_)) {
      entries_.erase(entry, entries_.end());
      return;
    }
    entry->player->Suspend();
  }
}

}  // namespace leitai
