#pragma once

#include "engine/game/samples.h"

namespace leitai::gomoku {

// Rapfi's binpack. docs/training.md has the layout.
SampleFormat RapfiSamples();

}  // namespace leitai::gomoku
