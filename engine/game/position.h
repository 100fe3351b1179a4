#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/game/types.h"

namespace leitai {

// A game in progress, as the referee sees it: a start, the moves since, and the verdict.
class Position {
 public:
  virtual ~Position() = default;

  virtual Side turn() const = 0;

  // The verdict on the position as it stands. After a ruling on repetition or on a quiet spell,
  // moves stay legal, because people's records play on.
  virtual Outcome outcome() const = 0;

  // The same, for a caller that is about to play a move and so will find out if there is none.
  // It may spare the search for one.
  virtual Outcome OutcomeIfMovable() const { return outcome(); }

  // The points of the line that won the game, in a game that is won so.
  virtual std::vector<Move> WinningLine() const { return {}; }

  // Whether the side to move is in check, in a game that has checks.
  virtual bool InCheck() const { return false; }

  // For reports alone.
  virtual Phase phase() const = 0;

  // Equal for equal boards with the same side to move.
  virtual uint64_t key() const = 0;

  // In an order that never changes, since seeded choices depend on it.
  virtual std::vector<Move> LegalMoves() const = 0;

  // The legal moves that lose by being played: Renju's forbidden points.
  virtual std::vector<Move> ForbiddenMoves() const { return {}; }

  // Whether nothing is being forced, given that `best`, a legal move, is the one to play. In
  // Xiangqi there is no check and `best` is no capture. In Gomoku neither side has a four.
  virtual bool IsQuiet(Move best) const = 0;

  // Reads a move in the game's own notation, and says what is wrong unless it is legal here.
  virtual absl::StatusOr<Move> ParseMove(std::string_view text) const = 0;
  virtual std::string MoveText(Move move) const = 0;

  // Takes the first word off `text` if it is a legal move, written just as MoveText writes it.
  virtual std::optional<Move> TakeMove(std::string_view& text) const;

  // The start and the present board as FEN; empty in a game that always starts from one board.
  virtual std::string start_fen() const { return ""; }
  virtual std::string Fen() const { return ""; }

  // The whole moves that were played before the start, by its FEN.
  virtual int moves_before_start() const { return 0; }

  // The number of sequences of `depth` legal moves.
  virtual uint64_t Perft(int depth) const = 0;

  // `move` must be legal.
  void Play(Move move) {
    moves_.push_back(move);
    Apply(move);
  }

  // Makes room for so many more moves.
  virtual void Reserve(size_t plies) { moves_.reserve(moves_.size() + plies); }

  // Plays moves that are written with spaces or commas between them. An error names the move.
  absl::Status PlayText(std::string_view moves);

  const std::vector<Move>& moves() const { return moves_; }
  int plies() const { return static_cast<int>(moves_.size()); }

  // All the moves so far, with spaces between them.
  std::string MovesText() const;

 private:
  virtual void Apply(Move move) = 0;

  std::vector<Move> moves_;
};

}  // namespace leitai
