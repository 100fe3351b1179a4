#include <algorithm>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/record.h"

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
  std::string tags = PgnTag("Event", or_unknown(record.event)) + PgnTag("Site", "?") +
                     PgnTag("Date", date) + PgnTag("Round", or_unknown(record.round));
  // Rating tools know only White and Black, and give "1-0" to White.
  tags += PgnTag("White", record.players[kFirst]) + PgnTag("Black", record.players[kSecond]) +
          PgnTag("Result", ResultText(record.result));
  if (sides[kSecond] == "Black") tags += PgnTag(sides[kFirst], record.players[kFirst]);
  tags += PgnTag("Variant", game.type().name);
  std::string rules;
  for (const auto& [name, value] : game.rules().Texts())
    AppendWord(rules, fmt::format("{}={}", name, value));
  tags += PgnTag("Rules", rules);
  if (!record.fen.empty()) tags += PgnTag("SetUp", "1") + PgnTag("FEN", record.fen);
  if (const auto& [first, second] = record.time_controls; first != second) {
    tags += PgnTag("WhiteTimeControl", first.empty() ? "-" : first) +
            PgnTag("BlackTimeControl", second.empty() ? "-" : second);
  } else if (!first.empty()) {
    tags += PgnTag("TimeControl", first);
  }
  if (!record.reason.empty()) tags += PgnTag("Termination", record.reason);
  return tags;
}

}  // namespace

absl::StatusOr<std::string> PgnText(const Game& game, const Record& record) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Start(record.fen));
  std::string text = PgnTags(game, record) + "\n";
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
    AppendWord(piece, move.text);
    if (const std::string comment = MoveComment(move); !comment.empty()) {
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
