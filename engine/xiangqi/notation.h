// Squares and moves as coordinates (ICCS), and names for messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/xiangqi/types.h"

namespace leitai::xiangqi {

// ICCS counts ranks from 0. Some engines count from 1, and pass that as `first_rank`.
std::string SquareText(Square square, int first_rank = 0);
std::string IccsText(Move move, int first_rank = 0);

// Reads "h2e2" or "H2-E2". The move need not be legal.
std::optional<Move> ParseIccs(std::string_view text, int first_rank = 0);

constexpr std::string_view SideName(Side side) { return side == kRed ? "Red" : "Black"; }

// "Red's horse".
std::string PieceText(Piece piece);

}  // namespace leitai::xiangqi
