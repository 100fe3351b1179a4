#include "engine/formats/psq.h"

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/notations.h"
#include "engine/formats/pgn_tags.h"
#include "engine/formats/reader.h"
#include "engine/formats/sgf.h"
#include "engine/gomoku/board.h"
#include "engine/gomoku/game.h"
#include "engine/gomoku/rules.h"

namespace leitai {
namespace {

constexpr std::string_view kPsqMark = "Piskvorky";
constexpr std::string_view kPsqSeparators = ",; \t";

void SkipPsqComments(Cursor& cursor) {
  for (cursor.SkipSpace(); cursor.peek() == '#' || cursor.peek() == ';' || cursor.peek() == '%' ||
                           cursor.rest().starts_with("//");
       cursor.SkipSpace()) {
    cursor.TakeLine();
  }
}

bool StartsAnyGame(std::string_view text) {
  return StartsPsqGame(text) || StartsSgfGame(text) || StartsWithQuotedTag(text);
}

// Files that end without a line end may have been joined.
std::string_view TakePsqLine(Cursor& cursor) {
  const std::string_view start = cursor.rest().substr(0, kMaxRecordWordLength);
  const size_t next = start.substr(0, start.find('\n')).find(kPsqMark, 1);
  const bool is_joined = next != std::string_view::npos && !start.starts_with('"') &&
                         StartsPsqGame(start.substr(next));
  return is_joined ? cursor.Take(next) : cursor.TakeLine();
}

// Reads one game, a line at a time.
class PsqReader {
 public:
  explicit PsqReader(int64_t line)
      : draft_{.line = line, .game = gomoku::Type().name, .result_from_board = true} {}

  absl::Status Read(std::string_view line, int64_t number) {
    if (line.size() > kMaxRecordTextLength) {
      return BadInput("the line is longer than the limit of {} KiB",
                      kMaxRecordTextLength / kKibibyte);
    }
    const std::string folded = FoldToAscii(line);
    const std::vector<std::string_view> words = Words(folded, kPsqSeparators);
    if (words.empty()) return absl::OkStatus();
    if (number == draft_.line) return ReadHeader(folded);
    const bool numbered = ToInt(words[0]).has_value();
    if (numbered && words.size() > 1 && ToInt(words[1])) return ReadMove(words, number);
    const bool is_cut = words.size() == 1 && folded.find(',') != std::string::npos;
    if (numbered && !in_trailer_ && (is_cut || (words.size() > 2 && ToInt(words.back())))) {
      return BadInput("{} is not a move such as 10,10,250", Quoted(line));
    }
    in_trailer_ = true;
    // A code is a small number, and a larger one is a name.
    if (numbered && ((words.size() == 1 && words[0].size() <= 2) || after_code_)) {
      after_code_ = true;
      ReadLeague(Lower(folded));
      ReadWinner(words);
    } else if (names_ < 2 && !after_code_) {
      if (line.size() > 1 && line.starts_with('"') && line.ends_with('"')) {
        line = line.substr(1, line.size() - 2);
      }
      draft_.record.players[(names_++ + starting_slot_) % 2] = line;
    }
    return absl::OkStatus();
  }

  Draft Finish() && { return std::move(draft_); }

 private:
  // The board, the two slots' levels, and the slot that starts.
  absl::Status ReadHeader(std::string_view line) {
    const std::vector<std::string_view> words = Words(line.substr(kPsqMark.size()), "xX,;: \t");
    if (words.size() < 2 || words[0] != words[1]) {
      return BadInput("{} names no square board, as 'Piskvorky 20x20' does", Quoted(line));
    }
    draft_.rules["size"] = words[0];
    if (words.size() > 4 && words[4] == "1") starting_slot_ = 1;
    return absl::OkStatus();
  }

  absl::Status ReadMove(const std::vector<std::string_view>& words, int64_t number) {
    if (in_trailer_) return BadInput("a move follows a line that is not one");
    const std::string place = fmt::format("move {}", draft_.moves.size() + 1);
    ASSIGN_OR_RETURN(const int x, At(place, ParseInt(words[0], 1, gomoku::kMaxSize)));
    ASSIGN_OR_RETURN(const int y, At(place, ParseInt(words[1], 1, gomoku::kMaxSize)));
    DraftMove move{.move = {.text = fmt::format("{:c}{}", 'a' + x - 1, y)}, .line = number};
    if (words.size() > 2) {
      const std::optional<int64_t> millis = ToInt(words[2]);
      if (!millis) return BadInput("{}: {} is not a time in ms", place, Quoted(words[2]));
      if (*millis >= 0 && *millis <= Millis(kMaxDuration)) move.move.time = *millis * 1ms;
    }
    return AddMove(draft_, std::move(move));
  }

  // Gomocup ends with a result and the league, whose name is the only sign of the rule.
  void ReadLeague(std::string_view line) {
    for (const std::string_view rule : gomoku::kRuleNames) {
      if (line.find(rule) != std::string_view::npos) draft_.rules["rule"] = rule;
    }
  }

  // Gomocup's number is the winner's slot in a pairing that the file does not show. Ours is the
  // winner's side. Gomocup's players are archives, and its leagues are named as in "Renju".
  void ReadWinner(const std::vector<std::string_view>& words) {
    const bool is_won = words[0] == "1" || words[0] == "2";
    const std::string rule = draft_.rules.contains("rule") ? draft_.rules["rule"] : "";
    const bool is_ours = words.size() == 2 && (words[1] == rule || words[1] == Upper(rule)) &&
                         !Lower(draft_.record.players[kFirst]).ends_with(".zip");
    draft_.is_decided = is_won && !is_ours;
    if (is_won && is_ours) draft_.record.result = WinFor(words[0] == "1" ? kFirst : kSecond);
    if (words[0] == "0" && is_ours) draft_.record.result = Result::kDraw;
  }

  Draft draft_;
  int starting_slot_ = 0;
  int names_ = 0;
  bool in_trailer_ = false;
  bool after_code_ = false;
};

// In quotes unless it starts with a letter, so that it is taken for no other kind of line.
std::string PsqName(std::string_view name) {
  const std::string text = Printable(name);
  const bool plain = !text.empty() && absl::ascii_isalpha(text[0]) &&
                     Lower(text).find(Lower(kPsqMark)) == std::string::npos;
  return plain ? text : "\"" + text + "\"";
}

}  // namespace

bool StartsPsqGame(std::string_view text) {
  return EqualsIgnoreCase(text.substr(0, kPsqMark.size()), kPsqMark) &&
         Trim(text.substr(kPsqMark.size(), 8)).find_first_of("0123456789") == 0;
}

bool IsPsq(std::string_view text) {
  Cursor cursor(text, "");
  SkipPsqComments(cursor);
  return StartsPsqGame(cursor.rest());
}

absl::Status ReadPsq(Cursor& cursor, const DraftVisitor& visit) {
  // Files may have been joined.
  for (SkipPsqComments(cursor); StartsPsqGame(cursor.rest());) {
    PsqReader reader(cursor.line());
    absl::Status status;
    do {
      cursor.Forget();
      const int64_t line = cursor.line();
      const std::string_view text = Trim(TakePsqLine(cursor));
      if (status.ok()) {
        status = reader.Read(text, line);
        if (!status.ok()) RETURN_IF_ERROR(visit(At(cursor.Place(line), status)));
      }
      SkipPsqComments(cursor);
    } while (!cursor.done() && !StartsAnyGame(cursor.rest()));
    if (status.ok()) RETURN_IF_ERROR(visit(std::move(reader).Finish()));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> PsqText(const Game& game, const Record& record,
                                    const WriteOptions& options) {
  if (&game.type() != &gomoku::Type()) return BadInput(".psq holds only Gomoku games; use PGN");
  ASSIGN_OR_RETURN(const WrittenMoves written, WriteMoves(game, record, options.notation));
  const SettingTexts rules = game.rules().Texts();
  std::string text = fmt::format("{0} {1}x{1}, 11:11, 0\n", kPsqMark, rules.at("size"));
  for (size_t ply = 0; ply < written.moves.size(); ++ply) {
    const Move point = written.moves[ply];
    text += fmt::format("{},{},{}\n", gomoku::XOf(point) + 1, gomoku::YOf(point) + 1,
                        Millis(record.moves[ply].time.value_or(Duration::zero())));
  }
  // The winner's slot; 0 for a draw, and -1 if the game is not over.
  int winner = record.result == Result::kDraw ? 0 : -1;
  for (const Side side : kSides) {
    text += PsqName(record.players[side]) + "\n";
    if (record.result == WinFor(side)) winner = side + 1;
  }
  return text + fmt::format("-1\n{},{}\n", winner, rules.at("rule"));
}

}  // namespace leitai
