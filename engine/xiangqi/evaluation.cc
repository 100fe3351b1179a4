#include "engine/xiangqi/evaluation.h"

#include <algorithm>
#include <limits>

#include "engine/search/cpu.h"

namespace leitai::xiangqi {
namespace {

consteval Bitboard GuardPoints(Side side, Kind kind) {
  Bitboard points = 0;
  for (int rank = 0; rank < kRanks; ++rank) {
    for (int file = 0; file < kFiles; ++file) {
      if (CanReach(kind, file, rank)) points |= Bit(SquareAt(file, RelativeRank(side, rank)));
    }
  }
  return points;
}

// `targets` are the points that hold no piece of the side's own.
template <Side kSide, Kind kKind>
int CountMoves(const Board& board, Bitboard targets) {
  const Bitboard pieces = board.pieces(kSide, kKind);
  int moves = 0;
  if constexpr (kKind == kSoldier) {
    const auto [ahead, left, right] = SoldierSteps<kSide>(pieces);
    moves = CountOf(ahead & targets);
    if ((left | right) != 0) moves += CountOf(left & targets) + CountOf(right & targets);
  } else if constexpr (kKind == kAdvisor || kKind == kElephant) {
    // A side's half of the board fits in a word, and no diagonal step from these points wraps
    // round to a point that the piece can stand on.
    constexpr int kShift = kSide == kRed ? 0 : 5 * kFiles;
    constexpr auto kPoints = static_cast<uint64_t>(GuardPoints(kSide, kKind) >> kShift);
    const auto guards = static_cast<uint64_t>(pieces >> kShift);
    const uint64_t open = static_cast<uint64_t>(targets >> kShift) & kPoints;
    const auto empty = ~static_cast<uint64_t>(board.occupied() >> kShift);
    for (const int step : {kFiles - 1, kFiles + 1}) {
      const uint64_t up = kKind == kAdvisor ? guards << step : (guards << step & empty) << step;
      const uint64_t down = kKind == kAdvisor ? guards >> step : (guards >> step & empty) >> step;
      moves += std::popcount(up & open) + std::popcount(down & open);
    }
  } else {
    ForEachSquare(pieces, [&](Square from) {
      moves += CountOf(board.Attacks<kKind>(kSide, from) & targets);
      if constexpr (kKind == kChariot || kKind == kCannon) {
        moves += board.occupancy().CountOpen(from);
      }
    });
  }
  return moves;
}

template <Side kSide>
int ArmyWorth(const Board& board, const ClassicWeights& weights) {
  const Bitboard targets = ~board.pieces(kSide);
  int worth = 0;
  ForEachKind([&]<Kind kKind> {
    worth += board.count(kSide, kKind) * weights.value[kKind];
    if (weights.mobility && weights.per_move[kKind] != 0) {
      worth += CountMoves<kSide, kKind>(board, targets) * weights.per_move[kKind];
    }
  });
  return worth;
}

// Where a side's pieces could capture.
Bitboard AllAttacks(const Board& board, Side side) {
  Bitboard attacks = 0;
  ForEachKind([&]<Kind kKind> {
    ForEachSquare(board.pieces(side, kKind),
                  [&](Square from) { attacks |= board.Attacks<kKind>(side, from); });
  });
  return attacks;
}

int CheapestAttacker(const Board& board, Side side, Square target, const ClassicWeights& weights) {
  int cheapest = std::numeric_limits<int>::max();
  for (Bitboard attackers = board.Attackers(side, target); attackers != 0;) {
    cheapest = std::min(cheapest, weights.value[KindOf(board.at(PopLowest(attackers)))]);
  }
  return cheapest;
}

// What `owner` loses for its attacked pieces.
int ThreatCost(const Board& board, Side owner, const std::array<Bitboard, 2>& attacks,
               const ClassicWeights& weights) {
  const int percent = board.turn() == owner ? weights.threat_later : weights.threat_now;
  int cost = 0;
  for (Bitboard attacked =
           attacks[Other(owner)] & board.pieces(owner) & ~board.pieces(owner, kGeneral);
       attacked != 0;) {
    const Square square = PopLowest(attacked);
    int risk = weights.value[KindOf(board.at(square))];
    if (Has(attacks[owner], square)) {
      risk = std::max(0, risk - CheapestAttacker(board, Other(owner), square, weights));
    }
    cost += risk * percent / 100;
  }
  return cost;
}

}  // namespace

int EvaluateClassic(const Board& board, const ClassicWeights& weights) {
  const Side side = board.turn();
  const int for_red = OnBestPath(
      [&] { return ArmyWorth<kRed>(board, weights) - ArmyWorth<kBlack>(board, weights); });
  const int score = side == kRed ? for_red : -for_red;
  if (!weights.threats) return score;
  return score + OnBestPath([&] {
           const std::array<Bitboard, 2> attacks = {AllAttacks(board, kRed),
                                                    AllAttacks(board, kBlack)};
           return ThreatCost(board, Other(side), attacks, weights) -
                  ThreatCost(board, side, attacks, weights);
         });
}

}  // namespace leitai::xiangqi
