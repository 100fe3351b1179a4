#pragma once

#include <sched.h>

#include <atomic>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "base/system/path_tracer.h"
#include "base/time.h"

namespace leitai {

// Measures and limits what a kept program uses, together with all the processes that it starts.
// Not thread-safe.
class ProcessWarden {
 public:
  // They are all killed once they hold more than `memory_share` bytes, unless that is 0. The tracer
  // may be null, and must outlive this object.
  ProcessWarden(pid_t keeper, const PathTracer* tracer, uint64_t memory_share);

  // The processor time that they were seen to use so far.
  Duration CpuTime();

  // As last measured; 0 without a share.
  uint64_t ResidentBytes();
  bool has_passed_share() const { return resident_bytes_ > memory_share_; }
  uint64_t memory_share() const { return memory_share_; }

  // Each does nothing if they are already in that state. They resume on the caller's cores.
  void Suspend();
  void Resume();

  // Call this once the keeper has ended, since its id may then be another process's.
  void Retire();

 private:
  // A list that is `max_age` old will do where no tracer tells of changes.
  const std::vector<pid_t>& Family(Duration max_age);
  void WatchMemory(const std::stop_token& stop);
  // Kills them if they are past their share. Any thread may call it.
  void MeasureMemory();

  const pid_t keeper_;
  const PathTracer* const tracer_;
  const uint64_t memory_share_;
  std::vector<pid_t> family_;
  std::optional<TimePoint> listed_;
  uint64_t changes_seen_ = 0;
  std::map<pid_t, Duration> cpu_times_;
  Duration cpu_time_{};
  cpu_set_t cores_{};
  std::atomic<bool> is_suspended_ = false;
  // Whether they have run since their memory was measured.
  std::atomic<bool> may_have_grown_ = true;
  bool is_retired_ = false;
  std::atomic<uint64_t> resident_bytes_ = 0;
  std::jthread memory_watch_;
};

}  // namespace leitai
