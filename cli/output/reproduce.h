#pragma once

#include <string>
#include <vector>

#include "leitai/v1/control.pb.h"

namespace leitai {

// A shell command that makes this job again, with its seed, and with commits in place of refs.
std::string ReproducingCommand(const v1::JobSpec& spec);

struct TuningResult {
  // As a command takes it.
  std::string engine;
  // An SPRT of it against the engine that the job was given.
  std::string confirming_command;
  // Those that it was given, and those that were tuned.
  std::vector<v1::Setting> settings;
};

TuningResult ResultOfTuning(const v1::Job& job);

}  // namespace leitai
