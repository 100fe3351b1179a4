#include "coordinator/core/event_loop.h"

#include <utility>

#include "base/mutex.h"

namespace leitai {
namespace {

// What tasks leave to be settled takes memory, and a large fleet can queue seconds of them.
constexpr Duration kMaxBatchTime = 50ms;

}  // namespace

EventLoop::EventLoop(std::function<TimePoint()> settle)
    : settle_(std::move(settle)), thread_([this] { Run(); }) {}

EventLoop::~EventLoop() {
  Post([this] { stopping_ = true; });
  thread_.join();
}

void EventLoop::Post(std::function<void()> task) {
  const MutexLock lock(mutex_);
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void EventLoop::Run() {
  std::vector<std::function<void()>> batch;
  while (!stopping_) {
    const TimePoint next = settle_();
    {
      MutexLock lock(mutex_);
      while (tasks_.empty() && lock.Wait(wake_, next)) {
      }
      batch.swap(tasks_);
    }
    TimePoint settled = Now();
    for (auto& task : batch) {
      std::exchange(task, nullptr)();
      if (stopping_ || Now() - settled < kMaxBatchTime) continue;
      settle_();
      settled = Now();
    }
    batch.clear();
  }
}

}  // namespace leitai
