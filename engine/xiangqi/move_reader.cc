#include "engine/xiangqi/move_reader.h"

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/notation.h"
#include "engine/xiangqi/san.h"
#include "engine/xiangqi/wxf.h"

namespace leitai::xiangqi {
namespace {

absl::StatusOr<Move> OnlyMove(const Board& board, const std::vector<Move>& moves,
                              std::string_view text) {
  if (moves.size() == 1) return moves.front();
  if (!moves.empty()) {
    return BadInput("{} could be {} or {}; say which piece moves", Quoted(text), IccsText(moves[0]),
                    IccsText(moves[1]));
  }
  if (!HasLegalMove(board)) return BadInput("{} is illegal: the game is over", Quoted(text));
  return BadInput("{} is illegal: {} has no such move{}", Quoted(text), SideName(board.turn()),
                  board.InCheck(board.turn()) ? " out of check" : "");
}

}  // namespace

bool MoveReader::Recognizes(std::string_view text) {
  const auto with_ranks_from = [&](int first_rank) {
    return ParseIccs(text, first_rank) || SanMoves(StartSetup().board, text, first_rank);
  };
  return with_ranks_from(0) || with_ranks_from(1) || ParseWxf(text) || ParseChinese(text);
}

absl::StatusOr<Move> MoveReader::Read(const Position& position, std::string_view text) {
  const Board& board = position.board();
  if (const std::optional<Move> move = ParseIccs(text, first_rank_)) {
    // In SAN, "C2e2" is the cannon on rank 2.
    if (text.size() == 4 && absl::ascii_isupper(text[0]) && absl::ascii_islower(text[2])) {
      if (const auto moves = SanMoves(board, text, first_rank_); moves && moves->size() == 1)
        return (*moves)[0];
    }
    RETURN_IF_ERROR(position.CheckLegal(*move));
    return *move;
  }
  if (const auto phrase = ParseWxf(text)) return OnlyMove(board, MovesOf(board, *phrase), text);
  if (const auto chinese = ParseChinese(text)) {
    // Some files use one kind of numeral throughout. With the two kinds swapped, a move is missing,
    // and the rest could still be legal on the mirrored board.
    if (chinese->chinese_numerals != (board.turn() == kRed)) foreign_numerals_[board.turn()] = true;
    if (foreign_numerals_[kRed] && foreign_numerals_[kBlack]) {
      return BadInput("{} is written as {}'s move, but {} is to move; is a move missing?",
                      Quoted(text), SideName(Other(board.turn())), SideName(board.turn()));
    }
    return OnlyMove(board, MovesOf(board, chinese->phrase), text);
  }
  if (const auto moves = SanMoves(board, text, first_rank_)) return OnlyMove(board, *moves, text);
  return BadInput("{} is not a move such as h2e2, C2=5, 炮二平五 or Che2", Quoted(text));
}

}  // namespace leitai::xiangqi
