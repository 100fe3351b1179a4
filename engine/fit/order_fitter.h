// Fits the weights that order an engine's moves to the moves that were played.
#pragma once

#include "base/status.h"
#include "engine/fit/game_set.h"
#include "engine/fit/options.h"
#include "engine/game/engine.h"

namespace leitai::fit {

absl::Status CheckOrderOptions(const EngineType& type, const Options& options);

// A softmax regression: a listed move is taken to be played with a chance that is proportional to
// exp(promise / scale). The scale is fitted first, so that the weights keep their units.
absl::StatusOr<Report> FitOrder(const EngineType& type, const Settings& start, const GameSet& games,
                                const Resources& resources);

}  // namespace leitai::fit
