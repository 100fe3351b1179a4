// Puts a program through all that a job would ask of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/system/log.h"
#include "job/spec/setup.h"
#include "worker/players/player.h"
#include "worker/players/probe.h"

namespace leitai {

struct Finding {
  // A program with no failure can play, if it is given a limit that it keeps.
  enum class Grade : uint8_t { kOk, kWarning, kFailed };

  std::string check;
  Grade grade = Grade::kOk;
  std::string detail;
};

// Checks the job's first engine, which DetectProtocol has found to be `known`.
std::vector<Finding> CheckConformance(const JobSetup& job, const Detection& known,
                                      const PlayerContext& player_context);

}  // namespace leitai
