#include <algorithm>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/move_comment.h"
#include "engine/formats/notations.h"
#include "engine/formats/pgn.h"

namespace leitai {
namespace {

constexpr size_t kPgnLineLength = 79;

std::string PgnTag(std::string_view name, std::string_view value) {
  return fmt::format("[{} \"{}\"]\n", name,
                     absl::StrReplaceAll(Printable(value), {{"\\", "\\\\"}, {"\"", "\\\""}}));
}

// PGN has no way to escape a brace.
std::string PgnComment(std::string_view text) {
  return "{" + absl::StrReplaceAll(Printable(text), {{"{", "("}, {"}", ")"}}) + "}";
}

std::string PgnTags(const Game& game, const Record& record) {
  const auto or_unknown = [](const std::string& value) { return value.empty() ? "?" : value; };
  const std::array<std::string, 2>& sides = game.type().side_names;
  std::string date = record.date.empty() ? "????.??.??" : record.date;
  std::ranges::replace(date, '-', '.');
  const std::string& game_tag = game.type().records.pgn_game_tag;
  std::string tags = game_tag.empty() ? "" : PgnTag("Game", game_tag);
  tags += PgnTag("Event", or_unknown(record.event)) + PgnTag("Site", "?") + PgnTag("Date", date) +
          PgnTag("Round", or_unknown(record.round));
  // Rating tools know only White and Black, and give "1-0" to White.
  tags += PgnTag("White", record.players[kFirst]) + PgnTag("Black", record.players[kSecond]) +
          PgnTag("Result", ResultText(record.result));
  if (sides[kSecond] == "Black") tags += PgnTag(sides[kFirst], record.players[kFirst]);
  tags += PgnTag("Variant", game.type().name);
  tags += PgnTag("Rules", RulesText(game));
  if (!record.fen.empty()) tags += PgnTag("SetUp", "1") + PgnTag("FEN", record.fen);
  if (const auto& [first, second] = record.time_controls; first != second) {
    tags += PgnTag("WhiteTimeControl", first.empty() ? "-" : first) +
            PgnTag("BlackTimeControl", second.empty() ? "-" : second);
  } else if (!first.empty()) {
    tags += PgnTag("TimeControl", first);
  }
  for (const Side side : kSides) {
    for (const auto& [ending, part] : kVersionTags) {
      if (const std::string& value = record.versions[side].*part; !value.empty())
        tags += PgnTag(fmt::format("{}{}", side == kFirst ? "White" : "Black", ending), value);
    }
  }
  if (!record.reason.empty()) tags += PgnTag("Termination", record.reason);
  return tags;
}

}  // namespace

absl::StatusOr<std::string> PgnText(const Game& game, const Record& record,
                                    const WriteOptions& options) {
  ASSIGN_OR_RETURN(const WrittenMoves written, WriteMoves(game, record, options.notation));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Start(record.fen));
  std::string text = PgnTags(game, record);
  if (!written.notation.empty()) text += PgnTag("Format", written.notation);
  text += "\n";
  std::string line;
  const auto add = [&](const std::string& piece) {
    if (!line.empty() && line.size() + 1 + piece.size() > kPgnLineLength) {
      text += std::exchange(line, "") + "\n";
    }
    AppendWord(line, piece);
  };
  size_t ply = position->turn();
  for (const RecordedMove& move : record.moves) {
    std::string piece;
    if (ply % 2 == 0 || &move == record.moves.data()) {
      piece = fmt::format("{}{}", ply / 2 + 1, ply % 2 == 0 ? "." : "...");
    }
    AppendWord(piece, written.texts[ply - position->turn()]);
    // The last move gets even an empty comment, or the detail would be taken for its own.
    if (const std::string comment = MoveComment(move);
        !comment.empty() || (&move == &record.moves.back() && !record.detail.empty())) {
      AppendWord(piece, PgnComment(comment));
    }
    add(piece);
    ++ply;
  }
  if (!record.detail.empty()) add(PgnComment(record.detail));
  add(std::string(ResultText(record.result)));
  return text + line + "\n\n";
}

}  // namespace leitai
