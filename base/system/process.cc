#include "base/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/system/keeper.h"
#include "base/system/landlock.h"

namespace leitai {
namespace {

// Two connected descriptors.
struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

enum class Flow : uint8_t { kToChild, kFromChild, kBothWays };

absl::StatusOr<Ends> Connect(Flow flow) {
  std::array<int, 2> fds{};
  const int failed = flow == Flow::kBothWays
                         ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds.data())
                         : pipe2(fds.data(), O_CLOEXEC);
  if (failed != 0) return Broken("cannot make a pipe: {}", ErrnoText());
  if (flow == Flow::kToChild) std::swap(fds[0], fds[1]);
  fcntl(fds[0], F_SETFL, O_NONBLOCK);
  return Ends{Descriptor(fds[0]), Descriptor(fds[1])};
}

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// All that the child needs, made before the fork: after it, only system calls are safe.
struct Launch {
  const ProcessOptions& options;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::array<int, 3> streams;
  // Takes errno if the program cannot be executed. A child that is to be traced first sends its
  // id here, negated, and waits for a byte.
  int complaint;
  const sock_fprog* filter;
};

[[noreturn]] void ComplainAndExit(const Launch& launch) {
  const int error = errno;
  std::ignore = write(launch.complaint, &error, sizeof error);
  ExitChild(127);
}

void LimitResources(const ProcessOptions& options) {
  if (rlimit limit{}; options.memory_bytes > 0 && getrlimit(RLIMIT_DATA, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(limit.rlim_max, options.memory_bytes);
    setrlimit(RLIMIT_DATA, &limit);
  }
  if (options.yields) setpriority(PRIO_PROCESS, 0, PRIO_MAX);
  if (!options.is_guest) return;
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  // A child of a worker that hides its memory could not open its own files in /proc.
  prctl(PR_SET_DUMPABLE, 1);
  std::ignore = write(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC), "1000", 4);
}

bool AwaitTracer(const Launch& launch) {
  const int negated_id = -getpid();
  char attached = 0;
  return write(launch.complaint, &negated_id, sizeof negated_id) > 0 &&
         read(launch.complaint, &attached, 1) > 0 && PathTracer::StopAtPaths(*launch.filter);
}

// Not through glibc, which since 2.41 takes a lock for SIGABRT. Another thread holds that lock
// while it forks, and a child that was forked meanwhile would wait for it for ever.
void ResetSignalActions() {
  // The kernel's sigaction, in which SIG_DFL and no flags are all zeros.
  const std::array<uint64_t, 4> usual{};
  for (int number = 1; number < NSIG; ++number)
    syscall(SYS_rt_sigaction, number, usual.data(), nullptr, sizeof(uint64_t));
}

[[noreturn]] void BecomeProgram(Launch& launch, pid_t parent) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) ExitChild(127);
  ResetSignalActions();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int fd = 0; fd < 3; ++fd) dup2(launch.streams[fd], fd);
  LimitResources(launch.options);
  if (launch.options.file_rules && !EnforceFileRules(launch.options.file_rules->get()))
    ComplainAndExit(launch);
  int first_closed = kExtraDescriptor;
  if (launch.options.extra_file) {
    launch.complaint = fcntl(launch.complaint, F_DUPFD_CLOEXEC, ++first_closed);
    dup2(launch.options.extra_file->get(), kExtraDescriptor);
    fcntl(kExtraDescriptor, F_SETFD, 0);
  }
  CloseDescriptorsExcept(first_closed, launch.complaint);
  if ((launch.options.folder.empty() || chdir(launch.options.folder.c_str()) == 0) &&
      (launch.filter == nullptr || AwaitTracer(launch))) {
    execve(launch.options.program.c_str(), launch.arguments.data(), launch.environment.data());
  }
  ComplainAndExit(launch);
}

// Forks without the handlers that libraries register, and with signals blocked so that none of our
// own handlers runs in the child.
pid_t ForkChild(Launch launch, int lifeline) {
  const size_t title_room = ProcessTitleRoom();
  const pid_t parent = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = _Fork();
  if (child != 0) {
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return child;
  }
  if (!launch.options.kept) BecomeProgram(launch, parent);
  BecomeKeeper(title_room);
  const pid_t keeper = getpid();
  const pid_t program = _Fork();
  if (program < 0) ComplainAndExit(launch);
  if (program == 0) BecomeProgram(launch, keeper);
  Keep(program, lifeline);
}

// The next number that a child sends as it starts; 0 once it has become the program.
int NextComplaint(int socket) {
  constexpr int kPatienceMs = 60'000;
  pollfd readable{.fd = socket, .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&readable, 1, kPatienceMs)) <= 0) return ETIMEDOUT;
  int number = 0;
  return read(socket, &number, sizeof number) > 0 ? number : 0;
}

}  // namespace

bool CanTracePaths() {
  // Only a success is remembered, since a failure may be a passing one.
  static std::atomic<bool> works = false;
  if (works) return true;
  return works = Process::Start({.program = "/bin/sh",
                                 .arguments = {"sh", "-c", ""},
                                 .kept = true,
                                 .is_guest = true,
                                 .on_path = [](const auto&, PathUse) { return ""; }})
                     .ok();
}

std::vector<std::string> CurrentEnvironment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::vector<std::string> EnvironmentWithoutOurs() {
  std::vector<std::string> entries = CurrentEnvironment();
  std::erase_if(entries, [](const std::string& entry) { return entry.starts_with("LEITAI_"); });
  return entries;
}

absl::StatusOr<std::unique_ptr<Process>> Process::Start(const ProcessOptions& options) {
  // A write to a child that has gone must be an error, not the end of this process.
  signal(SIGPIPE, SIG_IGN);
  std::array<Ends, 3> streams;
  for (size_t i = 0; i < streams.size(); ++i) {
    if (options.piped) {
      ASSIGN_OR_RETURN(streams[i], Connect(i == 0 ? Flow::kToChild : Flow::kFromChild));
    } else {
      streams[i].theirs = Descriptor(i == 2 ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3)
                                            : open("/dev/null", O_RDWR | O_CLOEXEC));
    }
  }
  ASSIGN_OR_RETURN(Ends complaint, Connect(Flow::kBothWays));
  Ends lifeline;
  if (options.kept) {
    ASSIGN_OR_RETURN(lifeline, Connect(Flow::kBothWays));
  }
  const pid_t pid = ForkChild(
      {.options = options,
       .arguments = Pointers(options.arguments),
       .environment = Pointers(options.environment),
       .streams = {streams[0].theirs.get(), streams[1].theirs.get(), streams[2].theirs.get()},
       .complaint = complaint.theirs.get(),
       .filter = options.on_path ? &PathTracer::Filter() : nullptr},
      lifeline.theirs.get());
  if (pid < 0) return Broken("cannot start {}: {}", options.program.string(), ErrnoText());

  std::unique_ptr<Process> process(new Process);
  process->pid_ = pid;
  process->input_ = std::move(streams[0].ours);
  process->output_ = std::move(streams[1].ours);
  process->errors_ = std::move(streams[2].ours);
  process->lifeline_ = std::move(lifeline.ours);

  complaint.theirs.Close();
  const std::string place = "cannot start " + options.program.string();
  int said = NextComplaint(complaint.ours.get());
  if (said < 0) {
    ASSIGN_OR_RETURN(process->tracer_, At(place, PathTracer::Attach(-said, options.on_path)));
    RETURN_IF_ERROR(At(place, WriteAll(complaint.ours.get(), "+")));
    said = NextComplaint(complaint.ours.get());
  }
  if (said != 0) return Broken("{}: {}", place, ErrnoText(said));
  if (options.kept) {
    process->warden_ =
        std::make_unique<ProcessWarden>(pid, process->tracer_.get(), options.memory_share);
  }
  return process;
}

bool Process::Wait(Duration patience) {
  const TimePoint deadline = Now() + patience;
  for (Duration pause = std::chrono::microseconds(50); !ended_; pause *= 2) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) {
      ended_ = true;
      if (warden_) warden_->Retire();
      if (!lifeline_.valid() || read(lifeline_.get(), &status, sizeof status) == sizeof status) {
        wait_status_ = status;
      }
    } else if (Now() >= deadline) {
      return false;
    } else {
      pause = std::min<Duration>(pause, 5ms);
      std::this_thread::sleep_for(pause);
    }
  }
  return true;
}

void Process::Kill() {
  if (ended_) return;
  if (lifeline_.valid()) {
    shutdown(lifeline_.get(), SHUT_WR);
    kill(pid_, SIGCONT);
    if (Wait(5s)) return;
  }
  kill(pid_, SIGKILL);
  Wait(5s);
}

std::string Process::Ending() const {
  if (warden_ && warden_->has_passed_share()) {
    return fmt::format("was killed for using more than its share of the memory, {} MB",
                       warden_->memory_share() / kMebibyte);
  }
  if (!wait_status_) return "was killed from outside";
  if (WIFEXITED(*wait_status_)) {
    return fmt::format("exited with status {}", WEXITSTATUS(*wait_status_));
  }
  const char* name = sigabbrev_np(WTERMSIG(*wait_status_));
  return name == nullptr ? fmt::format("was killed by signal {}", WTERMSIG(*wait_status_))
                         : fmt::format("was killed by SIG{}", name);
}

}  // namespace leitai
