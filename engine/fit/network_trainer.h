// Trains a network on games, on the processor.
#pragma once

#include <optional>

#include "base/status.h"
#include "engine/fit/game_set.h"
#include "engine/fit/options.h"
#include "engine/network/network.h"

namespace leitai::fit {

// Fails if a network cannot be trained so.
absl::Status CheckNetworkOptions(const network::Design& design, bool is_untrained,
                                 const Options& options);

// Goes on from `start`, or from random weights if there is none. `settings` are the engine's. The
// losses are those of the integer weights. Beyond the games it takes about 200 MB, and 1 MB for
// each thread.
absl::StatusOr<Report> TrainNetwork(const network::Design& design, const Settings& settings,
                                    const std::optional<network::Network>& start,
                                    const GameSet& games, const Resources& resources);

}  // namespace leitai::fit
