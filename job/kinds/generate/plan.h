// A book is the first proposals of the seed that fit, of which no two are the same position under
// any symmetry. So it does not depend on the workers.
#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// Whether a unit's proposal is in the book.
bool IsKept(const v1::JobSpec& spec, const v1::SearchResult& found, bool repeat);

absl::StatusOr<std::unique_ptr<Job>> MakeGenerate(std::shared_ptr<const JobSetup> setup,
                                                  std::vector<Opening> book);

}  // namespace leitai
