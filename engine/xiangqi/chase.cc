#include "engine/xiangqi/chase.h"

namespace leitai::xiangqi {
namespace {

// The pieces of `side` that could legally capture on `target`, whoever is to move.
Bitboard LegalCapturers(const Board& board, Side side, Square target) {
  Bitboard capturers = 0;
  for (Bitboard attackers = board.Attackers(side, target); attackers != 0;) {
    const Square from = PopLowest(attackers);
    if (board.KeepsGeneralSafe(MakeMove(from, target))) capturers |= Bit(from);
  }
  return capturers;
}

// Whether the capture gains even if the capturer is taken back.
bool Outranks(Kind victim, Kind attacker) {
  if (attacker == kHorse || attacker == kCannon) return victim == kChariot;
  if (attacker == kAdvisor || attacker == kElephant) {
    return victim == kChariot || victim == kHorse || victim == kCannon;
  }
  return false;
}

// Whether a capture is one that the rules count as a threat.
bool IsThreat(const Board& board, Square from, Square target) {
  const Kind attacker = KindOf(board.at(from));
  const Kind victim = KindOf(board.at(target));
  const Side defender = SideOf(board.at(target));
  if (attacker == kGeneral || attacker == kSoldier || victim == kGeneral) return false;
  if (victim == kSoldier && !AcrossRiver(defender, target)) return false;
  if (Outranks(victim, attacker)) return true;
  if (victim == attacker && Has(LegalCapturers(board, defender, from), target)) return false;
  Board after = board;
  after.Make(MakeMove(from, target));
  return LegalCapturers(after, defender, target) == 0;
}

// Those of `capturers` that threaten the piece on `target`.
Bitboard Threateners(const Board& board, Bitboard capturers, Square target) {
  Bitboard threateners = 0;
  while (capturers != 0) {
    const Square from = PopLowest(capturers);
    if (IsThreat(board, from, target)) threateners |= Bit(from);
  }
  return threateners;
}

// Where a set of pieces stands after a move.
Bitboard AfterMove(Bitboard pieces, Move move) {
  return Has(pieces, From(move)) ? pieces ^ Bit(From(move)) ^ Bit(To(move)) : pieces;
}

}  // namespace

void ChaseTracker::Follow(Move move) {
  const Side mover = board_.turn();
  const Board before = board_;
  board_.Make(move);
  victims_[Other(mover)] = AfterMove(victims_[Other(mover)], move);
  // A check is a check, whatever else it attacks.
  if (board_.InCheck(Other(mover))) victims_[mover] = 0;
  for (Bitboard victims = victims_[mover]; victims != 0;) {
    const Square victim = PopLowest(victims);
    // A threat that only a pin held back is not new when the pin is lifted.
    const Bitboard old_threats = Threateners(before, before.Attackers(mover, victim), victim);
    const Bitboard threats = Threateners(board_, LegalCapturers(board_, mover, victim), victim);
    if ((threats & ~AfterMove(old_threats, move)) == 0) victims_[mover] ^= Bit(victim);
  }
}

}  // namespace leitai::xiangqi
