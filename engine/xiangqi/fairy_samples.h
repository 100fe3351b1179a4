#pragma once

#include <vector>

#include "engine/game/samples.h"

namespace leitai::xiangqi {

// Fairy-Stockfish's .bin and .plain. docs/training.md has the layouts.
std::vector<SampleFormat> FairySamples();

}  // namespace leitai::xiangqi
