// An engine's figures, as the comment on its move.
#pragma once

#include <string>
#include <string_view>

#include "engine/formats/record.h"

namespace leitai {

// "+0.35/12 0.104s", as other runners write it: the mover's score in hundredths or "+M5" in plies,
// the depth and the time. "book" for a move of the opening.
std::string MoveComment(const RecordedMove& move);

// Reads that into `move`, and also XBoard's "+0,35/12 1:05" and c-gomoku-cli's "15ms" and "opening
// move". Returns false for any other comment, and leaves `move` alone.
bool ReadMoveComment(std::string_view comment, RecordedMove& move);

}  // namespace leitai
