// The flags that choose a game, its rules and a position.
#pragma once

#include <memory>

#include "base/status.h"
#include "engine/formats/reader.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

inline const Flag kEngineOperands =
    TextFlag({.name = "engines",
              .help = "a built-in engine or a program, then ,key=value pairs; {a,b} makes a sweep",
              .placeholder = "ENGINE",
              .repeatable = true,
              .may_name_program = true});

const Flag& GameFlag();
// That, and a flag for each option of each game's rules.
Flags GameFlags();

// Without --game, it is the first game that has the options and built-in engines that are named.
absl::StatusOr<std::shared_ptr<const Game>> ReadGame(const Arguments& arguments);

inline const auto kEncodingFlag = TextFlag({.name = "encoding",
                                            .help = "the file's encoding, such as gbk or big5",
                                            .placeholder = "NAME",
                                            .otherwise = "detected"});

// For files, which name their own game and rules unless these flags do.
absl::StatusOr<ImportOptions> ReadImportOptions(const Arguments& arguments);

inline const auto kFenFlag = TextFlag({.name = "fen",
                                       .help = "the position to start from",
                                       .placeholder = "FEN",
                                       .otherwise = "the normal start"});
inline const auto kMovesFlag = TextFlag({.name = "moves",
                                         .help = "moves from there, such as 'h2e2 h9g7' or 'h8 i9'",
                                         .placeholder = "MOVES"});

absl::StatusOr<std::unique_ptr<Position>> ReadPosition(const Game& game,
                                                       const Arguments& arguments);

}  // namespace leitai
