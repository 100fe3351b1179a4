#include "engine/gomoku/rule_traps.h"

#include <array>
#include <string_view>

#include "base/text.h"
#include "engine/gomoku/notation.h"

namespace leitai::gomoku {
namespace {

constexpr int kDiagramSize = 9;

// X is Black, who is to move, O is White, and * is the trap. Where the trap is a false five, Black
// has a true one too, so even a weak engine that knows the rule has a better move.
using Diagram = std::array<std::string_view, kDiagramSize>;

constexpr Diagram kOverlineTrap = {"O.O...O.O",  //
                                   ".........",  //
                                   ".........",  //
                                   ".XXX*XX..",  //
                                   ".........",  //
                                   ".........",  //
                                   "OXXXX....",  //
                                   ".........",  //
                                   "O.O...O.O"};
constexpr Diagram kEnclosedTrap = {"O...O...O",  //
                                   ".........",  //
                                   ".........",  //
                                   ".OXX*XXO.",  //
                                   ".........",  //
                                   ".........",  //
                                   "OXXXX....",  //
                                   ".........",  //
                                   "O.......O"};
constexpr Diagram kDoubleFourTrap = {"O.......O",  //
                                     ".........",  //
                                     ".........",  //
                                     "OXXX*....",  //
                                     "....X....",  //
                                     "....X....",  //
                                     "....X....",  //
                                     "....O....",  //
                                     "O.......O"};

Opening LineOf(const Diagram& diagram, int size) {
  const int margin = (size - kDiagramSize) / 2;
  const auto points_of = [&](char sign) {
    std::vector<std::string> points;
    for (int y = 0; y < kDiagramSize; ++y) {
      for (int x = 0; x < kDiagramSize; ++x) {
        if (diagram[y][x] == sign) points.push_back(PointText(PointAt(margin + x, margin + y)));
      }
    }
    return points;
  };
  const std::vector<std::string> black = points_of('X');
  const std::vector<std::string> white = points_of('O');
  Opening line;
  for (size_t i = 0; i < black.size(); ++i) AppendWord(line.moves, black[i] + " " + white[i]);
  AppendWord(line.moves, points_of('*').front());
  return line;
}

}  // namespace

std::vector<RuleTrap> TrapsOf(Rule rule, int size) {
  std::vector<RuleTrap> traps;
  if (size < kDiagramSize) return traps;
  if (!RunWins(6, false, kBlack, rule))
    traps.push_back({LineOf(kOverlineTrap, size), "takes an overline for a win"});
  if (IsCaro(rule))
    traps.push_back(
        {LineOf(kEnclosedTrap, size), "takes a five that is blocked at both ends for a win"});
  if (rule == Rule::kRenju)
    traps.push_back({LineOf(kDoubleFourTrap, size), "plays a forbidden double four"});
  return traps;
}

}  // namespace leitai::gomoku
