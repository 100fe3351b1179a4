#pragma once

#include "cli/job/engine_text.h"
#include "cli/job/parcels.h"
#include "engine/game/game.h"

namespace leitai {

// Reads the keys that say where a program comes from and how it runs, and packs what must travel.
// The text's paths must be absolute.
absl::StatusOr<v1::Program> ReadProgram(const GameType& game, const EngineText& text,
                                        Parcels& parcels);

}  // namespace leitai
