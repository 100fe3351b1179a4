#pragma once

#include <cstdint>

#include "engine/fit/options.h"
#include "engine/game/engine.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// What is not given is as usual for the engine.
inline fit::Options FitOptionsOf(const EngineType& engine, const v1::FitOptions& given,
                                 uint64_t seed) {
  fit::Options options = engine.network != nullptr ? fit::Options::ForNetwork() : fit::Options();
  options.only = {given.only().begin(), given.only().end()};
  options.held_out_share = given.held_out();
  options.seed = seed;
  options.width = static_cast<int>(given.hidden_units());
  if (given.has_prior()) options.prior = given.prior();
  if (given.has_score_share()) options.score_share = given.score_share();
  if (given.has_score_decay()) options.score_decay = given.score_decay();
  if (given.has_max_positions())
    options.max_positions = static_cast<int64_t>(given.max_positions());
  if (given.has_epochs()) options.epochs = static_cast<int>(given.epochs());
  if (given.has_learning_rate()) options.learning_rate = given.learning_rate();
  return options;
}

}  // namespace leitai
