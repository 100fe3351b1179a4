#include "engine/standalone/thinker.h"

#include <algorithm>
#include <limits>

#include "base/mutex.h"
#include "base/time.h"

namespace leitai::standalone {

void Thinker::Start(Task task) {
  Stop();
  stop_ = false;
  {
    const MutexLock lock(mutex_);
    searching_ = true;
  }
  until_stopped_ = task.until_stopped;
  // With only a depth, a search goes straight to it, and would have no move if it were stopped.
  if (!task.limits.nodes) task.limits.nodes = std::numeric_limits<int64_t>::max();
  if (IsBrief(task)) {
    // On a busy machine, each thread or process that is woken can cost more than such a search.
    task.on_depth = nullptr;
    return Think(task, Now());
  }
  thread_ = std::thread(&Thinker::Think, this, std::move(task), Now());
}

bool Thinker::IsBrief(const Task& task) const {
  const auto within = [&](Duration time, Duration most) {
    return time <= std::min(most, patience_);
  };
  const Limits& limits = task.limits;
  return !task.until_stopped && ((limits.move_time && within(*limits.move_time, 20ms)) ||
                                 (limits.clock && within(limits.clock->remaining(), 500ms)));
}

void Thinker::Stop() {
  if (!thread_.joinable()) return;
  stop_ = true;
  stop_.notify_one();
  thread_.join();
}

void Thinker::Finish() {
  if (!until_stopped_) {
    MutexLock lock(mutex_);
    const TimePoint deadline = Now() + patience_;
    while (searching_ && lock.Wait(ended_, deadline)) {
    }
  }
  Stop();
}

void Thinker::Think(const Task& task, TimePoint start) {
  SearchControl control{.stop = &stop_};
  if (task.on_depth) {
    control.on_depth = [&](const Thought& thought) {
      task.on_depth(*task.position, thought, Now() - start);
    };
  }
  const Thought thought = task.engine->Think(*task.position, task.limits, control);
  if (task.until_stopped) stop_.wait(false);
  task.on_answer(*task.position, thought, Now() - start);
  const MutexLock lock(mutex_);
  searching_ = false;
  ended_.notify_one();
}

}  // namespace leitai::standalone
