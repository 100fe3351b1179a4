// How a machine's memory is divided among the engines that run on it. An engine that leaks then
// loses its game, where it would otherwise have the whole container killed.
#pragma once

#include <cstdint>

#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/installation.h"

namespace leitai {

class MemoryShares {
 public:
  // With `memory_bytes` 0 there are no limits.
  MemoryShares(uint64_t memory_bytes, int machine_slots)
      : bytes_for_a_slot_(memory_bytes / machine_slots), machine_slots_(machine_slots) {}

  // The slots that a game takes: one for each thread, or more if its programs say that they need
  // more memory than those have.
  int SlotsFor(const JobSetup& job) const;

  // For each program of a unit that has this many slots.
  MemoryShare ShareOf(const JobSetup& job, int slots) const;

  // What a slot's engines may hold between their games.
  uint64_t idle_bytes() const { return bytes_for_a_slot_ / 8; }

 private:
  uint64_t bytes_for_a_slot_;
  int machine_slots_;
};

// What the program is told to use, by memory= or its Hash option; 0 if it is not told.
uint64_t DeclaredMemory(const v1::Engine& engine);

}  // namespace leitai
