#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "job/games/game_plan.h"
#include "job/stats/elo.h"
#include "job/stats/selection.h"
#include "leitai/store/v1/tally.pb.h"

namespace leitai {

// Who plays whom in a search for the best engine, and what their pairs add up to. Each round's
// engines follow from all the pairs before it. The last round is the winner's against all the
// others.
class Rounds {
 public:
  Rounds(int engines, double within, uint64_t seed);

  // Only a unit before `horizon` has a matchup that will last.
  Matchup MatchupOf(uint64_t unit) const;
  uint64_t horizon() const { return rounds_.back().end(); }

  // Adds the next unit. A repeat has no points.
  void Count(Matchup played, std::optional<int> half_points);

  void Save(store::v1::BestTally& saved) const;
  // Returns false, and changes nothing, if it does not fit.
  bool Restore(const store::v1::BestTally& saved);

  uint64_t units() const { return units_; }
  std::optional<int> winner() const { return winner_; }
  bool IsOver() const { return winner_ && units_ >= horizon(); }
  const std::vector<store::v1::RoundTally>& all() const { return rounds_; }
  // A guess.
  uint64_t PairsLeft() const;

  // From the rounds that choose.
  FieldRatings Ratings() const;
  // The winner's pairs since it was chosen.
  std::vector<PairCounts> RatingMeetings() const;

 private:
  // By engine and opponent.
  using Meetings = std::map<std::pair<int, int>, Pentanomial>;

  void BeginRound(const std::vector<int>& running);
  uint64_t RatingPairs(uint64_t choosing_pairs) const;

  int engines_;
  double within_;
  uint64_t seed_;
  uint64_t units_ = 0;
  std::vector<store::v1::RoundTally> rounds_;
  Meetings meetings_;
  Meetings rating_meetings_;
  std::optional<int> winner_;
  // The unit at which it may end, as guessed once in each round.
  mutable std::optional<uint64_t> likely_end_;
};

}  // namespace leitai
