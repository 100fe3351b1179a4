#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/game/types.h"

namespace leitai::xiangqi {

inline constexpr Side kRed = kFirst;
inline constexpr Side kBlack = kSecond;

inline constexpr int kFiles = 9;
inline constexpr int kRanks = 10;
inline constexpr int kSquares = kFiles * kRanks;

// rank x 9 + file. Rank 0 is Red's back rank, and file 0 is on Red's left.
enum Square : uint8_t {};

constexpr Square SquareAt(int file, int rank) { return static_cast<Square>(rank * kFiles + file); }

struct Coordinates {
  // No store to a board can alias this type, so the compiler keeps what it has loaded.
  enum Line : uint8_t {};
  Line file;
  Line rank;
};

// Each square's file and rank: a load is cheaper than a division.
inline constexpr auto kCoordinates = [] {
  std::array<Coordinates, kSquares> coordinates{};
  for (int square = 0; square < kSquares; ++square) {
    coordinates[square] = {static_cast<Coordinates::Line>(square % kFiles),
                           static_cast<Coordinates::Line>(square / kFiles)};
  }
  return coordinates;
}();
constexpr int FileOf(Square square) { return kCoordinates[square].file; }
constexpr int RankOf(Square square) { return kCoordinates[square].rank; }

constexpr bool OnBoard(int file, int rank) {
  return file >= 0 && file < kFiles && rank >= 0 && rank < kRanks;
}

// Counted from `side`'s own back rank.
constexpr int RelativeRank(Side side, int rank) { return side == kRed ? rank : kRanks - 1 - rank; }
constexpr bool AcrossRiver(Side side, Square square) {
  return RelativeRank(side, RankOf(square)) >= 5;
}
constexpr bool InPalace(Side side, Square square) {
  return FileOf(square) >= 3 && FileOf(square) <= 5 && RelativeRank(side, RankOf(square)) <= 2;
}

enum Kind : uint8_t { kNoKind, kGeneral, kAdvisor, kElephant, kHorse, kChariot, kCannon, kSoldier };
inline constexpr int kKinds = 8;
inline constexpr std::array<std::string_view, kKinds> kKindNames = {
    "", "general", "advisor", "elephant", "horse", "chariot", "cannon", "soldier"};

// Whether a piece of this kind can ever stand on a point, the rank counted from its own side.
constexpr bool CanReach(Kind kind, int file, int rank) {
  const bool in_palace = file >= 3 && file <= 5 && rank <= 2;
  if (kind == kGeneral) return in_palace;
  if (kind == kAdvisor) return in_palace && (file + rank) % 2 == 1;
  if (kind == kElephant) return rank <= 4 && rank % 2 == 0 && (file + rank) % 4 == 2;
  return kind != kSoldier || rank >= 5 || (rank >= 3 && file % 2 == 0);
}

enum Piece : uint8_t { kNoPiece };
inline constexpr int kPieces = 2 * kKinds;

constexpr Piece MakePiece(Side side, Kind kind) { return static_cast<Piece>(side * kKinds + kind); }
constexpr Kind KindOf(Piece piece) { return static_cast<Kind>(piece % kKinds); }
constexpr Side SideOf(Piece piece) { return static_cast<Side>(piece / kKinds); }

constexpr Move MakeMove(Square from, Square to) { return static_cast<Move>(from << 8 | to); }
constexpr Square From(Move move) { return static_cast<Square>(static_cast<int>(move) >> 8); }
constexpr Square To(Move move) { return static_cast<Square>(static_cast<int>(move) & 0xFF); }

// A set of squares.
using Bitboard = __uint128_t;

constexpr Bitboard Bit(Square square) { return Bitboard{1} << square; }
constexpr bool Has(Bitboard set, Square square) { return (set >> square & 1) != 0; }
constexpr int CountOf(Bitboard set) {
  return std::popcount(static_cast<uint64_t>(set)) +
         std::popcount(static_cast<uint64_t>(set >> 64));
}
constexpr Square Lowest(Bitboard set) {
  const auto low = static_cast<uint64_t>(set);
  // With no branch, which would be hard to predict.
  const int high = std::countr_zero(static_cast<uint64_t>(set >> 64)) & -static_cast<int>(low == 0);
  return static_cast<Square>(std::countr_zero(low) + high);
}
constexpr Square PopLowest(Bitboard& set) {
  const Square square = Lowest(set);
  set &= set - 1;
  return square;
}

// Calls `visit(square)` for each, the lowest first. Faster than PopLowest for a large set.
template <typename Visitor>
constexpr void ForEachSquare(Bitboard set, Visitor visit) {
  for (auto low = static_cast<uint64_t>(set); low != 0; low &= low - 1) {
    visit(static_cast<Square>(std::countr_zero(low)));
  }
  for (auto high = static_cast<uint64_t>(set >> 64); high != 0; high &= high - 1) {
    visit(static_cast<Square>(64 + std::countr_zero(high)));
  }
}

// The points from one corner to another, with ranks counted from `side`'s.
consteval Bitboard Area(Side side, int low_file, int high_file, int low_rank, int high_rank) {
  Bitboard area = 0;
  for (int file = low_file; file <= high_file; ++file) {
    for (int rank = low_rank; rank <= high_rank; ++rank) {
      area |= Bit(SquareAt(file, RelativeRank(side, rank)));
    }
  }
  return area;
}
consteval Bitboard Palace(Side side) { return Area(side, 3, 5, 0, 2); }

// Where some soldiers could step: ahead, to the left and to the right.
template <Side kSide>
constexpr std::array<Bitboard, 3> SoldierSteps(Bitboard soldiers) {
  const Bitboard movable = soldiers & Area(kSide, 0, 8, 3, 8);
  return {kSide == kRed ? movable << kFiles : movable >> kFiles,
          (soldiers & Area(kSide, 1, 8, 5, 9)) >> 1, (soldiers & Area(kSide, 0, 7, 5, 9)) << 1};
}

}  // namespace leitai::xiangqi
