// A job's games, as files.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/formats/writer.h"
#include "engine/game/game.h"
#include "job/games/stored_game.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

inline constexpr const char* kJsonLinesFormat = "jsonl";

struct ExportOptions {
  // One of GameFormats, or of SampleFormats.
  std::string format;
  WriteOptions writing;
  // Standard output if absent. A folder, for a format that has a file for each game.
  std::optional<std::filesystem::path> output;
  bool zstd = false;
  // For samples.
  bool only_quiet = false;
  bool only_unique = false;
};

// Writes a job's games as they come, in constant memory.
class Exporter {
 public:
  virtual ~Exporter() = default;

  virtual absl::Status Add(const StoredGame& game) = 0;
  virtual absl::Status Finish() = 0;
};

std::vector<std::string> GameFormats();
absl::StatusOr<std::unique_ptr<Exporter>> ExportGames(std::shared_ptr<const Game> game,
                                                      const ExportOptions& options);

}  // namespace leitai
