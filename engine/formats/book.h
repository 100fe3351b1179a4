// Opening books.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "engine/game/game.h"

namespace leitai {

inline constexpr size_t kMaxBookBytes = 256 * kMebibyte;
inline constexpr size_t kMaxBookLineLength = 64 * kKibibyte;
inline constexpr size_t kMaxOpenings = 2'000'000;

struct Book {
  // Distinct and playable, in the file's order.
  std::vector<Opening> openings;
  // Openings that reach the same position as an earlier one.
  int64_t duplicates = 0;
  // Openings that end in a position where the game is over, and the line of the first.
  int64_t decided = 0;
  int64_t first_decided_line = 0;
  // Variations that are no legal line of play, and the error of the first.
  int64_t wrong_variations = 0;
  std::string first_wrong_variation;
};

// Reads and checks a whole book: an opening a line, or each game and each of its variations in PGN,
// SGF or .psq. Openings that are given as moves are cut to `most_plies`. The first line that is
// wrong is an error, which names the file and the line. An empty `encoding` is detected.
absl::StatusOr<Book> ReadBook(const Game& game, const std::filesystem::path& path,
                              std::optional<int> most_plies = std::nullopt,
                              const std::string& encoding = "");

// The same for a file's bytes; `name` stands for the file in errors.
absl::StatusOr<Book> ParseBookFile(const Game& game, std::string_view bytes,
                                   const std::string& name,
                                   std::optional<int> most_plies = std::nullopt,
                                   const std::string& encoding = "");

// The same for decoded text that has an opening a line.
absl::StatusOr<Book> ParseBook(const Game& game, std::string_view text, std::string_view name,
                               std::optional<int> most_plies = std::nullopt);

}  // namespace leitai
