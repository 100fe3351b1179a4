#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

Bitboard Board::Destinations(Square from) const {
  Bitboard destinations = 0;
  ForEachKind([&]<Kind kKind> {
    if (KindOf(at(from)) == kKind) destinations = Destinations<kKind>(SideOf(at(from)), from);
  });
  return destinations;
}

Bitboard Board::Attackers(Side side, Square target) const {
  Bitboard attackers =
      (kTables.horse_origins[target][occupancy_.Diagonals(target)] & pieces(side, kHorse)) |
      (kTables.soldier_origins[side][target] & pieces(side, kSoldier));
  // The other kinds attack a square from just those that they would attack from it.
  ForEachKind([&]<Kind kKind> {
    if constexpr (kKind != kHorse && kKind != kSoldier) {
      attackers |= Attacks<kKind>(side, target) & pieces(side, kKind);
    }
  });
  return attackers;
}

bool Board::GivesCheck(Move move) const {
  const Side enemy = Other(turn_);
  if (!MayCheck(enemy, move)) return false;
  Occupancy after = occupancy_;
  after.Remove(From(move));
  after.Add(To(move));
  const auto moved = [&](Kind kind) {
    const Bitboard both = kTables.bits[From(move)] | kTables.bits[To(move)];
    return pieces(turn_, kind) ^ (KindOf(at(From(move))) == kind ? both : 0);
  };
  const Square target = general(enemy);
  return ((after.Seen(target, &Sight::first) & moved(kChariot)) |
          (after.Seen(target, &Sight::second) & moved(kCannon)) |
          (kTables.horse_origins[target][after.Diagonals(target)] & moved(kHorse)) |
          (kTables.soldier_origins[turn_][target] & moved(kSoldier))) != 0;
}

}  // namespace leitai::xiangqi
