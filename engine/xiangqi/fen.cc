#include "engine/xiangqi/fen.h"

#include <cstdlib>

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/xiangqi/notation.h"

namespace leitai::xiangqi {
namespace {

constexpr std::array<std::string_view, 2> kSpellings = {" kabnrcp", " kaehrcp"};
constexpr std::array<int, kKinds> kFullSet = {0, 1, 2, 2, 2, 2, 2, 5};

bool CanStand(Piece piece, Square square) {
  return CanReach(KindOf(piece), FileOf(square), RelativeRank(SideOf(piece), RankOf(square)));
}

absl::Status PlaceRank(std::string_view text, int rank, Board& board) {
  int file = 0;
  for (const char letter : text) {
    if (letter >= '1' && letter <= '9') {
      file += letter - '0';
      continue;
    }
    if (KindOfLetter(letter) == kNoKind) {
      return BadInput("{} in {} is no piece", Quoted({&letter, 1}), Quoted(text));
    }
    const Piece piece =
        MakePiece(absl::ascii_isupper(letter) ? kRed : kBlack, KindOfLetter(letter));
    if (file < kFiles) {
      const Square square = SquareAt(file, rank);
      if (!CanStand(piece, square)) {
        return BadInput("{} cannot stand on {}", PieceText(piece), SquareText(square));
      }
      board.Put(square, piece);
    }
    ++file;
  }
  if (file != kFiles)
    return BadInput("rank {} ({}) has {} points, not 9", rank, Quoted(text), file);
  return absl::OkStatus();
}

absl::Status PlacePieces(std::string_view text, Board& board) {
  const std::vector<std::string_view> ranks = Split(text, '/');
  if (ranks.size() != kRanks)
    return BadInput("it has {}, not 10", Count(std::ssize(ranks), "rank"));
  for (int i = 0; i < kRanks; ++i) RETURN_IF_ERROR(PlaceRank(ranks[i], kRanks - 1 - i, board));
  for (const Side side : kSides) {
    if (board.pieces(side, kGeneral) == 0) return BadInput("{} has no general", SideName(side));
    for (int kind = kGeneral; kind < kKinds; ++kind) {
      const int count = CountOf(board.pieces(side, static_cast<Kind>(kind)));
      if (count > kFullSet[kind]) {
        return BadInput("{} has {}", SideName(side), Count(count, kKindNames[kind]));
      }
    }
  }
  return absl::OkStatus();
}

// After the side to move come chess's two "-" fields and the two counters, or only the counters.
absl::Status ReadCounters(std::string_view fields, Setup& setup) {
  std::vector<std::string_view> words = Words(fields);
  for (int i = 0; i < 2 && !words.empty() && words.front() == "-"; ++i) words.erase(words.begin());
  if (words.size() > 2) return BadInput("{} is not '- - PLIES MOVE'", Quoted(Trim(fields)));
  if (!words.empty()) {
    ASSIGN_OR_RETURN(setup.quiet_plies,
                     At("the plies since a capture", ParseInt(words[0], 0, 9999)));
  }
  if (words.size() > 1) {
    ASSIGN_OR_RETURN(setup.move_number, At("the move number", ParseInt(words[1], 0, 99999)));
    setup.move_number = std::max(setup.move_number, 1);
  }
  return absl::OkStatus();
}

absl::StatusOr<Setup> ReadFenFields(std::string_view fen) {
  Setup setup;
  Board& board = setup.board;
  RETURN_IF_ERROR(PlacePieces(TakeWord(fen), board));
  const std::string side = Lower(TakeWord(fen));
  if (side.empty()) return BadInput("the side to move is missing; add w or b");
  if (side != "w" && side != "r" && side != "b") {
    return BadInput("the side to move is {}, not w or b", Quoted(side));
  }
  if (side == "b") board.PassTurn();
  RETURN_IF_ERROR(ReadCounters(fen, setup));
  if (Has(board.Attacks<kChariot>(kRed, board.general(kRed)), board.general(kBlack))) {
    return BadInput("the generals face each other");
  }
  if (board.InCheck(Other(board.turn()))) {
    return BadInput("{} is in check with {} to move", SideName(Other(board.turn())),
                    SideName(board.turn()));
  }
  return setup;
}

}  // namespace

Kind KindOfLetter(char letter) {
  for (const std::string_view spelling : kSpellings) {
    const size_t kind = spelling.find(absl::ascii_tolower(letter));
    if (kind != std::string_view::npos) return static_cast<Kind>(kind);
  }
  return kNoKind;
}

absl::StatusOr<Setup> ParseFen(std::string_view fen) { return At("bad FEN", ReadFenFields(fen)); }

std::string FenText(const Setup& setup, Letters letters) {
  std::string text;
  for (int rank = kRanks - 1; rank >= 0; --rank) {
    for (int file = 0; file < kFiles; ++file) {
      const Piece piece = setup.board.at(SquareAt(file, rank));
      if (piece != kNoPiece) {
        const char letter = kSpellings[static_cast<int>(letters)][KindOf(piece)];
        text += SideOf(piece) == kRed ? absl::ascii_toupper(letter) : letter;
      } else if (file > 0 && absl::ascii_isdigit(text.back())) {
        ++text.back();
      } else {
        text += '1';
      }
    }
    if (rank > 0) text += '/';
  }
  return fmt::format("{} {} - - {} {}", text, setup.board.turn() == kRed ? 'w' : 'b',
                     setup.quiet_plies, setup.move_number);
}

const Setup& StartSetup() {
  static const Setup kStart = *ParseFen(kStartFen);
  return kStart;
}

}  // namespace leitai::xiangqi
