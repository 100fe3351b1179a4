#include "base/system/process_warden.h"

#include <algorithm>
#include <csignal>

#include "base/pause.h"
#include "base/system/process_family.h"

namespace leitai {
namespace {

// Memory is measured again before a program that fills this much a second could pass its share.
constexpr double kFastestGrowth = 8e9;

}  // namespace

ProcessWarden::ProcessWarden(pid_t keeper, const PathTracer* tracer, uint64_t memory_share)
    : keeper_(keeper), tracer_(tracer), memory_share_(memory_share) {
  sched_getaffinity(0, sizeof cores_, &cores_);
  if (memory_share > 0)
    memory_watch_ = std::jthread([this](const std::stop_token& stop) { WatchMemory(stop); });
}

const std::vector<pid_t>& ProcessWarden::Family(Duration max_age) {
  const uint64_t changes = tracer_ == nullptr ? 0 : tracer_->changes();
  const bool is_current =
      listed_ && (tracer_ == nullptr ? Now() - *listed_ < max_age : changes == changes_seen_);
  if (!is_current && !is_retired_) {
    changes_seen_ = changes;
    listed_ = Now();
    family_ = DescendantsOf(keeper_);
    std::erase_if(cpu_times_,
                  [&](const auto& entry) { return std::ranges::count(family_, entry.first) == 0; });
  }
  return family_;
}

Duration ProcessWarden::CpuTime() {
  for (const pid_t process : Family(20ms)) {
    Duration& before = cpu_times_[process];
    const Duration now = std::max(CpuTimeOf(process), before);
    cpu_time_ += now - std::exchange(before, now);
  }
  return cpu_time_;
}

void ProcessWarden::Suspend() {
  if (is_suspended_.exchange(true)) return;
  for (const pid_t process : Family(0s)) kill(process, SIGSTOP);
}

void ProcessWarden::Resume() {
  if (!is_suspended_) return;
  is_suspended_ = false;
  may_have_grown_ = true;
  const cpu_set_t before = cores_;
  sched_getaffinity(0, sizeof cores_, &cores_);
  for (const pid_t process : Family(0s)) {
    if (CPU_EQUAL(&before, &cores_) == 0) MoveToCores(process, cores_);
    kill(process, SIGCONT);
  }
}

void ProcessWarden::Retire() {
  memory_watch_ = {};
  is_retired_ = true;
  family_.clear();
}

void ProcessWarden::WatchMemory(const std::stop_token& stop) {
  const auto time_to_share = [&] {
    const double room = static_cast<double>(memory_share_) - resident_bytes_;
    return std::clamp<Duration>(FromSeconds(room / kFastestGrowth), 5ms, 500ms);
  };
  while (!has_passed_share() && Pause(stop, time_to_share())) {
    const bool is_running = !is_suspended_;
    if (may_have_grown_.exchange(is_running) || is_running) MeasureMemory();
  }
}

void ProcessWarden::MeasureMemory() {
  const std::vector<pid_t> family = DescendantsOf(keeper_);
  uint64_t bytes = 0;
  for (const pid_t process : family) bytes += ResidentBytesOf(process);
  if (has_passed_share()) return;
  resident_bytes_ = bytes;
  if (bytes <= memory_share_) return;
  for (const pid_t process : family) kill(process, SIGKILL);
}

uint64_t ProcessWarden::ResidentBytes() {
  if (resident_bytes_ == 0 && memory_share_ > 0 && !is_retired_) MeasureMemory();
  return resident_bytes_;
}

}  // namespace leitai
