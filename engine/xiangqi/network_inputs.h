// What Xiangqi's network looks at: each piece on its point, and the features of the evaluation that
// it corrects.
#pragma once

#include <array>
#include <span>

#include "engine/network/design.h"
#include "engine/xiangqi/features.h"

namespace leitai::xiangqi {

inline constexpr int kPieceInputs = 2 * (kKinds - 1) * kSquares;
inline constexpr int kNetworkInputs = kPieceInputs + 2 * kFirstPlace;

constexpr uint16_t PieceInput(Piece piece, Square square) {
  return (SideOf(piece) * (kKinds - 1) + KindOf(piece) - kGeneral) * kSquares + square;
}
constexpr uint16_t FeatureInput(Side side, int feature) {
  return kPieceInputs + 2 * feature + side;
}

// The features that a board has, as terms.
class FeatureTerms {
 public:
  void Add(Side side, int feature, int count) {
    terms_[size_] = {FeatureInput(side, feature), static_cast<int16_t>(count)};
    size_ += count != 0 ? 1 : 0;
  }
  std::span<const network::Term> terms() const { return {terms_.data(), size_}; }

 private:
  // An Assessment adds fewer.
  std::array<network::Term, 256> terms_;
  size_t size_ = 0;
};

const network::Design& NetworkDesign();

}  // namespace leitai::xiangqi
