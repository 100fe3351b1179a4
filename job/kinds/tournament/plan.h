#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"

namespace leitai {

// The pairs after which two even engines that never draw are known to within so many Elo.
double PairsForPrecision(double precision);

// A round robin or a gauntlet.
absl::StatusOr<std::unique_ptr<Job>> MakeTournament(std::shared_ptr<const JobSetup> setup,
                                                    std::vector<Opening> book);

}  // namespace leitai
