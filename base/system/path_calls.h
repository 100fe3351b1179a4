// The system calls that take a path, and how to reach their arguments in a stopped process. This is
// all of PathTracer that depends on the processor.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <optional>
#include <string>
#include <vector>

#include <linux/filter.h>

#include "base/system/path_tracer.h"

namespace leitai {

// A seccomp program that asks for the tracer at each of those calls.
std::vector<sock_filter> PathCallFilter();

// A system call at which a traced thread has stopped.
class StoppedCall {
 public:
  struct Path {
    // Which of the call's arguments it is.
    int position;
    // Absolute.
    std::filesystem::path path;
    PathUse use;
  };

  // Gives nothing if the thread has gone.
  static std::optional<StoppedCall> Of(pid_t thread);

  // The paths that the call names. The thread must have been stopped by the filter.
  std::vector<Path> Paths();

  // Puts the text on the thread's stack, beyond what is in use, and gives its address.
  std::optional<uint64_t> Push(const std::string& text);

  // Sets an argument as the call begins, and gives the value that it had.
  uint64_t Replace(int position, uint64_t value);
  // Gives the argument's register its value back as the call returns.
  void Restore(int position, uint64_t value);

 private:
  explicit StoppedCall(pid_t thread) : thread_(thread) {}

  unsigned long long& Register(int position);
  uint64_t Argument(int position);
  std::string ReadText(uint64_t address) const;

  pid_t thread_;
  user_regs_struct registers_{};
  // Whether the call is that of a 32-bit x86 program.
  bool narrow_ = false;
  uint64_t pushed_bytes_ = 0;
};

}  // namespace leitai
