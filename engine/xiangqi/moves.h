// Legal moves.
#pragma once

#include <cstdint>

#include "engine/search/move_list.h"
#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// A full set of pieces has fewer than 120 moves.
using Moves = MoveList<128>;

// By kind, then by origin, then by destination.
void GenerateLegalMoves(const Board& board, Moves& moves);

// The two parts of those, for a search that knows whether the mover is in check.
void GenerateLegalCaptures(const Board& board, bool in_check, Moves& moves);
void GenerateLegalQuietMoves(const Board& board, bool in_check, Moves& moves);

bool HasLegalMove(const Board& board);

// `move` may be any pair of squares.
bool IsLegal(const Board& board, Move move);

// Leaves `board` as it was.
uint64_t Perft(Board& board, int depth);

}  // namespace leitai::xiangqi
