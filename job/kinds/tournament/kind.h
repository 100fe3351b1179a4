#pragma once

#include "job/kinds/kind.h"

namespace leitai {

JobKind TournamentKind();

}  // namespace leitai
