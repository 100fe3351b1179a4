// The flags that choose a game, its rules and a position.
#pragma once

#include <memory>

#include "cli/args/command.h"
#include "engine/formats/reader.h"

namespace leitai {

// --game, and a flag for each option of each game's rules.
Flags GameFlags();

// Without --game, it is the first game that has the options and built-in engines that are named.
absl::StatusOr<std::shared_ptr<const Game>> ReadGame(const Arguments& arguments);

inline const Flag kEncodingFlag = {"encoding", "NAME",
                                   "the file's encoding, such as gbk or big5 (detected)"};

// For files, which name their own game and rules unless these flags do.
absl::StatusOr<ImportOptions> ReadImportOptions(const Arguments& arguments);

// --fen and --moves.
Flags PositionFlags();
absl::StatusOr<std::unique_ptr<Position>> ReadPosition(const Game& game,
                                                       const Arguments& arguments);

}  // namespace leitai
