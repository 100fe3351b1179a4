#include "engine/xiangqi/san.h"

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/xiangqi/fen.h"
#include "engine/xiangqi/moves.h"

namespace leitai::xiangqi {
namespace {

std::optional<int> TakeCoordinate(std::string_view& text, char first, int count) {
  if (text.empty() || text[0] < first || text[0] >= first + count) return std::nullopt;
  const int value = text[0] - first;
  text.remove_prefix(1);
  return value;
}

std::optional<int> TakeRank(std::string_view& text, int first_rank) {
  if (first_rank == 0 || !text.starts_with("10"))
    return TakeCoordinate(text, static_cast<char>('0' + first_rank), kRanks - first_rank);
  text.remove_prefix(2);
  return kRanks - 1;
}

// `text` is in small letters, and follows the piece's letter.
std::optional<std::vector<Move>> SanMovesOfKind(const Board& board, Kind kind,
                                                std::string_view text, int first_rank) {
  const size_t length = first_rank == 1 && text.ends_with("10") ? 3 : 2;
  if (kind == kNoKind || text.size() < length) return std::nullopt;
  std::string_view target = text.substr(text.size() - length);
  text.remove_suffix(length);
  const std::optional<int> to_file = TakeCoordinate(target, 'a', kFiles);
  const std::optional<int> to_rank = TakeRank(target, first_rank);
  const std::optional<int> file = TakeCoordinate(text, 'a', kFiles);
  const std::optional<int> rank = TakeRank(text, first_rank);
  if (!to_file || !to_rank || (!text.empty() && text != "x" && text != "-")) return std::nullopt;
  const Square to = SquareAt(*to_file, *to_rank);
  std::vector<Move> moves;
  if (text == "x" && board.at(to) == kNoPiece) return moves;
  for (Bitboard pieces = board.pieces(board.turn(), kind); pieces != 0;) {
    const Square from = PopLowest(pieces);
    if (file.value_or(FileOf(from)) == FileOf(from) &&
        rank.value_or(RankOf(from)) == RankOf(from) && IsLegal(board, MakeMove(from, to))) {
      moves.push_back(MakeMove(from, to));
    }
  }
  // A soldier that steps sideways is given its file, so a bare square means the step forward.
  if (kind == kSoldier && !file && moves.size() > 1) {
    std::vector<Move> forward = moves;
    std::erase_if(forward, [&](Move move) { return FileOf(From(move)) != *to_file; });
    if (!forward.empty()) return forward;
  }
  return moves;
}

}  // namespace

std::optional<std::vector<Move>> SanMoves(const Board& board, std::string_view text,
                                          int first_rank) {
  if (text.empty()) return std::nullopt;
  const std::string lower = Lower(text);
  auto likely =
      SanMovesOfKind(board, KindOfLetter(text[0]), std::string_view(lower).substr(1), first_rank);
  auto other = SanMovesOfKind(board, kSoldier, lower, first_rank);
  if (!absl::ascii_isupper(text[0])) std::swap(likely, other);
  if (!other) return likely;
  if (!likely || likely->empty()) return other;
  // In a text that is all capitals, the first one tells nothing.
  if (text == Upper(text)) likely->insert(likely->end(), other->begin(), other->end());
  return likely;
}

}  // namespace leitai::xiangqi
