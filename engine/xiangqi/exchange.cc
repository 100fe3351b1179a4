#include "engine/xiangqi/exchange.h"

#include <algorithm>

#include "engine/xiangqi/moves.h"

namespace leitai::xiangqi {
namespace {

// The pieces of the cheapest kind that could capture on `target`, of those that are not `gone`.
Bitboard CheapestCapturers(const Board& board, Side side, Square target, const Occupancy& occupancy,
                           Bitboard gone) {
  const auto among = [&](Bitboard origins, Kind kind) {
    return origins & board.pieces(side, kind) & ~gone;
  };
  if (const Bitboard found = among(kTables.soldier_origins[side][target], kSoldier)) return found;
  const int diagonals = occupancy.Diagonals(target);
  if (const Bitboard found = among(kTables.advisor[target], kAdvisor) |
                             among(kTables.elephant[target][diagonals], kElephant)) {
    return found;
  }
  if (const Bitboard found = among(kTables.horse_origins[target][diagonals], kHorse) |
                             among(occupancy.Seen(target, &Sight::second), kCannon)) {
    return found;
  }
  if (const Bitboard found = among(occupancy.Seen(target, &Sight::first), kChariot)) return found;
  return among(kTables.general[target], kGeneral);
}

}  // namespace

bool ExchangeGains(const Board& board, Move move, int least) {
  const auto value_on = [&](Square square) { return kExchangeValues[KindOf(board.at(square))]; };
  const Square target = To(move);
  // What the side that captured last has to spare. It succeeds if that stays at 0 or more.
  int spare = value_on(target) - least;
  if (spare < 0) return false;
  Occupancy occupancy = board.occupancy();
  Bitboard gone = 0;
  Square from = From(move);
  for (Side last = board.turn();; last = Other(last)) {
    spare -= value_on(from);
    if (spare >= 0) return last == board.turn();
    occupancy.Remove(from);
    gone |= Bit(from);
    const Bitboard capturers = CheapestCapturers(board, Other(last), target, occupancy, gone);
    if (capturers == 0) return last == board.turn();
    from = Lowest(capturers);
    spare = -spare - 1;
  }
}

bool IsSettled(const Board& board) {
  if (board.InCheck(board.turn())) return false;
  Moves moves;
  GenerateLegalMoves(board, moves);
  return std::ranges::none_of(moves, [&](Move move) { return ExchangeGains(board, move, 1); });
}

}  // namespace leitai::xiangqi
