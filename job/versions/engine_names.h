#pragma once

#include <string>
#include <vector>

#include "job/versions/engine_text.h"

namespace leitai {

// A name for each engine: its `name=`, or else its source with what sets it apart from the others.
// Engines that do not differ get the same name.
std::vector<std::string> NameEngines(const std::vector<EngineText>& engines);

}  // namespace leitai
