// A record's moves and rules, as its game writes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/formats/record.h"
#include "engine/game/game.h"
#include "engine/game/types.h"

namespace leitai {

// "rule=renju size=15".
std::string RulesText(const Game& game);

// Those of all games, the usual one first.
std::vector<std::string> NotationNames();

struct WrittenMoves {
  // As PGN's Format tag names it; empty in a game that has only one.
  std::string_view notation;
  std::vector<Move> moves;
  std::vector<std::string> texts;
};

// Replays a record. `notation` is as in WriteOptions.
absl::StatusOr<WrittenMoves> WriteMoves(const Game& game, const Record& record,
                                        std::string_view notation);

// Whether the text has the shape of a move in any game.
bool LooksLikeMove(std::string_view text);

// A line of a book that reads back as the opening.
std::string OpeningLine(const GameType& game, const Opening& opening);
std::string BookText(const GameType& game, const std::vector<Opening>& book);

}  // namespace leitai
