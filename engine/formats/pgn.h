// Portable Game Notation, for both games.
#pragma once

#include <string>
#include <string_view>

#include "engine/formats/draft.h"
#include "engine/formats/writer.h"

namespace leitai {

// Whether a line starts with a tag.
bool HasPgnTags(std::string_view text);

// Hands over each game. Its own errors name the line.
absl::Status ReadPgn(Cursor& cursor, const DraftVisitor& visit);

absl::StatusOr<std::string> PgnText(const Game& game, const Record& record,
                                    const WriteOptions& options);

}  // namespace leitai
