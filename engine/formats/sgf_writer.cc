#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/move_comment.h"
#include "engine/formats/notations.h"
#include "engine/formats/sgf.h"
#include "engine/gomoku/game.h"
#include "engine/gomoku/position.h"

namespace leitai {
namespace {

// Nothing for an empty value.
std::string SgfProperty(std::string_view name, std::string_view value) {
  if (value.empty()) return "";
  return fmt::format("{}[{}]", name,
                     absl::StrReplaceAll(Printable(value), {{"\\", "\\\\"}, {"]", "\\]"}}));
}

std::string SgfResult(const Record& record) {
  if (record.result == Result::kOngoing) return "?";
  if (record.result == Result::kDraw) return "0";
  std::string winner = record.result == Result::kFirstWins ? "B+" : "W+";
  if (record.reason == kTimeForfeit) return winner + "T";
  if (IsForfeit(record.reason)) return winner + "F";
  return record.reason == kResignation ? winner + "R" : winner;
}

}  // namespace

absl::StatusOr<std::string> SgfText(const Game& game, const Record& record,
                                    const WriteOptions& options) {
  if (&game.type() != &gomoku::Type()) return BadInput("SGF holds only Gomoku games; use PGN");
  ASSIGN_OR_RETURN(const WrittenMoves written, WriteMoves(game, record, options.notation));
  const SettingTexts rules = game.rules().Texts();
  std::string text =
      "(;FF[4]GM[4]" + SgfProperty("CA", options.encoding) + SgfProperty("SZ", rules.at("size")) +
      SgfProperty("RU", rules.at("rule")) + SgfProperty("EV", record.event) +
      SgfProperty("RO", record.round) + SgfProperty("DT", record.date) +
      SgfProperty("PB", record.players[kFirst]) + SgfProperty("PW", record.players[kSecond]) +
      SgfProperty("RE", SgfResult(record)) +
      SgfProperty("GC",
                  record.detail.empty() ? record.reason : record.reason + ": " + record.detail);
  for (const Side side : kSides) {
    for (const auto& [ending, part] : kVersionTags)
      text +=
          SgfProperty((side == kFirst ? "B" : "W") + Upper(ending), record.versions[side].*part);
  }
  for (size_t ply = 0; ply < written.moves.size(); ++ply) {
    const Move point = written.moves[ply];
    text += fmt::format("\n;{}[{:c}{:c}]", ply % 2 == 0 ? 'B' : 'W', 'a' + gomoku::XOf(point),
                        'a' + gomoku::YOf(point));
    text += SgfProperty("C", MoveComment(record.moves[ply]));
  }
  return text + ")\n";
}

}  // namespace leitai
