#pragma once

#include <filesystem>
#include <string>

namespace leitai {

struct WorkerOptions {
  std::string coordinator;
  std::string token;
  std::string name;
  // Games at once, for engines with one thread.
  int slots = 1;
  // Where several workers share a machine: the slots of all, and how many come before ours.
  int machine_slots = 1;
  int first_slot = 0;
  // Whether to run programs that jobs name. Whoever can submit a job can then run any code here.
  bool allow_programs = false;
  // Where to write whole transcripts of programs, if anywhere.
  std::filesystem::path log_folder;
  // Where to keep the programs that it downloads and builds, and how much of them.
  std::filesystem::path cache_folder;
  uint64_t cache_bytes = 0;
};

}  // namespace leitai
