#include "worker/slots/memory_shares.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

// The rest is for idle engines, built-in ones, the worker and the system.
constexpr double kPartForGames = 0.75;
// For a program's code and network, beside what it is told to use.
constexpr uint64_t kProgramOverhead = 128 * kMebibyte;

int ProgramsAtOnce(const JobSetup& job) {
  if (job.workload.programs_at_once() > 0)
    return static_cast<int>(std::min<uint32_t>(job.workload.programs_at_once(), kMaxEngines));
  return std::clamp<int>(std::ranges::count_if(job.engines, &EngineSetup::is_program), 1, 2);
}

}  // namespace

uint64_t DeclaredMemory(const v1::Engine& engine) {
  if (!engine.has_program()) return 0;
  uint64_t bytes = engine.program().memory_bytes();
  for (const v1::Setting& setting : engine.settings()) {
    if (EqualsIgnoreCase(setting.name(), "Hash") || EqualsIgnoreCase(setting.name(), "hashsize"))
      bytes = std::max(bytes, ParseSize(setting.value()).value_or(0));
  }
  return bytes;
}

int MemoryShares::SlotsFor(const JobSetup& job) const {
  uint64_t declared = 0;
  for (const EngineSetup& engine : job.engines)
    declared = std::max(declared, DeclaredMemory(engine.spec));
  if (declared == 0 || bytes_for_a_slot_ == 0) return job.slots();
  const double needed = (1.1 * declared + kProgramOverhead) * ProgramsAtOnce(job);
  const double slots = std::ceil(needed / (kPartForGames * bytes_for_a_slot_));
  return static_cast<int>(std::clamp<double>(slots, job.slots(), kMaxSlots));
}

MemoryShare MemoryShares::ShareOf(const JobSetup& job, int slots) const {
  const uint64_t whole = bytes_for_a_slot_ * std::min(slots, machine_slots_) / ProgramsAtOnce(job);
  return {static_cast<uint64_t>(kPartForGames * whole), whole};
}

}  // namespace leitai
