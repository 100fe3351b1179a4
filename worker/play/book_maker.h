#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "worker/players/player.h"

namespace leitai {

struct BookTerms {
  int64_t count = 0;
  int plies = 0;
  uint64_t seed = 0;
  // The scores for the side that starts a normal game. If absent, no engine is asked, and the
  // game's own test of balance decides.
  std::optional<std::pair<int, int>> window;
};

struct MadeBook {
  std::vector<Opening> openings;
  int64_t proposals = 0;
};

// The first openings of the seed that fit, of which no two are the same position under any
// symmetry. `judges` are players of the job's first engine, each used on a thread of its own; their
// number does not change the book. Fails once new openings have become too rare.
absl::StatusOr<MadeBook> MakeBook(const JobSetup& job, const BookTerms& terms,
                                  const std::vector<std::unique_ptr<Player>>& judges,
                                  const std::function<void(const MadeBook&)>& on_progress);

}  // namespace leitai
