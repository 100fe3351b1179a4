// From a file's bytes to checked games: what records and books share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/reader.h"

namespace leitai {

// The readings that DecodeText gives. The error for a known binary format names it.
absl::StatusOr<std::vector<std::string>> DecodeGameFile(std::string_view bytes);

// Whether the text is in one of the forms of a record. PGN with no tags is not told from a book's
// lines, though ImportGames takes it.
bool IsRecordText(std::string_view text);

struct ImportRequest {
  // Stands for the file in errors.
  std::string name;
  ImportOptions options;
  // For the rules that neither the options nor the file name.
  SettingTexts default_rules;
};

// As ReadRecords, from the first of `readings` in which every game is right.
absl::Status ImportGames(
    const std::vector<std::string>& readings, const ImportRequest& request,
    const std::function<absl::Status(const ImportedGame&, int64_t line)>& visit);

}  // namespace leitai
