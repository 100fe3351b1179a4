#include "engine/gomoku/openings.h"

#include <algorithm>
#include <cstdlib>

#include <absl/strings/ascii.h>

#include "base/text.h"

namespace leitai::gomoku {
namespace {

constexpr std::string_view kStoneSeparators = " \t,;'\"";

// A stone as its line gives it.
struct Stone {
  std::string text;
  Coordinates where;
  bool from_centre;

  Coordinates On(int size) const {
    return from_centre ? Coordinates{where.x + size / 2, where.y + size / 2} : where;
  }
  bool Fits(int size) const {
    const auto [x, y] = On(size);
    return std::min(x, y) >= 0 && std::max(x, y) < size;
  }
};

absl::StatusOr<std::vector<Stone>> ReadOffsets(const std::vector<std::string_view>& words) {
  std::vector<Stone> stones;
  for (size_t i = 0; i < words.size(); i += 2) {
    const std::string place = fmt::format("move {}", i / 2 + 1);
    if (i + 1 == words.size()) return BadInput("{} has only one number", place);
    ASSIGN_OR_RETURN(const int x, At(place, ParseInt(words[i], -99, 99)));
    ASSIGN_OR_RETURN(const int y, At(place, ParseInt(words[i + 1], -99, 99)));
    stones.push_back({fmt::format("{},{}", x, y), {x, y}, true});
  }
  return stones;
}

absl::StatusOr<std::vector<Stone>> ReadPoints(const std::vector<std::string_view>& words) {
  std::vector<Stone> stones;
  for (std::string_view word : words) {
    while (!word.empty()) {
      const std::string_view before = word;
      const std::optional<Coordinates> point = TakePoint(word);
      if (!point) {
        return BadInput("move {} ({}) is not a point such as h8", stones.size() + 1, Quoted(word));
      }
      stones.push_back({std::string(before.substr(0, before.size() - word.size())), *point, false});
    }
  }
  return stones;
}

// By the stones in five cells that the other side has not entered.
constexpr std::array<int, 6> kWindowWorth = {0, 1, 5, 25, 125, 625};

int Potential(const Line& line) {
  const uint32_t free = line.own | line.empty;
  int potential = 0;
  for (uint32_t starts = line.own == 0 ? 0 : free & free >> 1 & free >> 2 & free >> 3 & free >> 4;
       starts != 0; starts &= starts - 1) {
    potential += kWindowWorth[std::popcount(line.own >> std::countr_zero(starts) & 0x1F)];
  }
  return potential;
}

// What the side to move gains, and takes from the other, by a stone on `point`.
int Swing(const Board& board, Move point) {
  int swing = 0;
  for (const Direction direction : kDirections) {
    const Line own = board.LineThrough(point, direction, board.turn());
    const Line other = board.LineThrough(point, direction, Other(board.turn()));
    const Line after = own.With(Board::PlaceOf(point, direction));
    swing +=
        Potential(after) - Potential(own) + Potential(other) - Potential({other.own, after.empty});
  }
  return swing;
}

}  // namespace

absl::StatusOr<Opening> ParseOpeningLine(std::string_view line, int size) {
  const std::vector<std::string_view> words = Words(line, kStoneSeparators);
  const bool points = !words.empty() && absl::ascii_isalpha(words[0][0]);
  ASSIGN_OR_RETURN(const std::vector<Stone> stones,
                   points ? ReadPoints(words) : ReadOffsets(words));
  Opening opening;
  for (size_t i = 0; i < stones.size(); ++i) {
    if (!stones[i].Fits(size)) {
      return BadInput("move {0} ({1}) is off a {2}x{2} board", i + 1, stones[i].text, size);
    }
    const auto [x, y] = stones[i].On(size);
    AppendWord(opening.moves, PointText(PointAt(x, y)));
  }
  return opening;
}

Opening Turned(const Opening& opening, int size, int symmetry) {
  Opening turned;
  for (std::string_view word : Words(opening.moves)) {
    auto [x, y] = TakePoint(word).value_or(Coordinates{});
    if ((symmetry & 1) != 0) x = size - 1 - x;
    if ((symmetry & 2) != 0) y = size - 1 - y;
    if ((symmetry & 4) != 0) std::swap(x, y);
    AppendWord(turned.moves, PointText(PointAt(x, y)));
  }
  return turned;
}

void PlayRandomOpening(Position& position, Random& random, int plies) {
  const int size = position.board().size();
  const int span = std::min(size, 5 + plies / 4);
  const int left = random.Between(0, size - span);
  const int top = random.Between(0, size - span);
  while (position.plies() < std::min(plies, span * span) && !position.outcome().over()) {
    const int x = left + random.Between(0, span - 1);
    const int y = top + random.Between(0, span - 1);
    if (position.board().IsEmpty(PointAt(x, y))) position.Play(PointAt(x, y));
  }
}

bool IsLevel(const Board& board) {
  constexpr int kLevelWithin = 6;
  // More than any move is worth while neither side has three stones in five cells.
  constexpr int kSharpSwing = 110;
  int lead = 0;
  for (const Direction direction : kDirections) {
    for (int index = 0; index < Board::kLines; ++index) {
      lead += Potential(board.LineAt(direction, index, board.turn())) -
              Potential(board.LineAt(direction, index, Other(board.turn())));
    }
  }
  if (lead > 0) return false;
  int best_swing = 0;
  board.ForEachEmpty([&](Move point) { best_swing = std::max(best_swing, Swing(board, point)); });
  return best_swing < kSharpSwing && std::abs(lead + best_swing / 2) <= kLevelWithin;
}

}  // namespace leitai::gomoku
