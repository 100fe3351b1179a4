#pragma once

#include <array>
#include <cstddef>

#include "engine/game/types.h"

namespace leitai {

// Moves on the stack: the search never allocates.
template <size_t kCapacity>
class MoveList {
 public:
  static constexpr size_t kMaxMoves = kCapacity;

  void push_back(Move move) { moves_[size_++] = move; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move& operator[](size_t index) { return moves_[index]; }
  Move operator[](size_t index) const { return moves_[index]; }
  Move* begin() { return moves_.data(); }
  Move* end() { return moves_.data() + size_; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, kCapacity> moves_;
  size_t size_ = 0;
};

}  // namespace leitai
