#include "engine/gomoku/position.h"

#include "base/random.h"
#include "base/text.h"

namespace leitai::gomoku {
namespace {

uint64_t CountSequences(Board& board, Rule rule, int depth) {
  if (depth == 1) return board.size() * board.size() - board.stones();
  uint64_t leaves = 0;
  const Side side = board.turn();
  board.ForEachEmpty([&](Move point) {
    if (OutcomeOfPlaying(board, point, rule).over()) return;
    board.Put(point, side);
    leaves += CountSequences(board, rule, depth - 1);
    board.Remove(point, side);
  });
  return leaves;
}

bool HasAllowedPoint(Board& board) {
  for (int y = 0; y < board.size(); ++y) {
    for (int x = 0; x < board.size(); ++x) {
      const Move point = PointAt(x, y);
      if (board.IsEmpty(point) && FoulAt(board, point, kBlack, Rule::kRenju).empty()) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Move> Position::LegalMoves() const {
  std::vector<Move> moves;
  if (IsPlayable()) board_.ForEachEmpty([&](Move point) { moves.push_back(point); });
  return moves;
}

std::vector<Move> Position::ForbiddenMoves() const {
  if (rule_ != Rule::kRenju) return {};
  std::vector<Move> moves = LegalMoves();
  std::erase_if(moves, [&](Move point) { return FoulAt(board_, point, turn(), rule_).empty(); });
  return moves;
}

std::vector<Move> Position::WinningLine() const {
  if (outcome_.reason != kFive) return {};
  const Move last = moves().back();
  const Side winner = Other(turn());
  std::vector<Move> points;
  for (const Direction direction : kDirections) {
    const int place = Board::PlaceOf(last, direction);
    const Line line = board_.LineThrough(last, direction, winner);
    const Run run = Run::Through(line, place);
    if (!RunWins(run, line, winner, rule_)) continue;
    for (int at = run.low; at <= run.high; ++at)
      points.push_back(Along(last, direction, at - place));
    break;
  }
  return points;
}

Phase Position::phase() const {
  constexpr int kOpeningStones = 16;
  constexpr int kMiddlegameStones = 50;
  if (plies() < kOpeningStones) return Phase::kOpening;
  return plies() < kMiddlegameStones ? Phase::kMiddlegame : Phase::kEndgame;
}

bool Position::HasFour() const {
  bool found = false;
  board_.ForEachEmpty([&](Move point) {
    found =
        found || MakesFive(board_, point, kBlack, rule_) || MakesFive(board_, point, kWhite, rule_);
  });
  return found;
}

absl::StatusOr<Move> Position::MoveAt(Coordinates where, std::string_view text) const {
  if (!IsPlayable()) return BadInput("{} is illegal: the game is over", Quoted(text));
  if (!board_.Contains(where.x, where.y)) {
    return BadInput("{0} is off a {1}x{1} board", Quoted(text), board_.size());
  }
  const Move point = PointAt(where.x, where.y);
  if (!board_.IsEmpty(point)) return BadInput("{} is illegal: the point is taken", Quoted(text));
  return point;
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  std::string_view rest = text;
  const std::optional<Coordinates> where = TakePoint(rest);
  if (!where || !rest.empty()) return BadInput("{} is not a point such as h8", Quoted(text));
  return MoveAt(*where, text);
}

uint64_t Position::Perft(int depth) const {
  if (depth == 0) return 1;
  Board scratch = board_;
  return IsPlayable() ? CountSequences(scratch, rule_, depth) : 0;
}

void Position::Apply(Move move) {
  outcome_ = OutcomeOfPlaying(board_, move, rule_);
  key_ ^= DeriveSeed(turn(), Code(move));
  board_.Put(move, turn());
  if (rule_ == Rule::kRenju && turn() == kBlack && !outcome_.over() && !HasAllowedPoint(board_))
    outcome_ = {Result::kDraw, kOnlyForbidden};
}

}  // namespace leitai::gomoku
