#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/system/confinement.h"
#include "base/time.h"
#include "proto/wire/endpoint.h"

namespace leitai {

struct WorkerOptions {
  Endpoint coordinator;
  std::string name;
  std::vector<std::string> labels;
  // Games at once, for engines with one thread.
  int slots = 1;
  // Where several workers share a machine: the slots of all, and how many come before ours.
  int machine_slots = 1;
  int first_slot = 0;
  // Whether to run programs that jobs name. Whoever can submit a job can then run any code here.
  bool allow_programs = false;
  // Why it runs none all the same; empty if it does.
  std::string program_refusal;
  Confinement confinement;
  // The memory that the engines of all `machine_slots` share; 0 if they have no shares.
  uint64_t shared_memory_bytes = 0;
  // Whether a share also limits what an engine allocates and does not use.
  bool limits_allocation = false;
  // Once it is told to stop, how long the units in play may go on.
  Duration drain_time{};
  // It stops when it has had nothing to do for this long.
  std::optional<Duration> idle_limit;
  // Where to write whole transcripts of programs, if anywhere.
  std::filesystem::path log_folder;
  // Where to keep the programs that it downloads and builds, and how much of them.
  std::filesystem::path cache_folder;
  uint64_t cache_bytes = 0;
};

}  // namespace leitai
