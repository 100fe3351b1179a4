#pragma once

#include <cstdint>

#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

enum class ExaminationFit : uint8_t {
  // The engine had no profile, and now has this one.
  kAdopted,
  kSame,
  // The job holds something else, or this is unsound. The worker must not play by it.
  kDiffers,
};

// Stores in the spec what a worker found of a program, if it is the first to. Files that it found
// become part of the engine's version.
ExaminationFit Adopt(const v1::Examination& examination, v1::JobSpec& spec);

}  // namespace leitai
