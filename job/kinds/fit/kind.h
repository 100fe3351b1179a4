#pragma once

#include "job/kinds/kind.h"

namespace leitai {

Flags FitFlags();

JobKind FitKind();

// Jobs' numbers, as a flag gives them.
std::vector<std::string> IdTexts(const google::protobuf::RepeatedField<uint64_t>& ids);

}  // namespace leitai
