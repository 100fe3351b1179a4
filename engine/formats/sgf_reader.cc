#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/formats/move_comment.h"
#include "engine/formats/pgn_tags.h"
#include "engine/formats/psq.h"
#include "engine/formats/reader.h"
#include "engine/formats/sgf.h"
#include "engine/gomoku/game.h"
#include "engine/gomoku/rules.h"

namespace leitai {
namespace {

// Whether a tree starts with a move, as a branch does and a game seldom does.
bool StartsWithSgfMove(std::string_view text) {
  const std::string start = Upper(text.substr(std::min(text.find(';'), text.size()), 3));
  return start == ";B[" || start == ";W[";
}

// Whether a tree starts with a property that only a game's root has. Within a game, that shows the
// game to be cut short and the next to begin.
bool StartsWithSgfRoot(std::string_view text) {
  if (!StartsSgfGame(text)) return false;
  text = text.substr(text.find(';') + 1, kMaxRecordWordLength);
  const std::string node = "]" + Upper(text.substr(0, text.find_first_of(";()")));
  return std::ranges::any_of(std::array{"]GM[", "]FF[", "]SZ["}, [&](const char* name) {
    return node.find(name) != std::string::npos;
  });
}

// Old files spell names out, as in "AddBlack", where only the capitals count.
std::string SgfName(std::string_view word) {
  if (word.size() <= 2) return Upper(word);
  std::string name(word);
  std::erase_if(name, absl::ascii_islower);
  return name;
}

absl::StatusOr<std::string> TakeSgfValue(Cursor& cursor) {
  const std::string_view text = cursor.rest().substr(0, kMaxRecordTextLength);
  std::string value;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == ']') {
      cursor.Take(i + 1);
      return value;
    }
    if (text[i] == '(' && StartsWithSgfRoot(text.substr(i))) break;
    // An escaped line end is no part of the value.
    if (text[i] == '\\' && (++i == text.size() || text[i] == '\n')) continue;
    value += text[i];
  }
  return Unclosed("the value");
}

absl::StatusOr<std::string> SgfPointText(std::string_view value) {
  const std::string letters = Lower(value);
  if (letters.size() != 2 || !std::ranges::all_of(letters, absl::ascii_isalpha)) {
    return BadInput("{} is not a point such as hh", Quoted(value));
  }
  return letters[0] + std::to_string(letters[1] - 'a' + 1);
}

absl::Status ReadSgfResult(std::string_view value, Record& record) {
  const std::string text = Lower(value);
  if (text.empty() || text == "?" || text == "void" || text == "*") return absl::OkStatus();
  if (text == "0" || text == "draw" || text == "jigo") {
    record.result = Result::kDraw;
    return absl::OkStatus();
  }
  if ((text[0] != 'b' && text[0] != 'w') || (text.size() > 1 && text[1] != '+')) {
    return BadInput("the result {} is not B+, W+, 0 or ?", Quoted(value));
  }
  record.result = WinFor(text[0] == 'b' ? kFirst : kSecond);
  const std::string_view how = std::string_view(text).substr(1);
  if (record.reason.empty() && how.starts_with("+t")) record.reason = kTimeForfeit;
  if (record.reason.empty() && how.starts_with("+r")) record.reason = kResignation;
  if (record.reason.empty() && how.starts_with("+f")) record.reason = kForfeit;
  return absl::OkStatus();
}

// Editors made for Go name its rules, which say nothing here. A number that we do not know is
// refused, unless the user names another rule.
void ReadSgfRule(std::string_view value, SettingTexts& rules) {
  const std::string text = Lower(value);
  const std::string_view name = text == "rif" ? "renju" : gomoku::RuleNameOfNumber(text);
  if (ToInt(name) || std::ranges::count(gomoku::kRuleNames, name) > 0) rules["rule"] = name;
}

// We write "reason" or "reason: detail".
void ReadSgfEnding(std::string_view value, Record& record) {
  const std::string_view reason = value.substr(0, value.find(": "));
  if (!std::ranges::all_of(reason, [](char c) { return absl::ascii_islower(c) || c == '_'; })) {
    record.detail = value;
    return;
  }
  if (!reason.empty()) record.reason = reason;
  if (reason.size() < value.size()) record.detail = value.substr(reason.size() + 2);
}

// Reads one game. Its main line takes the first branch at each fork.
class SgfReader {
 public:
  explicit SgfReader(Cursor& cursor)
      : cursor_(cursor), draft_{.line = cursor.line(), .game = gomoku::Type().name} {}

  absl::StatusOr<Draft> Run() && {
    do {
      cursor_.Forget();
      cursor_.SkipSpace();
      if (cursor_.done() || (!forks_.empty() && StartsWithSgfRoot(cursor_.rest())))
        return At(cursor_.Place(draft_.line), BadInput("'(' is never closed"));
      const char c = cursor_.peek();
      if (c != '(' && c != ')' && c != ';') {
        RETURN_IF_ERROR(cursor_.Here(ReadProperty()));
        continue;
      }
      EndNode();
      if (c == '(') RETURN_IF_ERROR(cursor_.Here(OpenBranch()));
      if (c == ')') {
        closed_fork_ = forks_.back();
        forks_.pop_back();
      }
      cursor_.Take(1);
    } while (!forks_.empty());
    RETURN_IF_ERROR(cursor_.Here(PlaceSetUpStones()));
    return std::move(draft_);
  }

 private:
  // A place where the game tree branches.
  struct Fork {
    int line;
    size_t plies;
  };

  absl::Status OpenBranch() {
    if (forks_.size() == kMaxVariationDepth) return TooDeep();
    const std::optional<Fork> again = std::exchange(closed_fork_, std::nullopt);
    forks_.push_back(again.value_or(Fork{line_, draft_.PliesOf(line_)}));
    if (again) {
      line_ = static_cast<int>(draft_.variations.size());
      draft_.variations.push_back({again->line, again->plies});
    }
    return absl::OkStatus();
  }

  // What is not a move is kept as one that cannot be read, since the line means nothing without it.
  absl::Status ApplyInVariation(const std::string& name, std::string_view value, int64_t line) {
    const bool is_move = name == "B" || name == "W";
    if (is_move ? value.empty() : name != "AB" && name != "AW" && name != "AE")
      return absl::OkStatus();
    DraftMove move{{.text = fmt::format("{}[{}]", name, value)}, line};
    if (is_move) {
      move.move.text = SgfPointText(value).value_or(move.move.text);
      move.side = name == "B" ? kFirst : kSecond;
    }
    return AddMove(draft_, std::move(move), line_);
  }

  absl::Status ReadProperty() {
    const std::string_view rest = cursor_.rest().substr(0, kMaxRecordWordLength);
    const std::string_view word =
        cursor_.Take(std::ranges::find_if_not(rest, absl::ascii_isalpha) - rest.begin());
    cursor_.SkipSpace();
    if (word.empty() || cursor_.peek() != '[') {
      return BadInput("{} is not a property such as B[hh]",
                      Quoted(rest.substr(0, rest.find('\n'))));
    }
    const std::string name = SgfName(word);
    for (; cursor_.peek() == '['; cursor_.SkipSpace()) {
      const int64_t line = cursor_.line();
      ASSIGN_OR_RETURN(const std::string value, TakeSgfValue(cursor_));
      if (closed_fork_) continue;
      RETURN_IF_ERROR(line_ == kMainLine ? Apply(name, Trim(value), line)
                                         : ApplyInVariation(name, Trim(value), line));
    }
    return absl::OkStatus();
  }

  absl::Status Apply(const std::string& name, std::string_view value, int64_t line) {
    if (name == "B" || name == "W" || name == "AB" || name == "AW") {
      return AddStone(name, value, line);
    }
    if (name == "AE") return BadInput("AE takes stones off the board, which no game does");
    // Editors made for Go write 1, and some others 5.
    if (name == "GM" && value != "4" && value != "1" && value != "5") {
      return BadInput("GM is {}, and Gomoku is 4", Quoted(value));
    }
    Record& record = draft_.record;
    if (name == "RE") return ReadSgfResult(value, record);
    if (name == "SZ") {
      const std::vector<std::string_view> sides = Split(value, ':');
      if (sides.front() != sides.back())
        return BadInput("the board {} is not square", Quoted(value));
      draft_.rules["size"] = sides.front();
    }
    if (name == "RU") ReadSgfRule(value, draft_.rules);
    if (name == "GC") ReadSgfEnding(value, record);
    if (name == "TE" && draft_.moves.empty()) record.reason = value;
    if (name == "PB") record.players[kFirst] = value;
    if (name == "PW") record.players[kSecond] = value;
    for (const auto& [ending, part] : kVersionTags) {
      if (name.size() != ending.size() + 1 || !name.ends_with(Upper(ending))) continue;
      if (name[0] == 'B' || name[0] == 'W')
        record.versions[name[0] == 'B' ? kFirst : kSecond].*part = value;
    }
    if (name == "EV") record.event = value;
    if (name == "RO") record.round = value;
    if (name == "DT") record.date = ReadDate(value);
    if (name == "C") comment_ = value;
    return absl::OkStatus();
  }

  absl::Status AddStone(const std::string& name, std::string_view value, int64_t line) {
    const Side side = name.back() == 'B' ? kFirst : kSecond;
    const bool set_up = name.size() == 2;
    // A pass. At the end it changes nothing, and elsewhere the next move is out of turn.
    if (value.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(std::string point, SgfPointText(value));
    DraftMove move{{.text = std::move(point), .from_opening = set_up}, line, side};
    if (!set_up) {
      node_has_move_ = true;
      return AddMove(draft_, std::move(move));
    }
    if (!draft_.moves.empty()) return BadInput("{} adds stones after the first move", name);
    return AddMove(set_up_[side], std::move(move));
  }

  // A node's comment may come before its move.
  void EndNode() {
    if (std::exchange(node_has_move_, false)) ReadMoveComment(comment_, draft_.moves.back().move);
    comment_.clear();
  }

  absl::Status PlaceSetUpStones() {
    const size_t black = set_up_[kFirst].moves.size();
    const size_t white = set_up_[kSecond].moves.size();
    if (black != white && black != white + 1) {
      return BadInput("no game reaches {} black and {} white stones", black, white);
    }
    std::vector<DraftMove> stones;
    stones.reserve(black + white);
    for (size_t i = 0; i < black + white; ++i) stones.push_back(set_up_[i % 2].moves[i / 2]);
    draft_.moves.insert(draft_.moves.begin(), stones.begin(), stones.end());
    for (Variation& variation : draft_.variations) variation.start += stones.size();
    return absl::OkStatus();
  }

  Cursor& cursor_;
  Draft draft_;
  // By side, the stones that are there before the first move.
  std::array<Draft, 2> set_up_;
  std::vector<Fork> forks_;
  // Where the branch that has just ended began.
  std::optional<Fork> closed_fork_;
  // The variation that is being read.
  int line_ = kMainLine;
  bool node_has_move_ = false;
  std::string comment_;
};

}  // namespace

bool StartsSgfGame(std::string_view text) {
  if (!text.starts_with('(')) return false;
  const size_t next = text.find_first_not_of(kWhitespace, 1);
  return next != std::string_view::npos && text[next] == ';';
}

bool IsSgf(std::string_view text) {
  // A title or a mail's header may come first.
  text = text.substr(0, kMaxRecordTextLength);
  text = text.substr(0, text.find_first_of("[{"));
  for (Cursor cursor(text, ""); !cursor.done(); cursor.TakeLine()) {
    cursor.SkipSpace();
    if (StartsSgfGame(cursor.rest())) return true;
  }
  return false;
}

absl::Status ReadSgf(Cursor& cursor, const DraftVisitor& visit) {
  // After an error, the rest of that game is passed over.
  bool is_spoiled = false;
  while (!cursor.done()) {
    cursor.Forget();
    if (StartsSgfGame(cursor.rest()) && !(is_spoiled && StartsWithSgfMove(cursor.rest()))) {
      absl::StatusOr<Draft> draft = SgfReader(cursor).Run();
      is_spoiled = !draft.ok();
      RETURN_IF_ERROR(visit(std::move(draft)));
      continue;
    }
    if (cursor.peek() == ';' && StartsWithSgfMove(cursor.rest()) &&
        !std::exchange(is_spoiled, true))
      RETURN_IF_ERROR(visit(cursor.Here(BadInput("a move stands outside any game"))));
    if (cursor.at_line_start() &&
        (StartsWithQuotedTag(cursor.rest()) || StartsPsqGame(cursor.rest())))
      break;
    cursor.Take(cursor.peek() == '\n' ? 1 : cursor.rest().find_first_of("(;\n", 1));
  }
  return absl::OkStatus();
}

}  // namespace leitai
