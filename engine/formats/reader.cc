#include "engine/formats/reader.h"

#include "engine/formats/importer.h"

namespace leitai {

absl::Status ParseRecords(std::string_view bytes, std::string_view name,
                          const ImportOptions& options, const GameVisitor& visit) {
  ASSIGN_OR_RETURN(const std::vector<std::string> readings, At(name, DecodeGameFile(bytes)));
  return ImportGames(readings, {.name = std::string(name), .options = options},
                     [&](const ImportedGame& game, int64_t /*line*/) { return visit(game); });
}

absl::Status ReadRecords(const std::filesystem::path& path, const ImportOptions& options,
                         const GameVisitor& visit) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kLargestRecordFile));
  return ParseRecords(bytes, path.string(), options, visit);
}

}  // namespace leitai
