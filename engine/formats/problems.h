// Positions with known best or bad moves: EPD, and a like form for any line of a book.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "engine/game/game.h"

namespace leitai {

inline constexpr size_t kMaxProblems = 10'000;
inline constexpr size_t kMaxProblemFileBytes = 4 * kMebibyte;

// Moves are in the game's own notation.
struct Problem {
  Opening position;
  std::vector<std::string> best;
  std::vector<std::string> avoid;
  std::string id;

  bool operator==(const Problem&) const = default;
};

// Fails unless the game goes on there, its moves are legal, and some move solves it.
absl::Status CheckProblem(const Game& game, const Problem& problem);

bool Solves(const Problem& problem, std::string_view move);

// A problem a line. The first line that is wrong is an error, which names `name` and the line. An
// empty `encoding` is detected.
absl::StatusOr<std::vector<Problem>> ParseProblems(const Game& game, std::string_view bytes,
                                                   const std::string& name,
                                                   const std::string& encoding = "");

// A line that reads back as the problem, with `comment` as EPD's c0.
std::string ProblemLine(const GameType& game, const Problem& problem,
                        std::string_view comment = "");

}  // namespace leitai
