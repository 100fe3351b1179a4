#pragma once

#include <array>
#include <utility>

#include "engine/gomoku/neighbourhoods.h"
#include "engine/gomoku/shape_board.h"
#include "engine/network/inference.h"

namespace leitai::gomoku {

// Follows a search's line with a network. A move is worked in only once something is asked of it,
// since many lead to no evaluation.
class NetworkState {
 public:
  explicit NetworkState(const network::Network& network) : inference_(network) {}

  void Reset(const Position& position) {
    neighbourhoods_.Clear(position.board().size());
    top_ = known_ = 0;
    steps_[0].accumulator = inference_.empty();
    Side side = kBlack;
    for (const Move point : position.moves())
      Put(point, std::exchange(side, Other(side)), steps_[0].accumulator, steps_[0].accumulator);
  }

  void Push(Move point, Side side) {
    Step& step = steps_[++top_];
    step.point = point;
    step.side = side;
  }
  void Pop() {
    if (known_ == top_) {
      neighbourhoods_.Remove(steps_[top_].point, steps_[top_].side);
      --known_;
    }
    --top_;
  }

  // What the network adds to the mover's evaluation.
  int Correction(Side mover) {
    CatchUp();
    return inference_.Correction(steps_[top_].accumulator, mover);
  }

  // What it adds to the promise of each move. Valid until the next call.
  const int32_t* Promises(const Points& moves, Side mover) {
    CatchUp();
    for (size_t i = 0; i < moves.size(); ++i) cells_[i] = neighbourhoods_.cell(moves[i]);
    inference_.Promises({cells_.data(), moves.size()}, mover, promises_.data());
    return promises_.data();
  }

 private:
  struct Step {
    network::Accumulator accumulator;
    Move point;
    Side side;
  };

  void Put(Move point, Side side, const network::Accumulator& from, network::Accumulator& to) {
    std::array<network::CellChange, Neighbourhoods::kMaxChanges> changes;
    inference_.Change(from, {changes.data(), neighbourhoods_.Put(point, side, changes.data())}, to);
  }

  void CatchUp() {
    for (; known_ < top_; ++known_) {
      Step& step = steps_[known_ + 1];
      Put(step.point, step.side, steps_[known_].accumulator, step.accumulator);
    }
  }

  network::Inference inference_;
  // As they are after step `known_`, the last whose accumulator is right.
  Neighbourhoods neighbourhoods_;
  std::array<Step, kMaxPly + 1> steps_;
  int top_ = 0;
  int known_ = 0;
  std::array<network::Cell, Points::kMaxMoves> cells_;
  std::array<int32_t, Points::kMaxMoves> promises_;
};

}  // namespace leitai::gomoku
