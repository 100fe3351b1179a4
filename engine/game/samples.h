// The forms in which trainers read positions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/types.h"

namespace leitai {

// A position of a finished game, and what the side to move made of it.
struct Sample {
  const Position& position;
  Move move;
  Figures figures;
  Result result;
  // The game's number, and its length with the opening.
  uint64_t game;
  int game_plies;
};

// Serves one game, whose samples come in order but may have gaps. `bytes` is all that it has
// written so far.
using SampleWriter = std::function<void(const Sample&, std::string& bytes)>;

struct SampleFormat {
  std::string name;
  // With its dot.
  std::string extension;
  // Goes once before the first sample.
  std::string header;
  // It cannot say that a position has no score.
  bool needs_scores = false;
  // Fails if it cannot hold games under these rules. May be null.
  absl::Status (*check)(const Settings& rules) = nullptr;
  SampleWriter (*begin_game)() = nullptr;
};

// Appends the low `count` bytes of a number, the lowest first.
inline void AppendLittleEndian(uint64_t number, int count, std::string& bytes) {
  for (int i = 0; i < count; ++i) bytes.push_back(static_cast<char>(number >> 8 * i));
}

}  // namespace leitai
