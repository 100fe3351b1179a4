#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "engine/gomoku/position.h"
#include "engine/gomoku/shapes.h"
#include "engine/search/move_list.h"
#include "engine/search/tree.h"

namespace leitai::gomoku {

using Points = MoveList<size_t{kMaxSize} * kMaxSize>;

// What an empty point is worth to a side when that side is to move, and when it is not.
struct PointWorth {
  int16_t moving = 0;
  int16_t waiting = 0;
};
// By side and profile index.
using WorthTable = std::array<std::array<PointWorth, kProfiles>, 2>;

// A board that keeps up to date what each side would make on each empty point, and what all those
// points are worth. It must not be given a move once the game is over.
class ShapeBoard {
 public:
  // `worths` must outlive the board. Without it, every point is worth 0.
  explicit ShapeBoard(const Position& position, const WorthTable* worths = nullptr);

  const Board& stones() const { return board_; }
  const ShapeTables& tables() const { return tables_; }
  Rule rule() const { return rule_; }
  Side turn() const { return turn_; }
  uint64_t key() const { return now_.key; }

  void Make(Move point);
  void Undo();
  // Its own undoing.
  void Pass() {
    turn_ = Other(turn_);
    now_.key = ~now_.key;
  }

  // The mover's points less the other side's.
  int worth() const { return now_.worth[turn_]; }

  // For an empty point.
  int ProfileAt(Side side, Move point) const {
    return tables_.ProfileIndex(cells_[Code(point)].shapes >> 16 * side);
  }
  Threats ThreatsAt(Side side, Move point) const { return threats_[side][Code(point)]; }
  // All that the side could make anywhere.
  Threats threats(Side side) const { return now_.threats[side]; }
  bool Can(Side side, Threats any) const { return (threats(side) & any) != 0; }

  // Whether the side to move may play on an empty point without a foul.
  bool Allows(Move point) const {
    return (ThreatsAt(turn_, point) & kMayBeFoul) == 0 ||
           FoulAt(board_, point, turn_, rule_).empty();
  }

  // Calls `visit(point)` wherever the side makes one of these threats, by row and then by letter.
  template <typename Visitor>
  void ForEachThreat(Side side, Threats any, Visitor visit) const {
    static_assert(std::endian::native == std::endian::little);
    constexpr uint64_t kEachByte = 0x0101010101010101;
    if (!Can(side, any)) return;
    for (int y = 0; y < board_.size(); ++y) {
      for (int x = 0; x < board_.size(); x += 8) {
        for (uint64_t eight = EightThreats(side, PointAt(x, y)) & any * kEachByte; eight != 0;) {
          const int byte = std::countr_zero(eight) / 8;
          eight &= ~(uint64_t{0xFF} << 8 * byte);
          visit(PointAt(x + byte, y));
        }
      }
    }
  }
  // The side must have one.
  Move AnyThreat(Side side, Threats any) const;

  // When the other side can make five: whether no move stops that.
  bool FacesCertainFive() const;

  // When the other side can make five or a winning four, and the mover cannot make five: every move
  // that does not lose to it at once. If all do, one that loses.
  void ListDefences(Points& moves) const;

 private:
  struct Cell {
    // Four bits for each direction: Black's, then White's.
    uint32_t shapes;
    // By the side to move, and for it.
    std::array<int16_t, 2> worth;
  };
  struct Summary {
    uint64_t key;
    std::array<int, 2> worth;
    std::array<Threats, 2> threats;
  };
  // A point as it was before a move.
  struct Change {
    Cell cell;
    Move point;
    std::array<Threats, 2> threats;
  };
  struct Step {
    Summary before;
    // The first is the point played.
    std::array<Change, 41> changes;
    int changed;
  };

  uint64_t EightThreats(Side side, Move first) const {
    uint64_t eight;
    std::memcpy(&eight, &threats_[side][Code(first)], sizeof eight);
    return eight;
  }
  uint64_t& LineOf(Move point, Direction direction) {
    return lines_[direction][Board::LineIndex(point, direction)];
  }
  uint8_t ShapesAt(uint64_t line, int place) const {
    return tables_.reach() == 4 ? tables_.ShapesAt<4>(line, place)
                                : tables_.ShapesAt<5>(line, place);
  }
  void ToggleStone(Move point, Side side);
  void Describe(Move point, uint32_t shapes, std::array<int, 2>& worth);
  template <int kReach>
  void Place(Move point, Step& step);
  void GatherThreats();
  // Whether a stone of the mover's on `block` keeps the other side from making `what` on `threat`.
  bool Spoils(Move block, Move threat, Threats what) const;
  // The moves that take every five, or else every winning four, from the other side.
  void ListBlocks(Threats what, Points& moves) const;

  const ShapeTables& tables_;
  const WorthTable& worths_;
  Board board_;
  Rule rule_;
  Side turn_;
  Summary now_{};
  // In the form that ShapeTables reads.
  std::array<std::array<uint64_t, Board::kLines>, 4> lines_;
  std::array<Cell, kPointCodes> cells_{};
  // None for a point that is taken.
  std::array<std::array<Threats, kPointCodes>, 2> threats_{};
  // One for each empty point.
  std::unique_ptr<Step[]> steps_;  // NOLINT(modernize-avoid-c-arrays): left uninitialized
  int ply_ = 0;
};

}  // namespace leitai::gomoku
