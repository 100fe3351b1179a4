#pragma once

#include "engine/game/position.h"
#include "engine/xiangqi/fen.h"
#include "engine/xiangqi/history.h"

namespace leitai::xiangqi {

inline constexpr std::string_view kCheckmate = "checkmate";
inline constexpr std::string_view kStalemate = "stalemate";
inline constexpr std::string_view kNoCapture = "no_capture";
inline constexpr std::string_view kNoAttackers = "no_attackers";

struct Rules {
  RepetitionRules repetition;
  int no_capture_plies = 120;
};

// What has happened since the last capture.
struct QuietSpell {
  // A side cannot check its way to the no-capture draw: further checks and their replies are free.
  static constexpr int kCountedChecks = 10;

  void Note(Side mover, bool captured, bool checked) {
    const bool excess_check = checked && ++checks[mover] > kCountedChecks;
    if (!excess_check && !reply_is_uncounted) ++plies;
    reply_is_uncounted = excess_check;
    if (captured) *this = {};
  }

  int plies = 0;
  std::array<int, 2> checks{};
  bool reply_is_uncounted = false;
};

// Whether either side has a piece that can cross the river.
inline bool HasAttackers(const Board& board) {
  const auto of = [&](Side side) {
    return board.count(side, kHorse) | board.count(side, kChariot) | board.count(side, kCannon) |
           board.count(side, kSoldier);
  };
  return (of(kRed) | of(kBlack)) != 0;
}

// The Xiangqi referee.
class Position final : public leitai::Position {
 public:
  // `position` must be of this game.
  static const Position& Of(const leitai::Position& position) {
    return dynamic_cast<const Position&>(position);
  }

  explicit Position(const Setup& start, const Rules& rules = {});

  const Setup& start() const { return start_; }
  const History& history() const { return history_; }
  const Board& board() const { return history_.board(); }
  const QuietSpell& quiet_spell() const { return quiet_; }
  int no_capture_plies() const { return no_capture_plies_; }
  Setup Current() const;

  // Says what is wrong with a move, unless it is legal.
  absl::Status CheckLegal(Move move) const;

  Side turn() const override { return board().turn(); }
  Outcome outcome() const override;
  Outcome OutcomeIfMovable() const override;
  Phase phase() const override;
  uint64_t key() const override { return board().key(); }
  std::vector<Move> LegalMoves() const override;
  bool InCheck() const override { return board().InCheck(turn()); }
  bool IsQuiet(Move best) const override { return !InCheck() && board().at(To(best)) == kNoPiece; }
  absl::StatusOr<Move> ParseMove(std::string_view text) const override;
  std::string MoveText(Move move) const override;
  std::optional<Move> TakeMove(std::string_view& text) const override;
  std::string start_fen() const override { return FenText(start_); }
  std::string Fen() const override { return FenText(Current()); }
  int moves_before_start() const override { return start_.move_number - 1; }
  uint64_t Perft(int depth) const override;
  void Reserve(size_t plies) override;

 private:
  void Apply(Move move) override;

  Setup start_;
  History history_;
  int no_capture_plies_;
  QuietSpell quiet_;
};

}  // namespace leitai::xiangqi
