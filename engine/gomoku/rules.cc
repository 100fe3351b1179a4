#include "engine/gomoku/rules.h"

#include <algorithm>
#include <string>

namespace leitai::gomoku {
namespace {

bool CompletesFive(const Line& line, int place, Side side, Rule rule) {
  return line.EmptyAt(place) && RunWins(Run::Through(line.With(place), place), line, side, rule);
}

// `place` holds a stone.
bool IsInOpenFour(const Line& line, int place, Side side, Rule rule) {
  const Run run = Run::Through(line, place);
  if (run.length() != 4 ||
      (IsCaro(rule) && (line.OtherAt(run.low - 2) || line.OtherAt(run.high + 2))))
    return false;
  return CompletesFive(line, run.low - 1, side, rule) &&
         CompletesFive(line, run.high + 1, side, rule);
}

// Black's fours through the stone on `place`. The two ends of an open four are one four.
int CountFours(const Line& line, int place) {
  if (IsInOpenFour(line, place, kBlack, Rule::kRenju)) return 1;
  const Run run = Run::Through(line, place);
  return (CompletesFive(line, run.low - 1, kBlack, Rule::kRenju) ? 1 : 0) +
         (CompletesFive(line, run.high + 1, kBlack, Rule::kRenju) ? 1 : 0);
}

std::string_view BlackFoulAt(const Board& board, Move point);

// Whether the black stone on `point` is in a three: one that an allowed move, and not one that
// makes five, turns into an open four.
bool IsInThree(const Board& board, Move point, Direction direction) {
  const Line line = board.LineThrough(point, direction, kBlack);
  const int place = Board::PlaceOf(point, direction);
  const Run run = Run::Through(line, place);
  return std::ranges::any_of(std::array{run.low - 1, run.high + 1}, [&](int end) {
    if (!line.EmptyAt(end) || !IsInOpenFour(line.With(end), place, kBlack, Rule::kRenju))
      return false;
    const Move extension = Along(point, direction, end - place);
    return !MakesFive(board, extension, kBlack, Rule::kRenju) &&
           BlackFoulAt(board, extension).empty();
  });
}

std::string_view BlackFoulAt(const Board& board, Move point) {
  int fours = 0;
  int crowded_lines = 0;
  bool overline = false;
  for (const Direction direction : kDirections) {
    const int place = Board::PlaceOf(point, direction);
    const Line line = board.LineThrough(point, direction, kBlack).With(place);
    if (std::popcount(line.own >> (place - 4) & 0x1FF) < 3) continue;
    const int length = Run::Through(line, place).length();
    if (length == 5) return {};
    overline = overline || length > 5;
    fours += CountFours(line, place);
    ++crowded_lines;
  }
  if (overline) return kOverline;
  if (fours >= 2) return kDoubleFour;
  if (crowded_lines < 2) return {};
  Board after = board;
  after.Put(point, kBlack);
  const auto threes = std::ranges::count_if(
      kDirections, [&](Direction direction) { return IsInThree(after, point, direction); });
  return threes >= 2 ? kDoubleThree : std::string_view();
}

}  // namespace

std::string_view RuleNameOfNumber(std::string_view text) {
  const auto* found =
      std::ranges::find(kRuleNumbers, text, [](int number) { return std::to_string(number); });
  return found == kRuleNumbers.end() ? text : kRuleNames[found - kRuleNumbers.begin()];
}

bool MakesFive(const Board& board, Move point, Side side, Rule rule) {
  return std::ranges::any_of(kDirections, [&](Direction direction) {
    return CompletesFive(board.LineThrough(point, direction, side),
                         Board::PlaceOf(point, direction), side, rule);
  });
}

bool MakesOpenFour(const Board& board, Move point, Side side, Rule rule) {
  return std::ranges::any_of(kDirections, [&](Direction direction) {
    const int place = Board::PlaceOf(point, direction);
    return IsInOpenFour(board.LineThrough(point, direction, side).With(place), place, side, rule);
  });
}

std::vector<Move> CaroDefences(Board board, Rule rule) {
  if (!IsCaro(rule)) return {};
  const Side side = board.turn();
  std::vector<Move> fives;
  board.ForEachNear(1, [&](Move point) {
    if (MakesFive(board, point, Other(side), rule)) fives.push_back(point);
  });
  std::vector<Move> defences;
  if (fives.empty()) return defences;
  board.ForEachNear(2, [&](Move point) {
    board.Put(point, side);
    if (std::ranges::none_of(fives,
                             [&](Move five) { return MakesFive(board, five, Other(side), rule); }))
      defences.push_back(point);
    board.Remove(point, side);
  });
  return defences;
}

std::string_view FoulAt(const Board& board, Move point, Side side, Rule rule) {
  return rule == Rule::kRenju && side == kBlack ? BlackFoulAt(board, point) : std::string_view();
}

Outcome OutcomeOfPlaying(const Board& board, Move point, Rule rule) {
  const Side side = board.turn();
  if (MakesFive(board, point, side, rule)) return {WinFor(side), kFive};
  if (const std::string_view foul = FoulAt(board, point, side, rule); !foul.empty()) {
    return LossFor(side, foul);
  }
  if (board.stones() + 1 == board.size() * board.size()) return {Result::kDraw, kBoardFull};
  return {};
}

}  // namespace leitai::gomoku
