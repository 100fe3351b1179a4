#include "coordinator/core/event_loop.h"

namespace leitai {

EventLoop::EventLoop(std::function<TimePoint()> settle)
    : settle_(std::move(settle)), thread_([this] { Run(); }) {}

EventLoop::~EventLoop() {
  Post([this] { stopping_ = true; });
  thread_.join();
}

void EventLoop::Post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void EventLoop::Run() {
  std::vector<std::function<void()>> batch;
  while (!stopping_) {
    const TimePoint next = settle_();
    {
      std::unique_lock lock(mutex_);
      wake_.wait_until(lock, next, [this] { return !tasks_.empty(); });
      batch.swap(tasks_);
    }
    for (const auto& task : batch) task();
    batch.clear();
  }
}

}  // namespace leitai
