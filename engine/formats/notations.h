// The notations in which records give each game's moves and rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/record.h"
#include "engine/xiangqi/move_reader.h"

namespace leitai {

// "rule=renju size=15".
std::string RulesText(const Game& game);

struct WrittenMoves {
  // As PGN's Format tag names it; empty in a game that has only one.
  std::string_view notation;
  std::vector<Move> moves;
  std::vector<std::string> texts;
};

// Replays a record. `notation` is as in WriteOptions.
absl::StatusOr<WrittenMoves> WriteMoves(const Game& game, const Record& record,
                                        std::string_view notation);

// Reads one game's moves in order, in any of its notations. Texts must have been through
// FoldToAscii.
class NotationReader {
 public:
  // `first_rank` is the number of Red's back rank in Xiangqi.
  explicit NotationReader(int first_rank = 0) : xiangqi_(first_rank) {}

  // Whether `text` has the shape of a move in any game.
  static bool Recognizes(std::string_view text);
  // Whether it has the shape of a Gomoku point.
  static bool IsPoint(std::string_view text);

  absl::StatusOr<Move> Read(const Position& position, std::string_view text);

 private:
  xiangqi::MoveReader xiangqi_;
};

}  // namespace leitai
