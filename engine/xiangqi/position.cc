#include "engine/xiangqi/position.h"

#include "base/text.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/notation.h"

namespace leitai::xiangqi {

Position::Position(const Setup& start, const Rules& rules)
    : start_(start),
      history_(start.board, rules.repetition),
      no_capture_plies_(rules.no_capture_plies),
      quiet_{.plies = start.quiet_plies} {}

Setup Position::Current() const {
  const int full_moves = (plies() + (start_.board.turn() == kBlack ? 1 : 0)) / 2;
  return {board(), quiet_.plies, start_.move_number + full_moves};
}

std::vector<Move> Position::LegalMoves() const {
  Moves moves;
  GenerateLegalMoves(board(), moves);
  return {moves.begin(), moves.end()};
}

absl::Status Position::CheckLegal(Move move) const {
  if (IsLegal(board(), move)) return absl::OkStatus();
  const Piece piece = board().at(From(move));
  std::string cause = fmt::format("it leaves {}'s general exposed", SideName(turn()));
  if (!HasLegalMove(board())) {
    cause = "the game is over";
  } else if (piece == kNoPiece) {
    cause = fmt::format("there is no piece on {}", SquareText(From(move)));
  } else if (SideOf(piece) != turn()) {
    cause = fmt::format("that is {}, and {} is to move", PieceText(piece), SideName(turn()));
  } else if (!board().CanMake(move)) {
    cause = fmt::format("{} cannot go there", PieceText(piece));
  }
  return BadInput("{} is illegal: {}", IccsText(move), cause);
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  const std::optional<Move> move = ParseIccs(text);
  if (!move) return BadInput("{} is not a move such as h2e2 (files a-i, ranks 0-9)", Quoted(text));
  RETURN_IF_ERROR(CheckLegal(*move));
  return *move;
}

std::string Position::MoveText(Move move) const { return IccsText(move); }

std::optional<Move> Position::TakeMove(std::string_view& text) const {
  constexpr size_t kLength = 4;
  if (text.size() < kLength || (text.size() > kLength && text[kLength] != ' ')) return std::nullopt;
  const int from_file = text[0] - 'a';
  const int from_rank = text[1] - '0';
  const int to_file = text[2] - 'a';
  const int to_rank = text[3] - '0';
  if (!OnBoard(from_file, from_rank) || !OnBoard(to_file, to_rank)) return std::nullopt;
  const Move move = MakeMove(SquareAt(from_file, from_rank), SquareAt(to_file, to_rank));
  if (!IsLegal(board(), move)) return std::nullopt;
  text.remove_prefix(kLength);
  return move;
}

void Position::Reserve(size_t plies) {
  leitai::Position::Reserve(plies);
  history_.Reserve(plies);
}

uint64_t Position::Perft(int depth) const {
  Board scratch = board();
  return xiangqi::Perft(scratch, depth);
}

void Position::Apply(Move move) {
  const Side mover = turn();
  const bool captured = history_.Make(move) != kNoPiece;
  quiet_.Note(mover, captured, board().MayCheck(turn(), move) && board().InCheck(turn()));
}

Phase Position::phase() const {
  constexpr int kOpeningPlies = 24;
  constexpr int kMaxEndgamePieces = 6;
  int pieces = 0;
  for (const Side side : kSides)
    pieces +=
        board().count(side, kChariot) + board().count(side, kHorse) + board().count(side, kCannon);
  if (pieces <= kMaxEndgamePieces) return Phase::kEndgame;
  return 2 * moves_before_start() + plies() < kOpeningPlies ? Phase::kOpening : Phase::kMiddlegame;
}

Outcome Position::outcome() const {
  if (!HasLegalMove(board())) {
    return LossFor(turn(), board().InCheck(turn()) ? kCheckmate : kStalemate);
  }
  return OutcomeIfMovable();
}

Outcome Position::OutcomeIfMovable() const {
  if (const Outcome ruling = history_.JudgeRepetition(); ruling.over()) return ruling;
  if (quiet_.plies >= no_capture_plies_) return {Result::kDraw, kNoCapture};
  if (!HasAttackers(board())) return {Result::kDraw, kNoAttackers};
  return {};
}

}  // namespace leitai::xiangqi
