#include "engine/xiangqi/moves.h"

#include "engine/xiangqi/hazards.h"

namespace leitai::xiangqi {
namespace {

[[gnu::noinline, gnu::flatten]] Bitboard SafeDestinations(const Board& board,
                                                          const Hazards& hazards, Square from,
                                                          Bitboard destinations) {
  const Bitboard origin = kTables.bits[from];
  if ((hazards.remedies & origin) == 0) destinations &= hazards.remedies;
  const bool all = (hazards.from & origin) != 0;
  ForEachSquare(all ? destinations : destinations & hazards.to, [&](Square to) {
    if (!board.KeepsGeneralSafe(MakeMove(from, to))) destinations ^= kTables.bits[to];
  });
  return destinations;
}

enum class Wanted : uint8_t { kAll, kCaptures, kQuiet };

template <Wanted kWanted, Kind kKind>
Bitboard WantedDestinations(const Board& board, Side side, Square from) {
  if constexpr (kWanted == Wanted::kAll) return board.Destinations<kKind>(side, from);
  if constexpr (kWanted == Wanted::kCaptures) {
    return board.Attacks<kKind>(side, from) & board.pieces(Other(side));
  }
  if constexpr (kKind == kChariot || kKind == kCannon) {
    return board.occupancy().Seen(from, &Sight::open);
  }
  return board.Attacks<kKind>(side, from) & ~board.occupied();
}

// Calls `visit(from, destinations)` with the legal destinations of each of the mover's pieces.
template <Wanted kWanted, typename Visitor>
void VisitLegalMoves(const Board& board, bool in_check, Visitor visit) {
  const Side side = board.turn();
  const Hazards hazards = FindHazards(board, side, in_check);
  ForEachKind([&]<Kind kKind> {
    const Bitboard pieces = board.pieces(side, kKind);
    const bool careful = ((pieces & hazards.from) | hazards.to) != 0;
    ForEachSquare(pieces, [&](Square from) {
      Bitboard destinations = WantedDestinations<kWanted, kKind>(board, side, from);
      if constexpr (kKind == kGeneral) {
        destinations = board.SafeSteps(destinations);
      } else if (careful) {
        destinations = SafeDestinations(board, hazards, from, destinations);
      }
      visit(from, destinations);
    });
  });
}

template <Wanted kWanted>
void ListLegalMoves(const Board& board, bool in_check, Moves& moves) {
  VisitLegalMoves<kWanted>(board, in_check, [&](Square from, Bitboard destinations) {
    ForEachSquare(destinations, [&](Square to) { moves.push_back(MakeMove(from, to)); });
  });
}

[[gnu::flatten]] uint64_t CountLegalMoves(const Board& board) {
  uint64_t count = 0;
  VisitLegalMoves<Wanted::kAll>(
      board, board.InCheck(board.turn()),
      [&](Square, Bitboard destinations) { count += CountOf(destinations); });
  return count;
}

}  // namespace

[[gnu::flatten]] void GenerateLegalMoves(const Board& board, Moves& moves) {
  ListLegalMoves<Wanted::kAll>(board, board.InCheck(board.turn()), moves);
}

[[gnu::flatten]] void GenerateLegalCaptures(const Board& board, bool in_check, Moves& moves) {
  ListLegalMoves<Wanted::kCaptures>(board, in_check, moves);
}

[[gnu::flatten]] void GenerateLegalQuietMoves(const Board& board, bool in_check, Moves& moves) {
  ListLegalMoves<Wanted::kQuiet>(board, in_check, moves);
}

bool HasLegalMove(const Board& board) {
  // Kind by kind, since the first chariot nearly always has one and the branches are then
  // predictable.
  const Side side = board.turn();
  bool found = false;
  ForEachKind([&]<Kind kKind> {
    for (Bitboard pieces = board.pieces(side, kKind); pieces != 0 && !found;) {
      const Square from = PopLowest(pieces);
      for (Bitboard targets = board.Destinations<kKind>(side, from); targets != 0 && !found;) {
        found = board.KeepsGeneralSafe(MakeMove(from, PopLowest(targets)));
      }
    }
  });
  return found;
}

bool IsLegal(const Board& board, Move move) {
  return SideOf(board.at(From(move))) == board.turn() && board.CanMake(move) &&
         board.KeepsGeneralSafe(move);
}

uint64_t Perft(Board& board, int depth) {
  if (depth == 0) return 1;
  if (depth == 1) return CountLegalMoves(board);
  uint64_t leaves = 0;
  Moves moves;
  GenerateLegalMoves(board, moves);
  for (const Move move : moves) {
    const Piece captured = board.Make(move);
    leaves += Perft(board, depth - 1);
    board.Undo(move, captured);
  }
  return leaves;
}

}  // namespace leitai::xiangqi
