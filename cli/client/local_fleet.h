#pragma once

#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "base/system/process.h"
#include "base/time.h"

namespace leitai {

// The worker processes of a local run. They are restarted when they die, and cannot outlive this
// object or this process. Thread-safe.
class LocalFleet {
 public:
  LocalFleet() = default;
  ~LocalFleet() { Stop(); }

  // `arguments` are those of `leitai worker`, but for the slots and the name. `games` are played at
  // once, and each takes `threads` slots.
  void Start(std::vector<std::string> arguments, int games, int threads);

  // Lets the workers hand in what they have, and waits until they have gone.
  void Stop();

  // Kills a worker that hangs, so that it is restarted.
  void Replace(const std::string& name);

  // An error once workers cannot be kept running.
  absl::Status health() const;

 private:
  struct Member {
    std::string name;
    int slots;
    int first_slot;
    std::unique_ptr<Process> process;
    TimePoint started;
    int failures_in_a_row = 0;
  };

  void Supervise(const std::stop_token& stop, const std::vector<std::string>& arguments,
                 std::vector<Member> members);
  static absl::Status KeepAlive(const std::vector<std::string>& arguments, Member& member);

  mutable Mutex mutex_;
  std::set<std::string> hung_ ABSL_GUARDED_BY(mutex_);
  absl::Status health_ ABSL_GUARDED_BY(mutex_);
  // A child dies with the thread that started it, so one thread starts them all.
  std::jthread supervisor_;
};

}  // namespace leitai
