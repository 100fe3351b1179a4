// What a quiet move would escape, walk into or threaten, judged without making it.
#pragma once

#include <array>
#include <vector>

#include "engine/game/settings.h"
#include "engine/search/tree.h"
#include "engine/xiangqi/board.h"
#include "engine/xiangqi/exchange.h"

namespace leitai::xiangqi {

// What each is worth to the order of moves. Each is described by its setting, in tactics.cc.
struct TacticalMerits {
  static std::vector<SettingSpec> Specs();
  static TacticalMerits From(const Settings& settings);

  int check = 0;
  int escape = 0;
  int rescue = 0;
  int blunder = 0;
};

// For the side to move. Checks are exact, and the rest ignores pins and moving screens.
class Tactics {
 public:
  // The board must stay as it is.
  Tactics(const Board& board, const TacticalMerits& merits);

  // For a legal move that captures nothing.
  Prospect Of(Move move) const {
    const Kind kind = KindOf(board_.at(From(move)));
    const Bitboard from = kTables.bits[From(move)];
    const Bitboard to = kTables.bits[To(move)];
    const bool checks =
        ((from & uncovering_) | (to & checking_[kind])) != 0 && board_.GivesCheck(move);
    const int value = kind == kGeneral ? 0 : kExchangeValues[kind];
    if ((to & attacked_by_less_[kind]) != 0) return {-value * merits_.blunder, checks};
    int share = 0;
    if ((from & attacked_by_less_[kind]) != 0) share += merits_.escape;
    if ((from & loose_) != 0) share += merits_.rescue;
    return {value * share + (checks ? merits_.check / ((to & attacked_) != 0 ? 2 : 1) : 0), checks};
  }

 private:
  void FindAttacks();
  void FindChecks();

  const Board& board_;
  const TacticalMerits& merits_;
  // The points that the enemy attacks; and by kind, those that it attacks with a cheaper piece.
  Bitboard attacked_ = 0;
  std::array<Bitboard, kKinds> attacked_by_less_{};
  // The mover's undefended pieces that are attacked, but not by a cheaper one.
  Bitboard loose_ = 0;
  // A check must leave one of these points, or land on one of those for its kind.
  Bitboard uncovering_ = 0;
  std::array<Bitboard, kKinds> checking_;
};

}  // namespace leitai::xiangqi
