#include "engine/xiangqi/tables.h"

#include "base/random.h"

namespace leitai::xiangqi {
namespace {

struct Step {
  int file;
  int rank;
};

// In the order of Occupancy's bits.
constexpr std::array<Step, 4> kOrthogonalSteps = {{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};
constexpr std::array<Step, 4> kDiagonalSteps = {{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}};

// Empty if the step leaves the board.
Bitboard Reach(Square from, int files, int ranks) {
  const int file = FileOf(from) + files;
  const int rank = RankOf(from) + ranks;
  return OnBoard(file, rank) ? Bit(SquareAt(file, rank)) : 0;
}

Sight SightFrom(int place, int occupancy, int length) {
  Sight sight{};
  for (const int step : {-1, 1}) {
    int passed = 0;
    for (int at = place + step; at >= 0 && at < length && passed < 2; at += step) {
      if ((occupancy >> at & 1) != 0) {
        (passed++ == 0 ? sight.first : sight.second) |= 1 << at;
      } else {
        (passed == 0 ? sight.open : sight.beyond) |= 1 << at;
      }
    }
  }
  return sight;
}

void FillLines(Tables& tables) {
  for (int occupancy = 0; occupancy < 1 << kRanks; ++occupancy) {
    for (int place = 0; place < kRanks; ++place) {
      tables.file_sight[place][occupancy] = SightFrom(place, occupancy, kRanks);
      if (place < kFiles && occupancy < 1 << kFiles) {
        tables.rank_sight[place][occupancy] = SightFrom(place, occupancy, kFiles);
      }
      if ((occupancy >> place & 1) != 0) tables.file_squares[occupancy] |= Bit(SquareAt(0, place));
    }
  }
}

void FillLeapers(Tables& tables, Square from) {
  const Bitboard red_half = Bit(SquareAt(0, 5)) - 1;
  const Bitboard own_half = Has(red_half, from) ? red_half : ~red_half;
  for (int blockers = 0; blockers < 16; ++blockers) {
    for (int way = 0; way < 4; ++way) {
      if ((blockers >> way & 1) != 0) continue;
      const Step leg = kOrthogonalSteps[way];
      tables.horse[from][blockers] |=
          Reach(from, 2 * leg.file + leg.rank, 2 * leg.rank + leg.file) |
          Reach(from, 2 * leg.file - leg.rank, 2 * leg.rank - leg.file);
      const Step eye = kDiagonalSteps[way];
      tables.horse_origins[from][blockers] |=
          Reach(from, 2 * eye.file, eye.rank) | Reach(from, eye.file, 2 * eye.rank);
      tables.elephant[from][blockers] |= Reach(from, 2 * eye.file, 2 * eye.rank) & own_half;
    }
  }
}

void FillSteppers(Tables& tables, Square from, Side side) {
  for (int way = 0; way < 4 && InPalace(side, from); ++way) {
    const auto add = [&](Bitboard& set, Step step) {
      const Bitboard to = Reach(from, step.file, step.rank);
      if (to != 0 && InPalace(side, Lowest(to))) set |= to;
    };
    add(tables.general[from], kOrthogonalSteps[way]);
    add(tables.advisor[from], kDiagonalSteps[way]);
  }
  Bitboard steps = Reach(from, 0, side == kRed ? 1 : -1);
  if (AcrossRiver(side, from)) steps |= Reach(from, -1, 0) | Reach(from, 1, 0);
  tables.soldier[side][from] = steps;
  while (steps != 0) tables.soldier_origins[side][PopLowest(steps)] |= Bit(from);
}

void FillReach(Tables& tables, Square from, Side side) {
  const auto of = [&](Kind kind) -> Bitboard& { return tables.reach[MakePiece(side, kind)][from]; };
  of(kGeneral) = tables.general[from];
  of(kAdvisor) = tables.advisor[from];
  of(kElephant) = tables.elephant[from][0];
  of(kHorse) = tables.horse[from][0];
  of(kChariot) = of(kCannon) = tables.lines[from] & ~Bit(from);
  of(kSoldier) = tables.soldier[side][from];
}

}  // namespace

Tables::Tables() {
  FillLines(*this);
  Random random(1);
  black_key = random.Next();
  for (int index = 0; index < kSquares; ++index) {
    const auto square = static_cast<Square>(index);
    bits[square] = Bit(square);
    FillLeapers(*this, square);
    for (const Side side : kSides) FillSteppers(*this, square, side);
    lines[square] = file_squares.back() << FileOf(square) | Bitboard{(1 << kFiles) - 1}
                                                                << SquareAt(0, RankOf(square));
    for (const Side side : kSides) FillReach(*this, square, side);
    approaches[square] = lines[square] | horse_origins[square][0];
    for (const Step step : kDiagonalSteps)
      approaches[square] |= Reach(square, step.file, step.rank);
    for (auto& keys : piece_keys) keys[square] = random.Next();
  }
}

// Before any other static object, which may then hold a board.
[[gnu::init_priority(200)]] const Tables kTables;

}  // namespace leitai::xiangqi
