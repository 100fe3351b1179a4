// How records and books write one game. The readers and writers of files know a game only by this.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/types.h"

namespace leitai {

// One way to write moves.
struct Notation {
  // As --notation takes it.
  std::string name;
  // As PGN's Format tag names it.
  std::string pgn_format;
  // It names only points, so a game that has no notations of its own takes it for its usual one.
  bool is_coordinates = false;
  // For a legal move.
  std::string (*write)(const Position&, Move) = nullptr;
};

// Reads one game's moves in order. Texts must have been through FoldToAscii.
using NotationReader = std::function<absl::StatusOr<Move>(const Position&, std::string_view)>;

// What a PGN record shows of its game, where it does not name it.
struct RecordClues {
  // The tags' names, in small letters and in their order.
  std::vector<std::string> tags;
  bool has_fen = false;
  std::vector<std::string_view> moves;
};

struct RecordConventions {
  // Empty if moves are always written as Position::MoveText does.
  std::vector<Notation> notations;
  // Whether the text has the shape of a move in any of its notations, legal or not.
  bool (*is_move)(std::string_view text) = nullptr;
  // `first_rank` is the number of the first side's back rank, which records count from 0 or from 1.
  NotationReader (*make_reader)(int first_rank) = [](int /*first_rank*/) -> NotationReader {
    return &Position::ParseMove;
  };

  // The value of the Game tag with which its PGN starts, if it has one.
  std::string pgn_game_tag;
  // Further values of the Variant or Game tag that name it, in small letters, each with the rules
  // that it implies.
  std::map<std::string, SettingTexts> pgn_names;
  bool (*recognizes)(const RecordClues&) = nullptr;
  // Whether a PGN record that names these rules calls the second side White. Ours never do.
  bool (*white_is_second)(const SettingTexts& rules) = [](const SettingTexts&) { return false; };
  // The normal start with the second side to move, if a game may begin so.
  std::string second_side_start;

  // Whether books write moves with spaces between them.
  bool spaces_in_books = true;
};

}  // namespace leitai
