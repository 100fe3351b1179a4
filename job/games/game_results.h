// From the totals of pairs of games to what users read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job/games/game_plan.h"
#include "job/games/game_tally.h"
#include "job/stats/elo.h"
#include "job/stats/ratings.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// Allows for openings that were played again. The matchup needs a pair.
EloEstimate EstimateMatchup(const GamePlan& plan, const GameTally& tally, int matchup);

v1::TournamentReport ReportPairs(const GamePlan& plan, const GameTally& tally,
                                 std::optional<int> anchor);

// Adds the numbers of games, and a warning for each thing that should make a user doubt them.
void DescribeGameProgress(const GamePlan& plan, const GameTally& tally, v1::Job& job);

void WarnOfRepeats(const GameTally& tally, v1::Job& job);
void WarnOfForfeits(const GamePlan& plan, const GameTally& tally, v1::Job& job);

v1::EloEstimate ToWire(const EloEstimate& estimate);

// Adds a score to a total, as the other side has it if `reversed`.
void AddScores(const v1::Score& more, bool reversed, v1::Score& total);

// All but the score and the rating.
v1::Standing StandingOf(const std::string& name, const std::string& version,
                        const store::v1::EngineTally& totals, bool is_builtin);

// Gives the standings their ratings and sorts them, those without one last.
void RateStandings(const std::vector<std::optional<Rating>>& ratings, v1::TournamentReport& report);

}  // namespace leitai
