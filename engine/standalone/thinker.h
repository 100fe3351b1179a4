#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <thread>

#include "base/mutex.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/position.h"

namespace leitai::standalone {

// Runs one search at a time on a thread of its own, so that commands are heard meanwhile. All calls
// come from one thread.
class Thinker {
 public:
  // Called on the search's thread, with the time since Start.
  using Report = std::function<void(const Position&, const Thought&, Duration)>;

  struct Task {
    // Not to be touched until the search has ended.
    Engine* engine = nullptr;
    std::shared_ptr<const Position> position;
    Limits limits;
    // Holds the answer back until Stop or Finish, even if the search ends by itself.
    bool until_stopped = false;
    // May be empty.
    Report on_depth;
    // Called once, however the search ends.
    Report on_answer;
  };

  // `patience` is how long Finish waits.
  explicit Thinker(Duration patience) : patience_(patience) {}
  ~Thinker() { Stop(); }

  // A search that has very little time runs within this call, and reports only its answer.
  void Start(Task task);

  // Each returns once the answer is given, or at once if there is no search. Stop ends the search.
  // Finish first gives it time to reach its limit, for the sake of commands piped from a script.
  void Stop();
  void Finish();

 private:
  bool IsBrief(const Task& task) const;
  void Think(const Task& task, TimePoint start);

  Duration patience_;
  std::thread thread_;
  std::atomic<bool> stop_ = false;
  bool until_stopped_ = false;
  Mutex mutex_;
  std::condition_variable ended_;
  bool searching_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace leitai::standalone
