#include "engine/xiangqi/phrase.h"

#include <cstdlib>

#include "engine/xiangqi/moves.h"

namespace leitai::xiangqi {
namespace {

// Counts the pieces like the one on `square` that pass a test.
template <typename Test>
int CountLike(const Board& board, Square square, Test test) {
  const Piece piece = board.at(square);
  int count = 0;
  for (Bitboard like = board.pieces(SideOf(piece), KindOf(piece)); like != 0;) {
    if (test(PopLowest(like))) ++count;
  }
  return count;
}

int PlaceOnFile(const Board& board, Square square) {
  const Side side = board.turn();
  return CountLike(board, square, [&](Square other) {
    return FileOf(other) == FileOf(square) &&
           RelativeRank(side, RankOf(other)) >= RelativeRank(side, RankOf(square));
  });
}

bool HasOrder(const Board& board, Square square, const Phrase& phrase) {
  if (phrase.order == 0) return true;
  const int count = CountOnFile(board, square);
  if (count < 2) return false;
  const int place = PlaceOnFile(board, square);
  if (phrase.order == Phrase::kFront) return place == 1;
  if (phrase.order == Phrase::kRear) return place == count;
  if (phrase.order == Phrase::kMiddle) return 2 * place == count + 1;
  if (phrase.file != 0) return place == phrase.order;
  // Without a file, the count runs on from one doubled file to the next, right to left.
  const int earlier = CountLike(board, square, [&](Square other) {
    return FileNumber(board.turn(), other) < FileNumber(board.turn(), square) &&
           CountOnFile(board, other) > 1;
  });
  return earlier + place == phrase.order;
}

Phrase PlainPhrase(const Board& board, Move move) {
  const Side side = board.turn();
  const int gain = RelativeRank(side, RankOf(To(move))) - RelativeRank(side, RankOf(From(move)));
  Phrase phrase{.kind = KindOf(board.at(From(move))),
                .file = FileNumber(side, From(move)),
                .way = Phrase::Way::kSideways,
                .number = FileNumber(side, To(move))};
  if (gain != 0) phrase.way = gain > 0 ? Phrase::Way::kForward : Phrase::Way::kBackward;
  if (phrase.number == phrase.file) phrase.number = std::abs(gain);
  return phrase;
}

}  // namespace

int CountOnFile(const Board& board, Square square) {
  return CountLike(board, square, [&](Square other) { return FileOf(other) == FileOf(square); });
}

Phrase PhraseOf(const Board& board, Move move) {
  Phrase phrase = PlainPhrase(board, move);
  const Square from = From(move);
  const int count = CountOnFile(board, from);
  // Of two advisors or elephants on a file, one can only advance and the other only retreat.
  if (count == 1 || phrase.kind == kAdvisor || phrase.kind == kElephant) return phrase;
  phrase.order = PlaceOnFile(board, from);
  if (count <= 3) {
    const int behind_front = phrase.order == count ? Phrase::kRear : Phrase::kMiddle;
    phrase.order = phrase.order == 1 ? Phrase::kFront : behind_front;
  }
  const int doubled =
      CountLike(board, from, [&](Square other) { return CountOnFile(board, other) > 1; });
  if (doubled == count) phrase.file = 0;
  return phrase;
}

std::vector<Move> MovesOf(const Board& board, const Phrase& phrase) {
  std::vector<Move> moves;
  for (Bitboard pieces = board.pieces(board.turn(), phrase.kind); pieces != 0;) {
    const Square from = PopLowest(pieces);
    if (phrase.file != 0 && phrase.file != FileNumber(board.turn(), from)) continue;
    if (!HasOrder(board, from, phrase)) continue;
    for (Bitboard targets = board.Destinations(from); targets != 0;) {
      const Move move = MakeMove(from, PopLowest(targets));
      const Phrase plain = PlainPhrase(board, move);
      if (plain.way == phrase.way && plain.number == phrase.number && IsLegal(board, move)) {
        moves.push_back(move);
      }
    }
  }
  return moves;
}

}  // namespace leitai::xiangqi
