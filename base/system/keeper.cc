#include "base/system/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/files.h"

namespace leitai {
namespace {

constexpr const char* kKeeperTitle = "leitai-keeper";

// Reaps adopted children. The program stays a zombie, so that its id still names its group.
bool ProgramHasExited(pid_t program) {
  while (true) {
    siginfo_t child{};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
    if (child.si_pid == 0 || child.si_pid == program) return child.si_pid == program;
    waitpid(child.si_pid, nullptr, 0);
  }
}

// Returns whether there was any.
bool KillChildren() {
  const Descriptor list(open("/proc/thread-self/children", O_RDONLY));
  std::array<char, 4096> text;
  const ssize_t length = read(list.get(), text.data(), text.size());
  pid_t child = 0;
  for (ssize_t i = 0; i < length; ++i) {
    if (text[i] != ' ') {
      child = child * 10 + (text[i] - '0');
    } else if (child > 0) {
      kill(std::exchange(child, 0), SIGKILL);
    }
  }
  return length > 0;
}

}  // namespace

size_t ProcessTitleRoom() {
  static const size_t kRoom = ReadFile("/proc/self/cmdline", kMebibyte).value_or("").size();
  return kRoom;
}

void BecomeKeeper(size_t title_room) {
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Otherwise process lists would show keepers as more workers.
  syscall(SYS_prctl, PR_SET_NAME, kKeeperTitle);
  if (title_room > std::strlen(kKeeperTitle)) {
    std::memset(program_invocation_name, 0, title_room);
    std::memcpy(program_invocation_name, kKeeperTitle, std::strlen(kKeeperTitle) + 1);
  }
}

void Keep(pid_t program, int lifeline) {
  CloseDescriptorsExcept(0, lifeline);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  std::array<pollfd, 2> watched = {
      {{.fd = lifeline, .events = POLLIN},
       {.fd = signalfd(-1, &child_signal, SFD_NONBLOCK), .events = POLLIN}}};
  while (watched[0].revents == 0 && !ProgramHasExited(program)) {
    poll(watched.data(), watched.size(), -1);
    signalfd_siginfo ignored;
    std::ignore = read(watched[1].fd, &ignored, sizeof ignored);
  }
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  int status = 0;
  waitpid(program, &status, 0);
  // Each death hands us the next generation, also those who left the group.
  while (KillChildren()) waitpid(-1, nullptr, 0);
  std::ignore = write(lifeline, &status, sizeof status);
  ExitChild(0);
}

void ExitChild(int status) {
  while (true) syscall(SYS_exit_group, status);
}

void CloseDescriptorsExcept(int first, int spared) {
  if ((spared <= first || close_range(first, spared - 1, 0) == 0) &&
      close_range(spared + 1, ~0U, 0) == 0) {
    return;
  }
  // Kernels before 5.9, which clusters still run, have no close_range.
  for (int fd = first, end = getdtablesize(); fd < end; ++fd) {
    if (fd != spared) close(fd);
  }
}

}  // namespace leitai
