// Lookup tables for moves and attacks, built once.
//
// Whatever blocks a piece lies on its own rank and file, or on the ranks beside it. So the board
// keeps each rank's and file's occupancy as a few bits, and those bits index the tables directly:
// no magic multiplication or PEXT, and tables small enough for the cache.
#pragma once

#include <array>

#include "engine/xiangqi/types.h"

namespace leitai::xiangqi {

// What a piece sees along one line, as bits of that line.
struct alignas(8) Sight {
  // The empty points before the first piece each way.
  uint16_t open;
  // The first piece each way, which a chariot attacks, and the second, which a cannon does.
  uint16_t first;
  uint16_t second;
  // The empty points between those two.
  uint16_t beyond;
};

struct Tables {
  template <typename T>
  using BySquare = std::array<T, kSquares>;
  using ByBlockers = BySquare<std::array<Bitboard, 16>>;

  Tables();

  // By place on the line and the line's occupancy. A rank uses the first nine places.
  std::array<std::array<Sight, 1 << kRanks>, kRanks> file_sight{};
  std::array<std::array<Sight, 1 << kFiles>, kFiles> rank_sight{};
  // A file's bits as squares of file 0.
  std::array<Bitboard, 1 << kRanks> file_squares{};

  // By Occupancy::Orthogonals.
  ByBlockers horse{};
  // By Occupancy::Diagonals. `horse_origins` are the squares from which a horse attacks.
  ByBlockers horse_origins{};
  ByBlockers elephant{};

  BySquare<Bitboard> general{};
  BySquare<Bitboard> advisor{};
  std::array<BySquare<Bitboard>, 2> soldier{};
  std::array<BySquare<Bitboard>, 2> soldier_origins{};

  // Where a piece could move on an empty board.
  std::array<BySquare<Bitboard>, kPieces> reach{};

  // Bit(square), without the cost of a 128-bit shift.
  BySquare<Bitboard> bits{};
  // The square's rank and file.
  BySquare<Bitboard> lines{};
  // Where a piece must come or go to change the attacks on a general there.
  BySquare<Bitboard> approaches{};

  std::array<BySquare<uint64_t>, kPieces> piece_keys{};
  uint64_t black_key = 0;
};

extern const Tables kTables;

// The squares strictly between two on one rank or file.
inline Bitboard Between(Square a, Square b) {
  const Square low = a < b ? a : b;
  const Square high = a < b ? b : a;
  return kTables.lines[a] & kTables.lines[b] & (kTables.bits[high] - 2 * kTables.bits[low]);
}

// Which squares hold a piece, by rank and by file.
class Occupancy {
 public:
  void Add(Square square) {
    ranks_[RankOf(square) + 1] |= 1 << FileOf(square);
    files_[FileOf(square)] |= 1 << RankOf(square);
  }
  void Toggle(Square square) {
    ranks_[RankOf(square) + 1] ^= 1 << FileOf(square);
    files_[FileOf(square)] ^= 1 << RankOf(square);
  }
  void Remove(Square square) {
    ranks_[RankOf(square) + 1] &= ~(1 << FileOf(square));
    files_[FileOf(square)] &= ~(1 << RankOf(square));
  }

  const Sight& RankSight(Square square) const {
    return kTables.rank_sight[FileOf(square)][ranks_[RankOf(square) + 1]];
  }
  const Sight& FileSight(Square square) const {
    return kTables.file_sight[RankOf(square)][files_[FileOf(square)]];
  }

  // The squares of one part of a Sight, along the rank and the file.
  Bitboard Seen(Square square, uint16_t Sight::* part) const {
    return Squares(square, RankSight(square).*part, FileSight(square).*part);
  }
  Bitboard Seen(Square square, uint16_t Sight::* part, uint16_t Sight::* other) const {
    const Sight& rank = RankSight(square);
    const Sight& file = FileSight(square);
    return Squares(square, rank.*part | rank.*other, file.*part | file.*other);
  }
  // The moves of a chariot or cannon, which captures on `ends`, among the pieces of `enemy`.
  int CountMoves(Square square, uint16_t Sight::* ends, const Occupancy& enemy) const {
    const Sight& rank = RankSight(square);
    const Sight& file = FileSight(square);
    const uint32_t on_rank = rank.open | (rank.*ends & enemy.ranks_[RankOf(square) + 1]);
    const uint32_t on_file = file.open | (file.*ends & enemy.files_[FileOf(square)]);
    return std::popcount(on_rank) + std::popcount(on_file);
  }

  // Bits 0 to 3: the neighbours left, below, right and above.
  int Orthogonals(Square square) const {
    const int file = FileOf(square);
    const int rank = RankOf(square);
    return Flanks(ranks_[rank + 1], file) | Flanks(files_[file], rank) << 1;
  }
  // Bits 0 to 3: the neighbours below left, above left, below right and above right.
  int Diagonals(Square square) const {
    const int file = FileOf(square);
    const int rank = RankOf(square);
    return Flanks(ranks_[rank], file) | Flanks(ranks_[rank + 2], file) << 1;
  }

  bool operator==(const Occupancy&) const = default;

 private:
  static int Flanks(int line, int place) { return (line << 1 >> place) & 0b101; }
  static Bitboard Squares(Square square, uint16_t on_rank, uint16_t on_file) {
    // Multiplications are cheaper than 128-bit shifts.
    return kTables.bits[square - FileOf(square)] * on_rank |
           kTables.file_squares[on_file] * (uint64_t{1} << FileOf(square));
  }

  // With an empty rank beyond each edge.
  std::array<uint16_t, kRanks + 2> ranks_{};
  std::array<uint16_t, kFiles> files_{};
};

}  // namespace leitai::xiangqi
