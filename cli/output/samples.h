// A job's positions, as samples for training.
#pragma once

#include "cli/output/export.h"

namespace leitai {

inline constexpr const char* kRapfiFormat = "rapfi";

std::vector<std::string> SampleFormats();

// Says on standard error how many were written, and what was left out.
absl::StatusOr<std::unique_ptr<Exporter>> ExportSamples(JobSetup setup,
                                                        const ExportOptions& options);

// A stored game, up to where its engines took over.
struct PlayedGame {
  static absl::StatusOr<PlayedGame> Read(const Game& game, const v1::GameRecord& record);

  // At the end of the opening.
  std::unique_ptr<Position> position;
  // From there on.
  std::vector<Move> moves;
};

}  // namespace leitai
