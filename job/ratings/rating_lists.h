// Ratings over many jobs. docs/history.md has the method.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "job/stats/ratings.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Pools jobs' games by their conditions, and within those by the players' versions and limits.
class RatingPool {
 public:
  struct RatedJob {
    uint64_t id = 0;
    const v1::JobSpec& spec;
    // A workflow made it, and gave it only its own part of any book.
    bool is_step = false;
  };

  // In the order of the jobs' numbers.
  void Add(const RatedJob& job, const std::vector<PairingResults>& pairings);

  // Fails if the anchor is no player, or is several in one list.
  absl::StatusOr<v1::GetRatingsResponse> Rate(const std::string& anchor) const;

 private:
  struct Meetings {
    PairingResults results;

    // By the seed that chose their openings, the most pairs that one job played.
    std::map<uint64_t, int64_t> pairs_by_seed;
    // Of the largest book that they came from; 0 if the openings were generated.
    uint64_t book_size = 0;
  };

  struct Pool {
    // With its players in the order in which they came, not yet rated.
    v1::RatingList list;
    // By version and limits.
    std::map<std::pair<std::string, std::string>, int> places;
    std::map<std::pair<int, int>, Meetings> meetings;
  };

  static int PlaceOf(const RatedJob& job, int engine, Pool& pool);
  static absl::StatusOr<v1::RatingList> RateOne(const Pool& pool, const std::string& anchor,
                                                bool& has_anchor);

  std::map<std::string, Pool> pools_;
};

}  // namespace leitai
