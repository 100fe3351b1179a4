#include "base/system/path_tracer.h"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include <linux/seccomp.h>

#include "base/mutex.h"
#include "base/system/path_calls.h"

namespace leitai {
namespace {

constexpr long kTraceOptions = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK |
                               PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                               PTRACE_O_EXITKILL;
constexpr int kCallReturnSignal = SIGTRAP | 0x80;
// Only the threads that the calling thread traces, and none of this process's other children.
constexpr int kOnlyTraced = __WALL | __WNOTHREAD;

// Gives the arguments that it replaced.
std::map<int, uint64_t> HandleCall(pid_t thread, const PathHandler& handler) {
  std::map<int, uint64_t> replaced;
  std::optional<StoppedCall> call = StoppedCall::Of(thread);
  if (!call) return replaced;
  for (const auto& [position, path, use] : call->Paths()) {
    const std::filesystem::path other = handler(path, use);
    if (other.empty()) continue;
    // With no room for the path the call fails, which is better than that it reach the wrong file.
    replaced[position] = call->Replace(position, call->Push(other).value_or(0));
  }
  return replaced;
}

}  // namespace

const sock_fprog& PathTracer::Filter() {
  static std::vector<sock_filter> rules = PathCallFilter();
  static const sock_fprog kFilter{static_cast<uint16_t>(rules.size()), rules.data()};
  return kFilter;
}

bool PathTracer::StopAtPaths(const sock_fprog& filter) {
  // Without the flag, some kernels turn off speculative stores, and so slow the program's search.
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) ==
             0;
}

absl::StatusOr<std::unique_ptr<PathTracer>> PathTracer::Attach(pid_t pid, PathHandler handler) {
  std::unique_ptr<PathTracer> tracer(new PathTracer(std::move(handler)));
  std::promise<int> attached;
  std::future<int> result = attached.get_future();
  // The thread that attaches is the only one that may then act on the process.
  tracer->thread_ = std::jthread([pid, self = tracer.get(), said = std::move(attached)]() mutable {
    if (ptrace(PTRACE_SEIZE, pid, nullptr, kTraceOptions) != 0) return said.set_value(errno);
    {
      const MutexLock lock(self->mutex_);
      self->threads_.insert(pid);
    }
    said.set_value(0);
    self->Run();
  });
  if (const int error = result.get(); error != 0) return Broken("ptrace: {}", ErrnoText(error));
  return tracer;
}

PathTracer::~PathTracer() {
  const MutexLock lock(mutex_);
  ending_ = true;
  for (const pid_t thread : threads_) kill(thread, SIGKILL);
}

void PathTracer::Run() {
  siginfo_t next{};
  while (TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &next, WEXITED | WNOWAIT | kOnlyTraced)) == 0) {
    const pid_t thread = next.si_pid;
    int status = 0;
    {
      const MutexLock lock(mutex_);
      if (waitpid(thread, &status, WNOHANG | kOnlyTraced) != thread) continue;
      if (!WIFSTOPPED(status)) {
        threads_.erase(thread);
        replaced_.erase(thread);
        ++changes_;
        continue;
      }
      // A thread that runs a new program takes the id of its process, and gives up its own.
      if (unsigned long former = 0; status >> 16 == PTRACE_EVENT_EXEC &&
                                    ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &former) == 0) {
        threads_.erase(static_cast<pid_t>(former));
        replaced_.erase(static_cast<pid_t>(former));
      }
      if (threads_.insert(thread).second) ++changes_;
      if (ending_) kill(thread, SIGKILL);
    }
    Resume(thread, status);
  }
}

void PathTracer::Resume(pid_t thread, int status) {
  const int event = status >> 16;
  const int signal = WSTOPSIG(status);
  if (event == PTRACE_EVENT_SECCOMP) {
    Replaced replaced = HandleCall(thread, handler_);
    // A program expects its registers to be as it left them, so it stops again as the call returns.
    ptrace(replaced.empty() ? PTRACE_CONT : PTRACE_SYSCALL, thread, nullptr, nullptr);
    if (!replaced.empty()) replaced_[thread] = std::move(replaced);
  } else if (signal == kCallReturnSignal) {
    if (std::optional<StoppedCall> call = StoppedCall::Of(thread)) {
      for (const auto& [position, value] : replaced_[thread]) call->Restore(position, value);
    }
    replaced_.erase(thread);
    ptrace(PTRACE_CONT, thread, nullptr, nullptr);
  } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    // A signal has suspended it, and it stays so until it gets SIGCONT.
    ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);
  } else {
    ptrace(PTRACE_CONT, thread, nullptr, static_cast<long>(event == 0 ? signal : 0));
  }
}

}  // namespace leitai
