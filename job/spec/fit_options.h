#pragma once

#include <cstdint>

#include "engine/fit/fitter.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline fit::Options FitOptionsOf(const v1::FitOptions& options, uint64_t seed) {
  return {.only = {options.only().begin(), options.only().end()},
          .held_out_share = options.held_out(),
          .seed = seed,
          .prior = options.prior(),
          .score_share = options.score_share(),
          .score_decay = options.score_decay(),
          .max_positions = static_cast<int64_t>(options.max_positions())};
}

}  // namespace leitai
