#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/search/tree.h"

namespace leitai {

// What a search found out about a position.
struct Finding {
  enum Bound : uint8_t { kNone, kAtMost, kAtLeast, kExact };

  // Whether the score decides a search with this window.
  bool Settles(int alpha, int beta) const {
    return bound == kExact || (bound == kAtLeast && score >= beta) ||
           (bound == kAtMost && score <= alpha);
  }

  Move move = kNoMove;
  int16_t score = 0;
  int16_t evaluation = 0;
  uint8_t depth = 0;
  Bound bound : 2 = kNone;
  // Which search it is from.
  uint8_t age : 6 = 0;
};

// Findings by position. Making one and clearing it cost nothing: memory comes from the system as it
// is touched, and each bucket knows which game it belongs to.
class HashTable {
 public:
  // With no megabytes it remembers nothing.
  explicit HashTable(int megabytes);
  HashTable(const HashTable&) = delete;
  HashTable& operator=(const HashTable&) = delete;
  ~HashTable();

  void Clear() {
    ++game_;
    age_ = 0;
  }
  void NewSearch() { age_ = (age_ + 1) % kAges; }

  void Prefetch(uint64_t key) const { __builtin_prefetch(BucketOf(key)); }

  // Mates are kept as plies from the position itself, and given as plies from the root.
  Finding Find(uint64_t key, int ply) const {
    const Bucket* bucket = BucketOf(key);
    if (size_ == 0 || bucket->game != game_) return {};
    for (int i = 0; i < kWays; ++i) {
      if (bucket->checks[i] == static_cast<uint32_t>(key)) return Moved(bucket->findings[i], -ply);
    }
    return {};
  }

  void Store(uint64_t key, int ply, Finding finding) {
    if (size_ == 0) return;
    Bucket& bucket = *BucketOf(key);
    if (bucket.game != game_) bucket = {.game = game_};
    int way = 0;
    for (int i = 0; i < kWays; ++i) {
      const Finding& old = bucket.findings[i];
      if (bucket.checks[i] == static_cast<uint32_t>(key)) {
        if (finding.bound != Finding::kExact && Worth(old) > finding.depth + 3) return;
        if (finding.move == kNoMove) finding.move = old.move;
        way = i;
        break;
      }
      if (Worth(old) < Worth(bucket.findings[way])) way = i;
    }
    finding.age = age_;
    bucket.checks[way] = static_cast<uint32_t>(key);
    bucket.findings[way] = Moved(finding, ply);
  }

 private:
  static constexpr int kWays = 5;
  static constexpr int kAges = 64;

  // One cache line.
  struct alignas(64) Bucket {
    uint32_t game;
    std::array<uint32_t, kWays> checks;
    std::array<Finding, kWays> findings;
  };
  static_assert(sizeof(Bucket) == 64);

  static Finding Moved(Finding finding, int plies) {
    if (IsMate(finding.score)) finding.score += finding.score > 0 ? plies : -plies;
    return finding;
  }
  int Worth(const Finding& finding) const {
    if (finding.bound == Finding::kNone) return -kInfinity;
    return finding.depth - 4 * ((age_ - finding.age) & (kAges - 1));
  }
  Bucket* BucketOf(uint64_t key) const { return buckets_ + ((key >> 32) * size_ >> 32); }

  size_t size_;
  Bucket* buckets_ = nullptr;
  // Untouched buckets are of game 0.
  uint32_t game_ = 1;
  int age_ = 0;
};

}  // namespace leitai
