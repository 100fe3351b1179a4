// Smart Game Format, for Gomoku.
#pragma once

#include <string>
#include <string_view>

#include "engine/formats/draft.h"
#include "engine/formats/writer.h"

namespace leitai {

bool IsSgf(std::string_view text);
// The same, with nothing before the game.
bool StartsSgfGame(std::string_view text);

// Hands over each game. Its own errors name the line.
absl::Status ReadSgf(Cursor& cursor, const DraftVisitor& visit);

absl::StatusOr<std::string> SgfText(const Game& game, const Record& record,
                                    const WriteOptions& options);

}  // namespace leitai
