// Shows us each path that a child process gives to the kernel, and lets us put another in its
// place. A seccomp filter stops the child at the system calls that take a path and at no others, so
// it computes, reads and writes at full speed. This needs ptrace, and no privileges.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <thread>
#include <utility>

#include <linux/filter.h>

#include "base/mutex.h"
#include "base/status.h"

namespace leitai {

enum class PathUse : uint8_t {
  // Asks whether the file exists, or what it is.
  kLook,
  // Opens a file to read it, or a folder to list it.
  kRead,
  kRun,
  // Makes it the working folder.
  kEnter,
  // Needs the file's content, and may change it.
  kUpdate,
  // Makes, replaces, extends or removes the file, without reading it.
  kWrite,
};

// Gets an absolute path, which may have ".." in it, while the process waits. Returns the path to
// use in its place, or an empty one to leave it. It is called on the tracer's own thread.
using PathHandler = std::function<std::filesystem::path(const std::filesystem::path&, PathUse)>;

class PathTracer {
 public:
  // The filter that the child must give to StopAtPaths. Call this before the fork.
  static const sock_fprog& Filter();

  // The child calls this once it is attached. It makes only system calls, and sets errno if it
  // returns false.
  static bool StopAtPaths(const sock_fprog& filter);

  // Traces a descendant of this process, and all that it starts.
  static absl::StatusOr<std::unique_ptr<PathTracer>> Attach(pid_t pid, PathHandler handler);

  // Kills the traced processes that are left.
  ~PathTracer();

  // Grows whenever a traced process or thread begins or ends.
  uint64_t changes() const { return changes_; }

 private:
  // The arguments that were replaced in a thread's current call, by their positions.
  using Replaced = std::map<int, uint64_t>;

  explicit PathTracer(PathHandler handler) : handler_(std::move(handler)) {}

  void Run();
  void Resume(pid_t thread, int status);

  const PathHandler handler_;
  // Only the tracer's thread uses this.
  std::map<pid_t, Replaced> replaced_;
  std::atomic<uint64_t> changes_ = 0;
  Mutex mutex_;
  // The threads that have not been reaped, so their ids are still theirs.
  std::set<pid_t> threads_ ABSL_GUARDED_BY(mutex_);
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace leitai
