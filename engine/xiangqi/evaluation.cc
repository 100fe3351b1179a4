#include "engine/xiangqi/evaluation.h"

#include <algorithm>
#include <limits>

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

template <Side kSide, Kind kKind>
int CountMoves(const Board& board) {
  const Bitboard targets = ~board.pieces(kSide);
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
#pragma GCC unroll 2
    for (const int step : {kFiles - 1, kFiles + 1}) {
      const uint64_t up = kKind == kAdvisor ? guards << step : (guards << step & empty) << step;
      const uint64_t down = kKind == kAdvisor ? guards >> step : (guards >> step & empty) >> step;
      moves += std::popcount(up & open) + std::popcount(down & open);
    }
  } else {
    ForEachSquare(pieces, [&](Square from) {
      if constexpr (kKind == kChariot || kKind == kCannon) {
        moves +=
            board.occupancy().CountMoves(from, kKind == kChariot ? &Sight::first : &Sight::second,
                                         board.occupancy(Other(kSide)));
      } else {
        moves += CountOf(board.Attacks<kKind>(kSide, from) & targets);
      }
    });
  }
  return moves;
}

int LeadOfRed(const Board& board, const ClassicWeights& weights) {
  int lead = 0;
  ForEachKind([&]<Kind kKind> {
    lead += (board.count(kRed, kKind) - board.count(kBlack, kKind)) * weights.value[kKind];
    if (weights.mobility && weights.per_move[kKind] != 0) {
      lead += (CountMoves<kRed, kKind>(board) - CountMoves<kBlack, kKind>(board)) *
              weights.per_move[kKind];
    }
  });
  return lead;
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

[[gnu::flatten]] int EvaluateClassic(const Board& board, const ClassicWeights& weights) {
  const Side side = board.turn();
  const int for_red = LeadOfRed(board, weights);
  const int score = side == kRed ? for_red : -for_red;
  if (!weights.threats) return score;
  const std::array<Bitboard, 2> attacks = {AllAttacks(board, kRed), AllAttacks(board, kBlack)};
  return score + ThreatCost(board, Other(side), attacks, weights) -
         ThreatCost(board, side, attacks, weights);
}

}  // namespace leitai::xiangqi
