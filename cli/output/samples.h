// A job's positions, as samples for training.
#pragma once

#include <memory>

#include "base/status.h"
#include "cli/output/export.h"
#include "engine/game/game.h"

namespace leitai {

// Says on standard error how many were written, and what was left out.
absl::StatusOr<std::unique_ptr<Exporter>> ExportSamples(std::shared_ptr<const Game> game,
                                                        const ExportOptions& options);

}  // namespace leitai
