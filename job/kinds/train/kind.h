#pragma once

#include "job/kinds/kind.h"

namespace leitai {

// One run of a user's trainer. Only `leitai evolve` makes such a job.
JobKind TrainKind();

}  // namespace leitai
