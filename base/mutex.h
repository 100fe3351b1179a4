// A mutex whose use Clang checks: each member that it guards names it with ABSL_GUARDED_BY. It is
// std::mutex inside, since ThreadSanitizer does not understand the packaged absl::Mutex.
#pragma once

#include <condition_variable>
#include <mutex>

#include "absl/base/thread_annotations.h"
#include "base/time.h"

namespace leitai {

template <typename Native>
class ABSL_LOCKABLE BasicMutex {
 public:
  // For a lambda that its function calls with the mutex held, which Clang cannot see.
  void AssumeHeld() const ABSL_ASSERT_EXCLUSIVE_LOCK() {}

 private:
  template <typename>
  friend class MutexLock;

  Native mutex_;
};

using Mutex = BasicMutex<std::mutex>;
using RecursiveMutex = BasicMutex<std::recursive_mutex>;

// Holds a mutex while it lives.
template <typename Native>
class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(BasicMutex<Native>& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex)
      : lock_(mutex.mutex_) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  // Lets go of the mutex until the signal comes, the deadline passes, or for no reason. Returns
  // false once the deadline has passed.
  bool Wait(std::condition_variable& signal, TimePoint deadline = TimePoint::max()) {
    if (deadline != TimePoint::max())
      return signal.wait_until(lock_, deadline) == std::cv_status::no_timeout;
    // Some builds of the library convert a deadline to another clock, where this one would
    // overflow.
    signal.wait(lock_);
    return true;
  }

 private:
  std::unique_lock<Native> lock_;
};

}  // namespace leitai
