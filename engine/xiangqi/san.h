// XBoard's algebraic notation, with ranks from 0: "Che2", "Rxb0", "exe6", "e4".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// The legal moves that `text` could mean; nothing if it is not in this notation. A capital names
// a piece and a small letter a file, unless only the other reading gives a move.
std::optional<std::vector<Move>> SanMoves(const Board& board, std::string_view text,
                                          int first_rank = 0);

}  // namespace leitai::xiangqi
