#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// For one pairing.
inline constexpr uint64_t kMaxPairs = 500'000'000;

// A job's independent streams of randomness.
enum Stream : uint8_t {
  kBookStream,
  kOpeningStream,
  kEngineStream,
  kTuningStream,
  kStageStream,
  kMatchupStream
};

// Fails if an engine that searches has no limit.
absl::Status CheckHasLimits(const JobSetup& setup);

// Two of a job's engines, by index.
struct Matchup {
  int engine = 0;
  int opponent = 0;
};

// The units of a job that plays pairs of games. With P matchups, unit n belongs to matchup n mod P
// and to round n / P, and all matchups of a round play one opening.
class GamePlan {
 public:
  // Fails as CheckHasLimits does.
  static absl::StatusOr<GamePlan> Make(std::shared_ptr<const JobSetup> setup,
                                       std::vector<Opening> book, std::vector<Matchup> matchups);

  const JobSetup& setup() const { return *setup_; }
  const std::vector<Matchup>& matchups() const { return matchups_; }
  int MatchupOf(uint64_t unit) const { return static_cast<int>(unit % matchups_.size()); }

  // The rounds after which the book begins again; nothing if there is no book.
  std::optional<uint64_t> BookSize() const;

  // Units with one opening, or its mirror image, are in one cluster.
  int ClusterOf(uint64_t unit) const;
  // Pairs with one opening have one such number in every job.
  int OpeningClusterOf(const v1::UnitResult& pair) const;

  // The opening that a unit's games must start from.
  absl::StatusOr<Opening> OpeningOf(const v1::PairTask& task, const v1::UnitResult& result) const;

  // For a job that chooses its own matchups: a pair on the opening of `round`; and as Job's Check,
  // given a number that only pairs of these engines have.
  v1::Task PlanPair(uint64_t unit, Matchup matchup, uint64_t round) const;
  absl::StatusOr<uint64_t> CheckPair(const v1::PairTask& pair, const v1::UnitResult& result,
                                     uint64_t matchup) const;

  // As Job's.
  v1::Task Plan(uint64_t unit) const;
  std::string UnitText(uint64_t unit) const;
  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const;

 private:
  GamePlan() = default;

  uint64_t RoundOf(uint64_t unit) const { return unit / matchups_.size(); }

  std::shared_ptr<const JobSetup> setup_;
  std::vector<Opening> book_;
  std::vector<Matchup> matchups_;
};

}  // namespace leitai
