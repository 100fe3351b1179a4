// From a file's text to checked games: what records and books share.
#pragma once

#include <string_view>

#include "engine/formats/cursor.h"
#include "engine/formats/reader.h"

namespace leitai {

// Whether the text is in one of the forms of a record. PGN with no tags is not told from a book's
// lines, though ImportGames takes it.
bool IsRecordText(std::string_view text);

struct ImportRequest {
  ImportOptions options;
  // For the rules that neither the options nor the file name.
  SettingTexts default_rules;
  // Each variation that starts before this ply is given as a game too, after its main line.
  size_t variations_before = 0;
  // Gets the error of a variation that is wrong, which is left out. Parentheses also hold remarks,
  // and analysis has passes.
  std::function<void(const absl::Status&)> leave_out_variation;
};

// As ReadRecords. `visit` also gets the line on which the game or variation starts.
absl::Status ImportGames(
    Cursor& cursor, const ImportRequest& request,
    const std::function<absl::Status(const ImportedGame&, int64_t line)>& visit);

}  // namespace leitai
