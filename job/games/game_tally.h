#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "job/games/game_plan.h"
#include "job/stats/elo.h"
#include "job/stats/ratings.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Adds up pairs of games, or the single games of self-play. Its size does not grow with their
// number.
class GameTally {
 public:
  // An engine that forfeits this many games in a row stops the job.
  static constexpr int kMaxForfeitsInARow = 10;

  // `plan` must outlive the tally.
  explicit GameTally(const GamePlan& plan);

  // As Job's. A repeat adds to the figures of speed and to the endings, and to no score.
  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat);
  std::string Save() const { return totals_.SerializeAsString(); }
  bool Restore(const std::string& bytes);

  const store::v1::GameTally& totals() const { return totals_; }
  // With the repeats.
  uint64_t pairs() const;
  // Engines without chance, from too few openings, would play on to a far cap for nothing.
  bool HasOnlyRepeats(uint64_t counted) const {
    return totals_.repeats() > 100 + 4 * (counted - totals_.repeats());
  }
  Pentanomial PentanomialOf(int matchup) const;
  std::vector<Cluster> ClustersOf(int matchup) const;
  // As Job's.
  std::optional<std::vector<PairingResults>> RatedPairings() const;

 private:
  void CountMoves(const v1::GameRecord& record);
  void CountClock(uint64_t game_number, const v1::GameRecord& record, Side side);
  absl::Status CountForfeit(uint64_t game_number, const v1::GameRecord& record);
  void CountScores(uint64_t unit, const v1::UnitResult& result);

  const GamePlan& plan_;
  store::v1::GameTally totals_;
};

void AddMove(const Figures& figures, std::optional<Duration> time, store::v1::EngineTally& engine);

// Adds a game in which the score's owner got this many half points.
void AddToScore(int half_points, v1::Score& score);

}  // namespace leitai
