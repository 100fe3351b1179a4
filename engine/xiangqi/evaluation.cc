#include "engine/xiangqi/evaluation.h"

#include <algorithm>
#include <limits>

#include "engine/search/cpu.h"

namespace leitai::xiangqi {
namespace {

struct Army {
  int worth = 0;
  // Where its pieces could capture.
  Bitboard attacks = 0;
};

Army Survey(const Board& board, Side side, const ClassicWeights& weights) {
  Army army;
  const bool looks_around = weights.mobility || weights.threats;
  ForEachKind([&]<Kind kKind> {
    Bitboard pieces = board.pieces(side, kKind);
    army.worth += board.count(side, kKind) * weights.value[kKind];
    int moves = 0;
    while (looks_around && pieces != 0) {
      const Square from = PopLowest(pieces);
      const Bitboard attacks = board.Attacks<kKind>(side, from);
      army.attacks |= attacks;
      moves += CountOf(attacks & ~board.pieces(side));
      if constexpr (kKind == kChariot || kKind == kCannon) {
        moves += board.occupancy().CountOpen(from);
      }
    }
    if (weights.mobility) army.worth += moves * weights.per_move[kKind];
  });
  return army;
}

int CheapestAttacker(const Board& board, Side side, Square target, const ClassicWeights& weights) {
  int cheapest = std::numeric_limits<int>::max();
  for (Bitboard attackers = board.Attackers(side, target); attackers != 0;) {
    cheapest = std::min(cheapest, weights.value[KindOf(board.at(PopLowest(attackers)))]);
  }
  return cheapest;
}

// What `owner` loses for its attacked pieces.
int ThreatCost(const Board& board, Side owner, const std::array<Army, 2>& armies,
               const ClassicWeights& weights) {
  const int percent = board.turn() == owner ? weights.threat_later : weights.threat_now;
  int cost = 0;
  for (Bitboard attacked =
           armies[Other(owner)].attacks & board.pieces(owner) & ~board.pieces(owner, kGeneral);
       attacked != 0;) {
    const Square square = PopLowest(attacked);
    int risk = weights.value[KindOf(board.at(square))];
    if (Has(armies[owner].attacks, square)) {
      risk = std::max(0, risk - CheapestAttacker(board, Other(owner), square, weights));
    }
    cost += risk * percent / 100;
  }
  return cost;
}

}  // namespace

int EvaluateClassic(const Board& board, const ClassicWeights& weights) {
  const std::array<Army, 2> armies = {Survey(board, kRed, weights), Survey(board, kBlack, weights)};
  const Side side = board.turn();
  int score = armies[side].worth - armies[Other(side)].worth;
  if (weights.threats) {
    score +=
        ThreatCost(board, Other(side), armies, weights) - ThreatCost(board, side, armies, weights);
  }
  return score;
}

}  // namespace leitai::xiangqi
