#include "engine/xiangqi/openings.h"

#include <algorithm>
#include <cstdlib>

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/xiangqi/evaluation.h"
#include "engine/xiangqi/moves.h"
#include "engine/xiangqi/notation.h"

namespace leitai::xiangqi {
namespace {

// Half a soldier.
constexpr int kLevelWithin = 50;
constexpr int kMaxExchangePlies = 6;

constexpr std::array<std::string_view, 12> kOtherCommands = {
    "uci",  "ucci", "isready",  "setoption", "ucinewgame", "go",
    "stop", "quit", "banmoves", "probe",     "ponderhit",  "bye"};

// Move numbers ("1.", "1...") and a closing result are passed over.
absl::StatusOr<std::vector<Move>> ParseMoveList(std::string_view text, int first_rank) {
  std::vector<Move> moves;
  for (std::string_view word : Words(text, " \t,;")) {
    if (const size_t dot = word.rfind('.');
        dot != std::string_view::npos && word.find_first_not_of("0123456789.") > dot) {
      word.remove_prefix(dot + 1);
    }
    if (word.empty() || word == "*" || word == "1-0" || word == "0-1" || word == "1/2-1/2")
      continue;
    const std::optional<Move> move = ParseIccs(word, first_rank);
    if (!move) {
      return BadInput("move {} ({}) is not a move such as h2e2, and the line is not a FEN",
                      moves.size() + 1, Quoted(word));
    }
    moves.push_back(*move);
  }
  return moves;
}

bool AreLegal(Board board, const absl::StatusOr<std::vector<Move>>& moves) {
  if (!moves.ok()) return false;
  for (const Move move : *moves) {
    if (!IsLegal(board, move)) return false;
    board.Make(move);
  }
  return true;
}

// Ranks count from 0, unless the moves are legal only if they count from 1.
absl::StatusOr<std::string> ReadMoveList(const Board& board, std::string_view text) {
  absl::StatusOr<std::vector<Move>> moves = ParseMoveList(text, 0);
  if (!AreLegal(board, moves)) {
    if (auto other = ParseMoveList(text, 1); AreLegal(board, other)) moves = std::move(other);
  }
  RETURN_IF_ERROR(moves.status());
  std::string usual;
  for (const Move move : *moves) AppendWord(usual, IccsText(move));
  return usual;
}

// EPD gives a FEN's two counters as operations.
absl::Status ReadCounterOperations(std::string_view operations, Setup& setup) {
  bool is_quoted = false;
  for (const std::string_view part : Split(operations, '"')) {
    if (std::exchange(is_quoted, !is_quoted)) continue;
    for (std::string_view operation : Split(part, ';')) {
      const std::string code = Lower(TakeWord(operation));
      if (code == "hmvc") {
        ASSIGN_OR_RETURN(setup.quiet_plies, At(code, ParseInt(Trim(operation), 0, 9999)));
      } else if (code == "fmvn") {
        ASSIGN_OR_RETURN(setup.move_number, At(code, ParseInt(Trim(operation), 0, 99999)));
        setup.move_number = std::max(setup.move_number, 1);
      }
    }
  }
  return absl::OkStatus();
}

// A FEN, then EPD's operations or the word "moves" and a list.
absl::StatusOr<Opening> ReadFenLine(std::string_view line) {
  std::string fen(TakeWord(line));
  AppendWord(fen, TakeWord(line, " \t;"));
  std::string_view moves;
  std::string_view operations;
  while (!Trim(line).empty()) {
    const std::string_view before = line;
    const std::string_view word = TakeWord(line, " \t;");
    if (EqualsIgnoreCase(word, "moves")) {
      moves = line;
      break;
    }
    // An operation is a word with operands, such as `bm h2e2;`.
    if (word.empty() || (absl::ascii_isalpha(word[0]) && !Trim(line).empty())) {
      operations = before;
      break;
    }
    AppendWord(fen, word);
    if (Trim(line).starts_with(';')) operations = std::exchange(line, {});
  }
  ASSIGN_OR_RETURN(Setup setup, ParseFen(fen));
  RETURN_IF_ERROR(ReadCounterOperations(operations, setup));
  Opening opening;
  ASSIGN_OR_RETURN(opening.moves, ReadMoveList(setup.board, moves));
  opening.fen = FenText(setup);
  if (opening.fen == kStartFen) opening.fen.clear();
  return opening;
}

Square Mirrored(Square square) { return SquareAt(kFiles - 1 - FileOf(square), RankOf(square)); }

bool IsPlausibleOpeningMove(const Board& board, Move move) {
  const Side side = board.turn();
  return board.at(To(move)) == kNoPiece && KindOf(board.at(From(move))) != kGeneral &&
         RelativeRank(side, RankOf(To(move))) >= RelativeRank(side, RankOf(From(move))) &&
         !AcrossRiver(side, To(move));
}

int ResolveCaptures(Board& board, int depth, int alpha, int beta) {
  static constexpr ClassicWeights kWeights;
  alpha = std::max(alpha, EvaluateClassic(board, kWeights));
  if (alpha >= beta || depth == 0) return alpha;
  Moves moves;
  GenerateLegalMoves(board, moves);
  for (const Move move : moves) {
    if (board.at(To(move)) == kNoPiece) continue;
    const Piece captured = board.Make(move);
    alpha = std::max(alpha, -ResolveCaptures(board, depth - 1, -beta, -alpha));
    board.Undo(move, captured);
    if (alpha >= beta) break;
  }
  return alpha;
}

}  // namespace

absl::StatusOr<std::optional<Opening>> ParseOpeningLine(std::string_view line) {
  // A list of strings from a program's source has quotes and commas around each line.
  constexpr std::string_view kWrapping = " \t'\",";
  while (!line.empty() && kWrapping.find(line.front()) != std::string_view::npos) {
    line.remove_prefix(1);
  }
  line = line.substr(0, line.find_last_not_of(kWrapping) + 1);

  const auto skip = [&](std::string_view keyword) {
    std::string_view rest = line;
    const bool found = EqualsIgnoreCase(TakeWord(rest), keyword);
    if (found) line = Trim(rest);
    return found;
  };
  if (line.empty() || std::ranges::any_of(kOtherCommands, skip)) return std::nullopt;
  skip("position");
  std::string_view rest = line;
  if (skip("fen") || TakeWord(rest).find('/') != std::string_view::npos) return ReadFenLine(line);
  skip("startpos");
  skip("moves");
  // Read on its own, a later line of a wrapped game could be legal, and would be the wrong opening.
  if (const std::optional<int64_t> number = ToInt(line.substr(0, line.find('.'))); number > 1) {
    return BadInput("the line starts at move {}; put each opening on one line", *number);
  }
  ASSIGN_OR_RETURN(std::string moves, ReadMoveList(StartSetup().board, line));
  return Opening{.moves = std::move(moves)};
}

Opening Mirror(const Opening& opening) {
  Opening mirrored;
  if (!opening.fen.empty()) {
    Setup setup = *ParseFen(opening.fen);
    const Board board = std::exchange(setup.board, {});
    for (Bitboard pieces = board.occupied(); pieces != 0;) {
      const Square square = PopLowest(pieces);
      setup.board.Put(Mirrored(square), board.at(square));
    }
    if (board.turn() == kBlack) setup.board.PassTurn();
    mirrored.fen = FenText(setup);
  }
  for (const std::string_view word : Words(opening.moves)) {
    if (const std::optional<Move> move = ParseIccs(word)) {
      AppendWord(mirrored.moves, IccsText(MakeMove(Mirrored(From(*move)), Mirrored(To(*move)))));
    }
  }
  return mirrored;
}

void PlayRandomOpening(Position& position, Random& random, int plies) {
  while (position.plies() < plies) {
    // The piece is drawn before its move, or the cannons would make half of all moves.
    std::vector<Move> moves = position.LegalMoves();
    std::erase_if(moves,
                  [&](Move move) { return !IsPlausibleOpeningMove(position.board(), move); });
    if (moves.empty()) return;
    std::vector<Square> origins;
    for (const Move move : moves) {
      if (origins.empty() || origins.back() != From(move)) origins.push_back(From(move));
    }
    const Square origin = random.Pick(origins);
    std::erase_if(moves, [&](Move move) { return From(move) != origin; });
    position.Play(random.Pick(moves));
  }
}

bool IsLevel(const Board& board) {
  if (board.InCheck(board.turn())) return false;
  Board scratch = board;
  return std::abs(ResolveCaptures(scratch, kMaxExchangePlies, -kLevelWithin, kLevelWithin)) <
         kLevelWithin;
}

}  // namespace leitai::xiangqi
