// What a run of captures on one square wins, judged without a search.
#pragma once

#include <array>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// Rough values, by kind, for ordering and pruning moves. No evaluation uses them.
inline constexpr std::array<int, kKinds> kExchangeValues = {0, 10000, 180, 180, 420, 950, 420, 90};

// Whether the mover gains at least `least` when each side captures on the move's destination with
// its cheapest piece for as long as that pays. Knows screens, legs and eyes, but not pins.
bool ExchangeGains(const Board& board, Move move, int least);

// Whether the side to move is not in check and has no capture that wins material.
bool IsSettled(const Board& board);

}  // namespace leitai::xiangqi
