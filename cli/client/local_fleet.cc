#include "cli/client/local_fleet.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/mutex.h"
#include "base/pause.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/time.h"

namespace leitai {
namespace {

// With more games at once than this, workers get several slots each.
constexpr int kMaxProcesses = 16;
constexpr int kMaxFailuresInARow = 10;
constexpr Duration kSoundLife = 5s;

}  // namespace

void LocalFleet::Start(std::vector<std::string> arguments, int games, int threads) {
  const int processes = std::min(games, kMaxProcesses);
  arguments.insert(arguments.end(), {"--machine-slots", std::to_string(games * threads)});
  std::vector<Member> members;
  members.reserve(processes);
  for (int i = 0, first_slot = 0; i < processes; ++i, first_slot += members.back().slots) {
    members.push_back(
        {fmt::format("local-{}", i + 1), (games + i) / processes * threads, first_slot});
  }
  supervisor_ = std::jthread([this, arguments = std::move(arguments),
                              members = std::move(members)](const std::stop_token& stop) mutable {
    Supervise(stop, arguments, std::move(members));
  });
}

void LocalFleet::Stop() { supervisor_ = {}; }

void LocalFleet::Replace(const std::string& name) {
  const MutexLock lock(mutex_);
  hung_.insert(name);
}

absl::Status LocalFleet::health() const {
  const MutexLock lock(mutex_);
  return health_;
}

void LocalFleet::Supervise(const std::stop_token& stop, const std::vector<std::string>& arguments,
                           std::vector<Member> members) {
  do {
    const MutexLock lock(mutex_);
    for (Member& member : members) {
      if (hung_.erase(member.name) > 0 && member.process) member.process->Kill();
      if (health_.ok()) health_ = KeepAlive(arguments, member);
    }
  } while (Pause(stop, 50ms));

  std::erase_if(members,
                [](Member& member) { return !member.process || member.process->Wait(0s); });
  for (const Member& member : members) kill(member.process->pid(), SIGTERM);
  const TimePoint deadline = Now() + 1500ms;
  for (const Member& member : members) member.process->Wait(deadline - Now());
}

absl::Status LocalFleet::KeepAlive(const std::vector<std::string>& arguments, Member& member) {
  if (member.process) {
    if (!member.process->Wait(0s)) return absl::OkStatus();
    // A worker that someone killed says nothing about the next one.
    const int status = member.process->wait_status().value_or(0);
    const bool killed = status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    const bool failed = !killed && Now() - member.started < kSoundLife;
    member.failures_in_a_row = failed ? member.failures_in_a_row + 1 : 0;
    if (member.failures_in_a_row == kMaxFailuresInARow) {
      return Broken("worker {} keeps failing; last it {}", member.name, member.process->Ending());
    }
    LogWarning({"worker_restarted", {}, member.name}, "worker {} {}, and is restarted", member.name,
               member.process->Ending());
  }
  // This is the running program even if its file has been rebuilt.
  ProcessOptions options{.program = "/proc/self/exe",
                         .arguments = {program_invocation_name, "worker", "--name", member.name,
                                       "--slots", std::to_string(member.slots), "--first-slot",
                                       std::to_string(member.first_slot)},
                         .environment = CurrentEnvironment()};
  options.arguments.insert(options.arguments.end(), arguments.begin(), arguments.end());
  member.started = Now();
  ASSIGN_OR_RETURN(member.process, Process::Start(options));
  return absl::OkStatus();
}

}  // namespace leitai
