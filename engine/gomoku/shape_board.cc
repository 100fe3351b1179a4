#include "engine/gomoku/shape_board.h"

#include <span>

#include "base/random.h"

namespace leitai::gomoku {
namespace {

constexpr WorthTable kWorthless{};

constexpr auto kStoneKeys = [] {
  std::array<std::array<uint64_t, kPointCodes>, 2> keys{};
  Random random(1);
  for (auto& of_side : keys) {
    for (uint64_t& key : of_side) key = random.Next();
  }
  return keys;
}();

// A cell's shapes, with both sides' in one direction replaced.
uint32_t WithShapes(uint32_t shapes, Direction direction, uint32_t both) {
  constexpr uint32_t kFirstDirection = 0x000F000F;
  return (shapes & ~(kFirstDirection << 4 * direction)) | ((both | both << 12) & kFirstDirection)
                                                              << 4 * direction;
}

}  // namespace

ShapeBoard::ShapeBoard(const Position& position, const WorthTable* worths)
    : tables_(ShapeTables::For(position.rule())),
      worths_(worths != nullptr ? *worths : kWorthless),
      board_(position.board().size()),
      rule_(position.rule()),
      turn_(position.turn()),
      // NOLINTNEXTLINE(modernize-avoid-c-arrays)
      steps_(std::make_unique_for_overwrite<Step[]>(board_.size() * board_.size())) {
  for (auto& lines : lines_) lines.fill(~uint64_t{0});
  board_.ForEachEmpty([&](Move point) {
    for (const Direction direction : kDirections) {
      LineOf(point, direction) ^= ShapeTables::kWall << 2 * Board::PlaceOf(point, direction);
    }
  });
  for (const Move point : position.moves()) {
    const Side side = board_.turn();
    now_.key ^= kStoneKeys[side][Code(point)];
    board_.Put(point, side);
    ToggleStone(point, side);
  }
  board_.ForEachEmpty([&](Move point) {
    uint32_t shapes = 0;
    for (const Direction direction : kDirections) {
      shapes = WithShapes(shapes, direction,
                          ShapesAt(LineOf(point, direction), Board::PlaceOf(point, direction)));
    }
    Describe(point, shapes, now_.worth);
  });
  GatherThreats();
}

void ShapeBoard::ToggleStone(Move point, Side side) {
#pragma GCC unroll 4
  for (const Direction direction : kDirections) {
    LineOf(point, direction) ^= (side + uint64_t{1}) << 2 * Board::PlaceOf(point, direction);
  }
}

void ShapeBoard::Describe(Move point, uint32_t shapes, std::array<int, 2>& worth) {
  const int black = tables_.ProfileIndex(shapes);
  const int white = tables_.ProfileIndex(shapes >> 16);
  const PointWorth to_black = worths_[kBlack][black];
  const PointWorth to_white = worths_[kWhite][white];
  const Cell cell = {shapes,
                     {static_cast<int16_t>(to_black.moving - to_white.waiting),
                      static_cast<int16_t>(to_white.moving - to_black.waiting)}};
  for (const Side side : kSides) worth[side] += cell.worth[side] - cells_[Code(point)].worth[side];
  cells_[Code(point)] = cell;
  threats_[kBlack][Code(point)] = tables_.threats(kBlack, black);
  threats_[kWhite][Code(point)] = tables_.threats(kWhite, white);
}

void ShapeBoard::GatherThreats() {
  for (const Side side : kSides) {
    std::array<uint64_t, 4> columns{};
    for (int y = 0; y < board_.size(); ++y) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) columns[i] |= EightThreats(side, PointAt(8 * i, y));
    }
    uint64_t all = columns[0] | columns[1] | columns[2] | columns[3];
    all |= all >> 32;
    all |= all >> 16;
    now_.threats[side] = static_cast<Threats>(all | all >> 8);
  }
}

template <int kReach>
void ShapeBoard::Place(Move point, Step& step) {
  Change* change = step.changes.data();
  const auto save = [&](Move at) {
    *change++ = {cells_[Code(at)], at, {ThreatsAt(kBlack, at), ThreatsAt(kWhite, at)}};
  };
  save(point);
  std::array<int, 2> worth = now_.worth;
  for (const Side side : kSides) {
    worth[side] -= cells_[Code(point)].worth[side];
    threats_[side][Code(point)] = 0;
  }
  board_.Put(point, turn_);
  ToggleStone(point, turn_);
#pragma GCC unroll 4
  for (const Direction direction : kDirections) {
    const int place = Board::PlaceOf(point, direction);
    const uint64_t line = LineOf(point, direction);
    const uint32_t window = ((2U << 2 * kReach) - 1) << (place - kReach);
    for (uint32_t empty = board_.LineThrough(point, direction, kBlack).empty & window; empty != 0;
         empty &= empty - 1) {
      const int at = std::countr_zero(empty);
      const Move other = Along(point, direction, at - place);
      save(other);
      Describe(
          other,
          WithShapes(cells_[Code(other)].shapes, direction, tables_.ShapesAt<kReach>(line, at)),
          worth);
    }
  }
  step.changed = static_cast<int>(change - step.changes.data());
  now_.worth = worth;
  GatherThreats();
}

[[gnu::flatten]] void ShapeBoard::Make(Move point) {
  Step& step = steps_[ply_++];
  step.before = now_;
  now_.key ^= kStoneKeys[turn_][Code(point)];
  if (tables_.reach() == 4) {
    Place<4>(point, step);
  } else {
    Place<5>(point, step);
  }
  turn_ = Other(turn_);
}

void ShapeBoard::Undo() {
  const Step& step = steps_[--ply_];
  turn_ = Other(turn_);
  now_ = step.before;
  board_.Remove(step.changes[0].point, turn_);
  ToggleStone(step.changes[0].point, turn_);
  for (const Change change : std::span(step.changes).first(step.changed)) {
    cells_[Code(change.point)] = change.cell;
    for (const Side side : kSides) threats_[side][Code(change.point)] = change.threats[side];
  }
}

Move ShapeBoard::AnyThreat(Side side, Threats any) const {
  Move found = kNoMove;
  ForEachThreat(side, any, [&](Move point) { found = point; });
  return found;
}

bool ShapeBoard::Spoils(Move block, Move threat, Threats what) const {
  if (block == threat) return true;
  const Side attacker = Other(turn_);
  for (const Direction direction : kDirections) {
    const int index = Board::LineIndex(threat, direction);
    if (Board::LineIndex(block, direction) != index) continue;
    const uint64_t line = lines_[direction][index] | (turn_ + uint64_t{1})
                                                         << 2 * Board::PlaceOf(block, direction);
    const uint32_t shapes = WithShapes(cells_[Code(threat)].shapes, direction,
                                       ShapesAt(line, Board::PlaceOf(threat, direction)));
    const int profile = tables_.ProfileIndex(shapes >> 16 * attacker);
    return (tables_.threats(attacker, profile) & what) == 0;
  }
  return false;
}

// A block must spoil every threat, so it lies in a line of any one of them.
void ShapeBoard::ListBlocks(Threats what, Points& moves) const {
  const Side attacker = Other(turn_);
  Points threats;
  ForEachThreat(attacker, what, [&](Move point) { threats.push_back(point); });
  const auto consider = [&](Move block) {
    // Against a winning four, the mover's own fours are listed apart.
    if ((what == kMakesFive || (ThreatsAt(turn_, block) & kMakesFour) == 0) &&
        std::ranges::all_of(threats, [&](Move threat) { return Spoils(block, threat, what); }) &&
        Allows(block)) {
      moves.push_back(block);
    }
  };
  const Move first = threats[0];
  consider(first);
  for (const Direction direction : kDirections) {
    if ((cells_[Code(first)].shapes >> (16 * attacker + 4 * direction) & 15) < kFour) continue;
    const int place = Board::PlaceOf(first, direction);
    const uint32_t around = IsCaro(rule_) ? 0x7DFU << (place - 5) : 0x1EFU << (place - 4);
    for (uint32_t empty = board_.LineThrough(first, direction, kBlack).empty & around; empty != 0;
         empty &= empty - 1) {
      consider(Along(first, direction, std::countr_zero(empty) - place));
    }
  }
}

bool ShapeBoard::FacesCertainFive() const {
  int fives = 0;
  ForEachThreat(Other(turn_), kMakesFive, [&](Move) { ++fives; });
  if (fives < 2 || !IsCaro(rule_)) return fives >= 2;
  Points blocks;
  ListBlocks(kMakesFive, blocks);
  return blocks.empty();
}

void ShapeBoard::ListDefences(Points& moves) const {
  const Side attacker = Other(turn_);
  const bool urgent = Can(attacker, kMakesFive);
  if (urgent && IsCaro(rule_)) {
    ListBlocks(kMakesFive, moves);
    if (!moves.empty()) return;
  }
  if (!urgent) {
    ListBlocks(kMakesWinningFour, moves);
    ForEachThreat(turn_, kMakesFour, [&](Move point) {
      if (Allows(point)) moves.push_back(point);
    });
    if (!moves.empty()) return;
  }
  Move last_try = AnyThreat(attacker, urgent ? kMakesFive : kMakesWinningFour);
  if (!Allows(last_try)) {
    board_.ForEachEmpty([&](Move point) {
      if (Allows(point)) last_try = point;
    });
  }
  moves.push_back(last_try);
}

}  // namespace leitai::gomoku
