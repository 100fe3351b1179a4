#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "engine/network/inference.h"
#include "engine/search/tree.h"
#include "engine/xiangqi/board.h"
#include "engine/xiangqi/network_inputs.h"

namespace leitai::xiangqi {

// Follows a search's line with a network. A move is worked in only once something is asked of it,
// since many lead to no evaluation.
class NetworkState {
 public:
  explicit NetworkState(const network::Network& network) : inference_(network) {}

  void Reset(const Board& board) {
    std::vector<network::Term> pieces;
    ForEachSquare(board.occupied(), [&](Square square) {
      pieces.push_back({PieceInput(board.at(square), square), 1});
    });
    top_ = known_ = 0;
    inference_.Add(inference_.empty(), pieces, steps_[0].accumulator);
  }

  void Push(Piece piece, Move move, Piece captured) {
    Step& step = steps_[++top_];
    step.terms = {{{PieceInput(piece, From(move)), -1},
                   {PieceInput(piece, To(move)), 1},
                   {PieceInput(captured, To(move)), -1}}};
    step.size = captured == kNoPiece ? 2 : 3;
  }
  void Pop() { known_ = std::min(known_, --top_); }

  // What the network adds to the mover's lead.
  int Correction(const FeatureTerms& features, Side mover) {
    for (; known_ < top_; ++known_) {
      Step& step = steps_[known_ + 1];
      inference_.Add(steps_[known_].accumulator, {step.terms.data(), step.size}, step.accumulator);
    }
    network::Accumulator whole;
    inference_.Add(steps_[top_].accumulator, features.terms(), whole);
    return inference_.Correction(whole, mover);
  }

 private:
  struct Step {
    // Of the pieces alone.
    network::Accumulator accumulator;
    // What the move to it changed.
    std::array<network::Term, 3> terms;
    size_t size;
  };

  network::Inference inference_;
  std::array<Step, kMaxPly + 1> steps_;
  int top_ = 0;
  // The last step whose accumulator is right.
  int known_ = 0;
};

}  // namespace leitai::xiangqi
