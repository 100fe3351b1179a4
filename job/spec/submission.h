#pragma once

#include <string>
#include <vector>

#include "engine/game/game.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A job as a user sends it.
struct Submission {
  v1::JobSpec spec;
  std::vector<Opening> book;
  std::vector<v1::Remark> remarks;
  // As SubmitJobRequest's.
  std::string request_id;
};

}  // namespace leitai
