#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/move_comment.h"
#include "engine/formats/notations.h"
#include "engine/formats/pgn.h"
#include "engine/formats/pgn_tags.h"
#include "engine/formats/psq.h"
#include "engine/formats/reader.h"
#include "engine/formats/sgf.h"

namespace leitai {
namespace {

size_t PgnWordLength(std::string_view text) {
  const auto ends_word = [](char c) {
    return absl::ascii_isspace(c) || c == '{' || c == '}' || c == '(' || c == ')' || c == '[' ||
           c == ';' || c == ',';
  };
  text = text.substr(0, std::ranges::find_if(text, ends_word) - text.begin());
  return std::min(text.find(kWideSpace), text.size());
}

// A word among the moves, such as "12...h9g7!?". Any part may be missing.
struct PgnWord {
  explicit PgnWord(std::string_view word) {
    const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    // In WXF, "15.4" is a soldier's step sideways.
    const bool numbered = digits > 0 && (digits == word.size() || word[digits] == '.') &&
                          !(word.size() == 4 && digits == 2 && absl::ascii_isdigit(word.back()));
    if (numbered) {
      number = ToInt(word.substr(0, digits));
      word.remove_prefix(digits);
    }
    size_t dots = 0;
    for (; word.starts_with('.') || word.starts_with("…"); ++dots) {
      if (word[0] != '.') ++dots;
      word.remove_prefix(word[0] == '.' ? 1 : std::string_view("…").size());
    }
    ellipsis = dots > 1;
    word = word.substr(0, word.find('$'));
    // What is all signs, such as "+-", is a judgement of the position.
    if (word == "--" || word.find_first_not_of("!?+#=-/") != std::string_view::npos) {
      move = word.substr(0, word.find_last_not_of("!?+#") + 1);
    }
  }

  std::optional<int64_t> number;
  bool ellipsis = false;
  std::string_view move;
};

// The number of the move that `text` starts with, if it starts with a numbered move.
std::optional<int64_t> LeadingMoveNumber(std::string_view text) {
  const std::string folded =
      FoldToAscii(text.substr(0, std::min(text.find('\n'), kMaxRecordWordLength)));
  std::string_view rest = folded;
  PgnWord word(TakeWord(rest, " \t{(,;"));
  const std::optional<int64_t> number = word.number;
  while (number && word.move.empty() && !rest.empty()) word = PgnWord(TakeWord(rest, " \t{(,;"));
  return LooksLikeMove(word.move) ? number : std::nullopt;
}

class PgnReader {
 public:
  PgnReader(Cursor& cursor, const DraftVisitor& visit) : cursor_(cursor), visit_(visit) {}

  absl::Status Run() {
    for (cursor_.SkipSpace(); !cursor_.done(); cursor_.SkipSpace()) {
      cursor_.Forget();
      if (!in_game_ && cursor_.at_line_start() &&
          (StartsSgfGame(cursor_.rest()) || StartsPsqGame(cursor_.rest())))
        break;
      const absl::Status status = in_game_ ? Step() : StepBetweenGames();
      RETURN_IF_ERROR(visitor_status_);
      if (status.ok()) continue;
      // The rest of the game is read only to find its end.
      if (!std::exchange(is_spoiled_, true)) RETURN_IF_ERROR(visit_(status));
      open_lines_.clear();
      cursor_.TakeLine();
    }
    return Finish();
  }

 private:
  bool AtLineComment() const {
    const char c = cursor_.peek();
    return c == ';' || (cursor_.at_line_start() && (c == '%' || c == '#')) ||
           cursor_.rest().starts_with("//");
  }

  void Begin() {
    in_game_ = true;
    is_spoiled_ = false;
    draft_.line = cursor_.line();
  }

  // Titles and advertising are passed over, but never moves.
  absl::Status StepBetweenGames() {
    const std::string_view rest = cursor_.rest();
    if (AtLineComment()) {
      cursor_.TakeLine();
      return absl::OkStatus();
    }
    if (rest[0] == '{' && TakeComment().ok()) return absl::OkStatus();
    if (StartsWithQuotedTag(rest) || (cursor_.at_line_start() && StartsWithTag(rest))) {
      Begin();
      return absl::OkStatus();
    }
    if (cursor_.at_line_start() || std::exchange(after_result_, false)) {
      const std::optional<int64_t> number = LeadingMoveNumber(rest.substr(0, kMaxRecordWordLength));
      if (number == 1) {
        Begin();
        return absl::OkStatus();
      }
      if (number) {
        return cursor_.Here(BadInput("move number {} stands outside any game", *number));
      }
    }
    cursor_.Take(rest.find_first_of("[\n", 1));
    return absl::OkStatus();
  }

  absl::Status Step() {
    if (AtLineComment()) {
      cursor_.TakeLine();
      return absl::OkStatus();
    }
    switch (cursor_.peek()) {
      case '[':
        return ReadTag();
      case '{':
        return cursor_.Here(ReadComment());
      case '(':
        RETURN_IF_ERROR(cursor_.Here(OpenVariation()));
        break;
      case ')':
        if (open_lines_.empty()) return cursor_.Here(BadInput("')' closes no variation"));
        open_lines_.pop_back();
        break;
      case '}':
        return cursor_.Here(BadInput("'}}' closes no comment"));
      case ',':
        break;
      default:
        return ReadWords();
    }
    cursor_.Take(1);
    return absl::OkStatus();
  }

  int CurrentLine() const { return open_lines_.empty() ? kMainLine : open_lines_.back(); }

  // A variation takes the place of the move before it.
  absl::Status OpenVariation() {
    if (open_lines_.size() == kMaxVariationDepth) return TooDeep();
    if (open_lines_.empty()) variation_line_ = cursor_.line();
    const int parent = CurrentLine();
    const size_t first = parent == kMainLine ? 0 : draft_.variations[parent].start;
    open_lines_.push_back(static_cast<int>(draft_.variations.size()));
    draft_.variations.push_back({parent, std::max(draft_.PliesOf(parent), first + 1) - 1});
    return absl::OkStatus();
  }

  absl::Status ReadTag() {
    const absl::StatusOr<PgnTagPair> tag = TakeTag(cursor_);
    if (!tag.ok()) return cursor_.Here(tag.status());
    if (!draft_.moves.empty() || header_.Precedes(tag->name)) {
      RETURN_IF_ERROR(Finish());
      Begin();
    }
    return cursor_.Here(header_.Add(*tag));
  }

  absl::StatusOr<std::string_view> TakeComment() {
    const std::string_view start = cursor_.rest().substr(0, kMaxRecordTextLength);
    const size_t end = start.find('}');
    // Otherwise a comment that was left open would swallow the start of the next game.
    if (end == std::string_view::npos || HasPgnTags(start.substr(0, end))) {
      return Unclosed("the comment");
    }
    return cursor_.Take(end + 1).substr(1, end - 1);
  }

  absl::Status ReadComment() {
    ASSIGN_OR_RETURN(const std::string_view comment, TakeComment());
    if (!open_lines_.empty()) return absl::OkStatus();
    if (!std::exchange(move_awaits_comment_, false) ||
        !ReadMoveComment(comment, draft_.moves.back().move)) {
      draft_.record.detail = Trim(comment);
    }
    return absl::OkStatus();
  }

  absl::Status ReadWords() {
    const std::string_view rest = cursor_.rest().substr(0, kMaxRecordWordLength + 1);
    const size_t length = PgnWordLength(rest);
    if (length > kMaxRecordWordLength) {
      return cursor_.Here(BadInput("{} is longer than the limit of {} bytes for a move",
                                   Quoted(rest), kMaxRecordWordLength));
    }
    // Games with no tags need no result between them.
    if (header_.empty() && open_lines_.empty() && draft_.moves.size() > 1 &&
        cursor_.at_line_start() && LeadingMoveNumber(rest) == 1) {
      return Finish();
    }
    // Folding can uncover further spaces.
    const std::string folded = FoldToAscii(cursor_.Take(length));
    std::string_view words = folded;
    for (std::string_view word; in_game_ && !(word = TakeWord(words)).empty();) {
      RETURN_IF_ERROR(ReadWord(word));
    }
    return absl::OkStatus();
  }

  absl::Status ReadWord(std::string_view text) {
    if (const std::optional<Result> result = ParsePgnResult(text)) {
      if (!open_lines_.empty()) return absl::OkStatus();
      draft_.record.result = *result;
      after_result_ = true;
      return Finish();
    }
    const PgnWord word(text);
    if (word.ellipsis && draft_.moves.empty() && open_lines_.empty()) second_starts_ = true;
    if (word.move.empty()) return absl::OkStatus();
    DraftMove move{.move = {.text = std::string(word.move)}, .line = cursor_.line()};
    if (!open_lines_.empty()) return cursor_.Here(AddMove(draft_, std::move(move), CurrentLine()));
    if (std::exchange(second_starts_, false)) move.side = kSecond;
    move_awaits_comment_ = true;
    draft_.record.detail.clear();
    return cursor_.Here(AddMove(draft_, std::move(move)));
  }

  absl::Status Finish() {
    if (!std::exchange(in_game_, false)) return absl::OkStatus();
    Draft draft = std::exchange(draft_, {});
    move_awaits_comment_ = second_starts_ = false;
    absl::Status status = At(cursor_.Place(draft.line), std::exchange(header_, {}).Fill(draft));
    if (!std::exchange(open_lines_, {}).empty())
      status = At(cursor_.Place(variation_line_), BadInput("'(' is never closed"));
    if (is_spoiled_) return absl::OkStatus();
    if (!status.ok()) return visitor_status_ = visit_(status);
    const Record& record = draft.record;
    // Such as a line of advertising in brackets.
    if (draft.moves.empty() && record.fen.empty() && record.result == Result::kOngoing &&
        record.players[kFirst].empty() && record.players[kSecond].empty() && draft.game.empty()) {
      return absl::OkStatus();
    }
    return visitor_status_ = visit_(std::move(draft));
  }

  Cursor& cursor_;
  const DraftVisitor& visit_;
  PgnHeader header_;
  Draft draft_;
  bool in_game_ = false;
  bool after_result_ = false;
  bool second_starts_ = false;
  bool move_awaits_comment_ = false;
  // The variations that the cursor is in, the innermost last.
  std::vector<int> open_lines_;
  // An error in this game was reported.
  bool is_spoiled_ = false;
  absl::Status visitor_status_;
  int64_t variation_line_ = 0;
};

}  // namespace

bool HasPgnTags(std::string_view text) {
  for (size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
    const size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    if ((before == std::string_view::npos || text[before] == '\n') &&
        StartsWithQuotedTag(text.substr(at))) {
      return true;
    }
  }
  return false;
}

absl::Status ReadPgn(Cursor& cursor, const DraftVisitor& visit) {
  return PgnReader(cursor, visit).Run();
}

}  // namespace leitai
