#pragma once

#include <memory>

#include "worker/players/session.h"

namespace leitai {

// A program, which is started for its first game and kept for the next unless it has misbehaved or
// changed a file that it reads. `job` and `engine` must outlive the player.
std::unique_ptr<Player> MakeProgramPlayer(const JobSetup& job, const EngineSetup& engine,
                                          const ProtocolChoice& choice,
                                          const PlayerContext& player_context);

}  // namespace leitai
