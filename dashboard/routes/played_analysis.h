#pragma once

#include <string>

#include "base/status.h"
#include "coordinator/core/coordinator.h"
#include "dashboard/routes/analysis_queue.h"
#include "job/games/stored_game.h"
#include "job/report/json.h"

namespace leitai {

// What one of a stored game's built-in engines sees after `ply` plies of it, with the settings, the
// seed and the limits that it played with, and with its earlier searches in that game made again.
// `differences` lists the ways in which that could not be done.
absl::StatusOr<Json> PlayedAnalysisJson(Coordinator& coordinator, AnalysisQueue& queue,
                                        const StoredGame& game, const std::string& engine, int ply);

}  // namespace leitai
