// The jobs of one generation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/game/game.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// A book is dealt into this many parts, so that no opening both trains a candidate and tests it, or
// both chooses a champion and measures it.
inline constexpr uint64_t kBookParts = 3;

// `workflow` must outlive this. Each `book` is the workflow's.
struct GenerationSteps {
  Submission SelfPlay(const v1::Engine& champion, std::span<const Opening> book) const;
  // A fit, or a run of the trainer. `sources` are jobs of self-play, the newest first.
  Submission Training(const v1::Engine& champion, const std::vector<uint64_t>& sources) const;
  Submission Test(const v1::Engine& candidate, const v1::Engine& champion,
                  std::span<const Opening> book) const;
  // Against the first champion, on the same openings in every generation.
  Submission Match(const v1::Engine& champion, const v1::Engine& first,
                   std::span<const Opening> book) const;

  // The engine that a finished job of Training has made.
  v1::Engine Candidate(const v1::Job& training) const;

  const v1::JobSpec& workflow;
  // From 1.
  uint32_t number = 1;
};

}  // namespace leitai
