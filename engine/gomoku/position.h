#pragma once

#include "engine/game/position.h"
#include "engine/gomoku/notation.h"
#include "engine/gomoku/rules.h"

namespace leitai::gomoku {

// The Gomoku referee. A forbidden point is a legal move that loses.
class Position final : public leitai::Position {
 public:
  // `position` must be of this game.
  static const Position& Of(const leitai::Position& position) {
    return dynamic_cast<const Position&>(position);
  }

  Position(int size, Rule rule) : board_(size), rule_(rule) {}

  const Board& board() const { return board_; }
  Rule rule() const { return rule_; }

  // The move at these coordinates, or what is wrong with it. `text` names it in the error.
  absl::StatusOr<Move> MoveAt(Coordinates where, std::string_view text) const;

  // Whether either side could make five with one more stone.
  bool HasFour() const;

  Side turn() const override { return board_.turn(); }
  Outcome outcome() const override { return outcome_; }
  Phase phase() const override;
  uint64_t key() const override { return key_; }
  std::vector<Move> LegalMoves() const override;
  std::vector<Move> ForbiddenMoves() const override;
  std::vector<Move> WinningLine() const override;
  bool IsQuiet(Move /*best*/) const override { return !HasFour(); }
  absl::StatusOr<Move> ParseMove(std::string_view text) const override;
  std::string MoveText(Move move) const override { return PointText(move); }
  uint64_t Perft(int depth) const override;

 private:
  void Apply(Move move) override;
  // Renju lets Black pass, so it draws with only forbidden points left. Some records play on.
  bool IsPlayable() const { return !outcome_.over() || outcome_.reason == kOnlyForbidden; }

  Board board_;
  Rule rule_;
  Outcome outcome_;
  uint64_t key_ = 0;
};

}  // namespace leitai::gomoku
