#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/time.h"

namespace leitai {

// One thread that runs tasks in the order in which they were posted. Thread-safe.
class EventLoop {
 public:
  // `settle` runs after each batch of tasks, within a long one, and again by the time that it
  // returns.
  explicit EventLoop(std::function<TimePoint()> settle);
  // Runs what was posted first.
  ~EventLoop();

  void Post(std::function<void()> task);

  // Blocks until the task has run, and gives its result. Not for the loop's own thread.
  template <typename Task>
  auto Call(Task task) {
    std::packaged_task<decltype(task())()> packaged(std::move(task));
    auto result = packaged.get_future();
    Post([held = std::make_shared<decltype(packaged)>(std::move(packaged))] { (*held)(); });
    return result.get();
  }

 private:
  void Run();

  std::function<TimePoint()> settle_;
  Mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::function<void()>> tasks_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace leitai
