#pragma once

#include <array>

#include "engine/xiangqi/tables.h"
#include "engine/xiangqi/types.h"

namespace leitai::xiangqi {

// The pieces and the side to move. Knows how pieces attack, and nothing of the game's past.
class Board {
 public:
  // An empty board with Red to move. Most queries need both generals on it.
  Board() = default;

  // `square` must be empty.
  void Put(Square square, Piece piece) {
    Toggle(square, piece);
    squares_[square] = piece;
    occupancy_.Add(square);
    ++counts_[piece];
    if (KindOf(piece) == kGeneral) generals_[SideOf(piece)] = square;
  }

  void PassTurn() {
    turn_ = Other(turn_);
    key_ ^= kTables.black_key;
  }

  // Returns the captured piece, which Undo needs.
  Piece Make(Move move) {
    const Piece captured = at(To(move));
    if (captured != kNoPiece) {
      Toggle(To(move), captured);
      --counts_[captured];
    }
    Relocate(From(move), To(move));
    return captured;
  }

  void Undo(Move move, Piece captured) {
    Relocate(To(move), From(move));
    if (captured != kNoPiece) Put(To(move), captured);
  }

  Side turn() const { return turn_; }
  uint64_t key() const { return key_; }
  Piece at(Square square) const { return squares_[square]; }
  Bitboard pieces(Side side) const { return by_side_[side]; }
  Bitboard pieces(Side side, Kind kind) const { return by_piece_[MakePiece(side, kind)]; }
  Bitboard occupied() const { return by_side_[kRed] | by_side_[kBlack]; }
  Square general(Side side) const { return generals_[side]; }
  int count(Side side, Kind kind) const { return counts_[MakePiece(side, kind)]; }
  const Occupancy& occupancy() const { return occupancy_; }
  const Occupancy& occupancy(Side side) const { return occupancy_of_[side]; }

  // Where a piece of this kind on `from` could capture, whatever stands there and pins aside. For
  // a chariot or cannon that is only squares that hold a piece.
  template <Kind kKind>
  Bitboard Attacks(Side side, Square from) const {
    if constexpr (kKind == kGeneral) return kTables.general[from];
    if constexpr (kKind == kAdvisor) return kTables.advisor[from];
    if constexpr (kKind == kElephant) return kTables.elephant[from][occupancy_.Diagonals(from)];
    if constexpr (kKind == kHorse) return kTables.horse[from][occupancy_.Orthogonals(from)];
    if constexpr (kKind == kChariot) return occupancy_.Seen(from, &Sight::first);
    if constexpr (kKind == kCannon) return occupancy_.Seen(from, &Sight::second);
    if constexpr (kKind == kSoldier) return kTables.soldier[side][from];
  }

  // Where such a piece could move, whether or not that exposes its general.
  template <Kind kKind>
  Bitboard Destinations(Side side, Square from) const {
    const Bitboard reached = Attacks<kKind>(side, from) & ~pieces(side);
    if constexpr (kKind == kChariot || kKind == kCannon) {
      return reached | occupancy_.Seen(from, &Sight::open);
    }
    return reached;
  }
  // The same for the piece on `from`.
  Bitboard Destinations(Square from) const;

  // Whether there is a piece on the move's first square, and the second is among its destinations.
  // It does not branch on the kind of piece, which cannot be predicted.
  bool CanMake(Move move) const {
    const Square from = From(move);
    const Square to = To(move);
    const int files = FileOf(to) - FileOf(from);
    const int ranks = RankOf(to) - RankOf(from);
    // Half way is a horse's leg or an elephant's eye, and for a single step the start itself.
    const Bitboard halfway = kTables.bits[from + files / 2 + ranks / 2 * kFiles];
    const Bitboard line = Between(from, to) & -Bitboard{files * ranks == 0};
    const int in_the_way = CountOf((halfway | line) & occupied() & ~kTables.bits[from]);
    const int screens = int{KindOf(at(from)) == kCannon} & int{at(to) != kNoPiece};
    return (kTables.reach[at(from)][from] & kTables.bits[to] & ~pieces(SideOf(at(from)))) != 0 &&
           in_the_way == screens;
  }

  // The pieces of `side` that could capture on `target`, pins aside.
  Bitboard Attackers(Side side, Square target) const;

  // Facing generals count as a check on both.
  bool InCheck(Side side) const { return Exposed(side, general(side), occupancy_, 0); }

  // Whether the mover's general is safe after a move that its piece can make.
  bool KeepsGeneralSafe(Move move) const {
    const Side side = SideOf(at(From(move)));
    Occupancy after = occupancy_;
    after.Remove(From(move));
    after.Add(To(move));
    const Square home = general(side);
    return !Exposed(side, From(move) == home ? To(move) : home, after, Bit(To(move)));
  }

  // Those of its steps after which the mover's general is safe.
  Bitboard SafeSteps(Bitboard steps) const {
    if (steps == 0) return 0;
    Occupancy without = occupancy_;
    without.Remove(general(turn_));
    ForEachSquare(steps, [&](Square to) {
      if (Exposed(turn_, to, without, 0)) steps ^= kTables.bits[to];
    });
    return steps;
  }

  // A quick test: false if the move cannot change whether `side` is in check.
  bool MayCheck(Side side, Move move) const {
    return (kTables.approaches[general(side)] &
            (kTables.bits[From(move)] | kTables.bits[To(move)])) != 0;
  }

  // For a legal move.
  bool GivesCheck(Move move) const;

  bool operator==(const Board&) const = default;

 private:
  void Toggle(Square square, Piece piece) {
    by_piece_[piece] ^= kTables.bits[square];
    by_side_[SideOf(piece)] ^= kTables.bits[square];
    occupancy_of_[SideOf(piece)].Toggle(square);
    key_ ^= kTables.piece_keys[piece][square];
  }

  void Relocate(Square from, Square to) {
    const Piece piece = at(from);
    const Bitboard both = kTables.bits[from] | kTables.bits[to];
    by_piece_[piece] ^= both;
    by_side_[SideOf(piece)] ^= both;
    key_ ^= kTables.piece_keys[piece][from] ^ kTables.piece_keys[piece][to];
    squares_[from] = kNoPiece;
    squares_[to] = piece;
    occupancy_.Remove(from);
    occupancy_.Add(to);
    occupancy_of_[SideOf(piece)].Toggle(from);
    occupancy_of_[SideOf(piece)].Toggle(to);
    if (KindOf(piece) == kGeneral) generals_[SideOf(piece)] = to;
    PassTurn();
  }

  // Whether a general of `side` on `square` is attacked by an enemy that is not in `captured`.
  bool Exposed(Side side, Square square, const Occupancy& occupancy, Bitboard captured) const {
    const Side enemy = Other(side);
    const Bitboard attackers =
        (occupancy.Seen(square, &Sight::first) &
         (pieces(enemy, kChariot) | pieces(enemy, kGeneral))) |
        (occupancy.Seen(square, &Sight::second) & pieces(enemy, kCannon)) |
        (kTables.horse_origins[square][occupancy.Diagonals(square)] & pieces(enemy, kHorse)) |
        (kTables.soldier_origins[enemy][square] & pieces(enemy, kSoldier));
    return (attackers & ~captured) != 0;
  }

  std::array<Bitboard, kPieces> by_piece_{};
  std::array<Bitboard, 2> by_side_{};
  uint64_t key_ = 0;
  Occupancy occupancy_;
  std::array<Occupancy, 2> occupancy_of_;
  std::array<Piece, kSquares> squares_{};
  std::array<uint8_t, kPieces> counts_{};
  std::array<Square, 2> generals_{};
  Side turn_ = kRed;
};

// Calls `visit.operator()<kind>()` for every kind of piece, so that each call is compiled for its
// kind.
template <typename Visitor>
void ForEachKind(Visitor visit) {
  visit.template operator()<kChariot>();
  visit.template operator()<kCannon>();
  visit.template operator()<kHorse>();
  visit.template operator()<kSoldier>();
  visit.template operator()<kElephant>();
  visit.template operator()<kAdvisor>();
  visit.template operator()<kGeneral>();
}

}  // namespace leitai::xiangqi
