// A job's positions, as samples for training.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "cli/output/export.h"
#include "engine/game/game.h"

namespace leitai {

inline constexpr const char* kRapfiFormat = "rapfi";

std::vector<std::string> SampleFormats();

// Says on standard error how many were written, and what was left out.
absl::StatusOr<std::unique_ptr<Exporter>> ExportSamples(std::shared_ptr<const Game> game,
                                                        const ExportOptions& options);

}  // namespace leitai
