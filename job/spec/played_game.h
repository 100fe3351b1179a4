#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// A stored game, up to where its engines took over.
struct PlayedGame {
  static absl::StatusOr<PlayedGame> Read(const Game& game, const v1::GameRecord& record);

  // At the end of the opening.
  std::unique_ptr<Position> position;
  // From there on.
  std::vector<Move> moves;
};

}  // namespace leitai
