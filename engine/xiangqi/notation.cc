#include "engine/xiangqi/notation.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace leitai::xiangqi {
namespace {

std::optional<Square> TakeSquare(std::string_view& text, int first_rank) {
  if (text.size() < 2 || !absl::ascii_isdigit(text[1])) return std::nullopt;
  const int file = absl::ascii_tolower(text[0]) - 'a';
  const bool tenth = text.substr(1).starts_with("10");
  const int rank = (tenth ? 10 : text[1] - '0') - first_rank;
  text.remove_prefix(tenth ? 3 : 2);
  if (!OnBoard(file, rank)) return std::nullopt;
  return SquareAt(file, rank);
}

}  // namespace

std::string SquareText(Square square, int first_rank) {
  const auto file = static_cast<char>('a' + FileOf(square));
  const int rank = RankOf(square) + first_rank;
  if (rank == 10) return {file, '1', '0'};
  return {file, static_cast<char>('0' + rank)};
}

std::string IccsText(Move move, int first_rank) {
  return SquareText(From(move), first_rank) + SquareText(To(move), first_rank);
}

std::optional<Move> ParseIccs(std::string_view text, int first_rank) {
  const std::optional<Square> from = TakeSquare(text, first_rank);
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::optional<Square> to = TakeSquare(text, first_rank);
  if (!from || !to || !text.empty()) return std::nullopt;
  return MakeMove(*from, *to);
}

std::string PieceText(Piece piece) {
  return fmt::format("{}'s {}", SideName(SideOf(piece)), kKindNames[KindOf(piece)]);
}

}  // namespace leitai::xiangqi
