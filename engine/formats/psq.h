// Piskvork's and Gomocup's record of one Gomoku game.
#pragma once

#include <string>
#include <string_view>

#include "engine/formats/draft.h"
#include "engine/formats/writer.h"

namespace leitai {

bool IsPsq(std::string_view text);
// The same, with nothing before the game.
bool StartsPsqGame(std::string_view text);

// Hands over each game. Its own errors name the line.
absl::Status ReadPsq(Cursor& cursor, const DraftVisitor& visit);

absl::StatusOr<std::string> PsqText(const Game& game, const Record& record,
                                    const WriteOptions& options);

}  // namespace leitai
