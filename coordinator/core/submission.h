#pragma once

#include <string>
#include <vector>

#include "engine/game/game.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// A job as a user sends it.
struct Submission {
  v1::JobSpec spec;
  std::vector<Opening> book;
  std::vector<std::string> warnings;
  // As SubmitJobRequest's.
  std::string request_id;
};

// Refuses a job that could not be played. Otherwise fills in its defaults, pins its engines, and
// puts its book in the order of play. Touches no file.
absl::Status CompleteSubmission(Submission& submission);

}  // namespace leitai
