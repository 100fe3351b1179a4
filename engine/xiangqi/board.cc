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

}  // namespace leitai::xiangqi
