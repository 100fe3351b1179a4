#include "engine/formats/csv.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/notations.h"

namespace leitai {

std::string CsvField(std::string_view text) {
  std::string field = Printable(text);
  // Spreadsheets skip leading spaces, and take full-width signs for plain ones.
  if (Trim(FoldToAscii(field)).find_first_of("=+-@") == 0) field.insert(0, "'");
  // The semicolon is the separator in many locales.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  return "\"" + absl::StrReplaceAll(field, {{"\"", "\"\""}}) + "\"";
}

absl::StatusOr<std::string> CsvText(const Game& game, const Record& record,
                                    const WriteOptions& options) {
  // In the order of Result. A spreadsheet would make a date of "1-0".
  constexpr std::array<const char*, 4> kResults = {"unfinished", "first_wins", "second_wins",
                                                   "draw"};
  constexpr std::array<const char*, 4> kScores = {"", "1", "0", "0.5"};
  // A table is read by programs, which want coordinates as engines write them.
  const std::string notation = options.notation == "iccs" ? "ucci" : options.notation;
  ASSIGN_OR_RETURN(const WrittenMoves written, WriteMoves(game, record, notation));
  const auto result = static_cast<size_t>(record.result);
  std::vector<std::string> fields = {
      record.event,
      record.round,
      record.date,
      game.type().name,
      RulesText(game),
      record.players[kFirst],
      record.players[kSecond],
      kResults[result],
      kScores[result],
      record.reason,
      record.detail,
      std::to_string(record.moves.size()),
      std::to_string(std::ranges::count(record.moves, true, &RecordedMove::from_opening)),
      record.fen,
      Join(written.texts, " ")};
  for (std::string& field : fields) field = CsvField(field);
  return Join(fields, ",") + "\n";
}

}  // namespace leitai
