// Short ways to read and write records.
#pragma once

#include <algorithm>

#include "engine/formats/reader.h"
#include "engine/formats/writer.h"
#include "tests/support/games.h"

namespace leitai::test {

inline GameVisitor Collect(std::vector<ImportedGame>& games) {
  return [&games](const ImportedGame& game) {
    games.push_back(game);
    return absl::OkStatus();
  };
}

// The file is called "f".
inline absl::StatusOr<std::vector<ImportedGame>> GamesIn(std::string_view bytes,
                                                         const ImportOptions& options = {}) {
  std::vector<ImportedGame> games;
  RETURN_IF_ERROR(ParseRecords(bytes, "f", options, Collect(games)));
  return games;
}

inline std::vector<ImportedGame> GamesInFile(const std::filesystem::path& path) {
  std::vector<ImportedGame> games;
  Must(ReadRecords(path, {}, Collect(games)));
  return games;
}

inline ImportedGame OnlyGame(std::string_view bytes, const ImportOptions& options = {}) {
  const std::vector<ImportedGame> games = Must(GamesIn(bytes, options));
  if (games.size() != 1) throw std::runtime_error(Count(std::ssize(games), "game"));
  return games.front();
}

inline std::string MovesIn(const ImportedGame& game) {
  std::string text;
  for (const RecordedMove& move : game.record.moves) AppendWord(text, move.text);
  return text;
}

inline absl::StatusOr<std::string> Written(std::string_view format, const Game& game,
                                           const Record& record, const WriteOptions& options = {}) {
  return std::ranges::find(RecordFormats(), format, &RecordFormat::name)
      ->write(game, record, options);
}

inline Record RecordOf(const Position& position) {
  Record record;
  for (const Move move : position.moves()) record.moves.push_back({position.MoveText(move)});
  return record;
}

}  // namespace leitai::test
