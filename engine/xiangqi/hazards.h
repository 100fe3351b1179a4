#pragma once

#include "engine/xiangqi/board.h"

namespace leitai::xiangqi {

// A move can expose a general that stays put to a piece that stays put only if it leaves a square
// of `from` or lands on one of `to`. Few do, and only those need be tried out.
struct Hazards {
  Bitboard from = 0;
  Bitboard to = 0;
  // In check, a move must leave or land on one of these.
  Bitboard remedies = ~Bitboard{0};
};

// For the general of `side`.
inline Hazards FindHazards(const Board& board, Side side, bool in_check) {
  const Side enemy = Other(side);
  const Square general = board.general(side);
  if (in_check) return {.from = board.pieces(side), .remedies = kTables.approaches[general]};
  Hazards hazards;
  const Bitboard cannons = board.pieces(enemy, kCannon);
  for (Bitboard aimed = kTables.lines[general] &
                        (cannons | board.pieces(enemy, kChariot) | board.pieces(enemy, kGeneral));
       aimed != 0;) {
    const Square square = PopLowest(aimed);
    const Bitboard between = Between(general, square);
    const int screens = CountOf(between & board.occupied());
    if (screens == (Has(cannons, square) ? 2 : 1)) hazards.from |= between;
    if (screens == 0) hazards.to |= between;
  }
  // A horse's leg is next to the horse and diagonally next to the general.
  for (Bitboard horses = kTables.horse_origins[general][0] & board.pieces(enemy, kHorse);
       horses != 0;) {
    const Square horse = PopLowest(horses);
    hazards.from |= Bit(SquareAt(FileOf(general) + (FileOf(horse) > FileOf(general) ? 1 : -1),
                                 RankOf(general) + (RankOf(horse) > RankOf(general) ? 1 : -1)));
  }
  return hazards;
}

}  // namespace leitai::xiangqi
