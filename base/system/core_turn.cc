#include "base/system/core_turn.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/mutex.h"
#include "base/system/log.h"
#include "base/system/machine.h"
#include "base/system/sha256.h"

namespace leitai {
namespace {

constexpr Duration kLookWhileWaiting = 20ms;
constexpr Duration kLookWhileHolding = 200ms;
constexpr Duration kMaxSilence = 2s;
constexpr Duration kMinTurn = 500ms;
constexpr Duration kMaxTurnAlone = std::chrono::minutes(5);
constexpr size_t kMaxClaims = 16'384;

// A row of the table. The file's name has a number that must change with this layout.
struct Claim {
  uint64_t process = 0;
  TimePoint asked;
  TimePoint heartbeat;
  int32_t threads = 0;
  int32_t capacity = 0;
  // The number of the processor that it keeps to; -1 for none.
  int32_t cpu = -1;
  bool timed = false;
  bool alone = false;
  bool granted = false;
  cpu_set_t allowed{};
};

std::string TablePath() {
  if (std::string given = EnvironmentValue("LEITAI_CORE_TABLE"); !given.empty()) return given;
  // A quota limits only the processes of its own control group, whatever cores they run on.
  const std::string group =
      UsableCores() < AllowedCores()
          ? "-" + Sha256(ReadFile("/proc/self/cgroup", kMebibyte).value_or("")).substr(0, 16)
          : "";
  return fmt::format("/dev/shm/leitai-cores-1-{}{}", geteuid(), group);
}

bool Overlap(const Claim& a, const Claim& b) {
  cpu_set_t both;
  CPU_AND(&both, &a.allowed, &b.allowed);
  return CPU_COUNT(&both) > 0;
}

// Those that have cores which the claim could use, or are before it in line.
std::vector<const Claim*> RivalsOf(const Claim& claim, const std::vector<const Claim*>& all) {
  std::vector<const Claim*> rivals;
  for (const Claim* other : all) {
    if (other != &claim && (other->granted || other->asked < claim.asked) && Overlap(claim, *other))
      rivals.push_back(other);
  }
  return rivals;
}

bool FitsBeside(const Claim& claim, const std::vector<const Claim*>& rivals) {
  int threads = claim.threads;
  int capacity = claim.timed ? claim.capacity : INT32_MAX;
  for (const Claim* rival : rivals) {
    if (claim.alone || rival->alone) return false;
    threads += rival->threads;
    // A command that has fewer cores to run on does not limit this one to its own number.
    const bool has_same_cores = CPU_EQUAL(&claim.allowed, &rival->allowed) != 0;
    if (rival->timed)
      capacity = std::min(capacity, has_same_cores ? rival->capacity : claim.capacity);
  }
  return rivals.empty() || threads <= capacity;
}

// The allowed processor that the fewest rivals keep to, which is the claim's own if it can be.
int FreestCpu(const Claim& claim, const std::vector<const Claim*>& rivals) {
  std::map<int, int> users;
  for (const Claim* rival : rivals) {
    if (rival->granted) ++users[rival->cpu];
  }
  int best = claim.cpu;
  for (const int cpu : AllowedCpus()) {
    if (users[cpu] < users[best]) best = cpu;
  }
  return best;
}

// This process's part in the table. Thread-safe.
class CoreTable {
 public:
  // It is never destroyed, since its thread may be running as the process exits.
  static CoreTable& OfProcess() {
    static auto* const kTable = new CoreTable;
    return *kTable;
  }

  uint64_t Add(const CoreRequest& request) {
    Claim claim{.process = process_,
                .asked = Now(),
                .threads = request.threads,
                .capacity = std::max(cores_, request.machine_threads),
                .timed = request.timed,
                .alone = request.alone};
    const std::vector<int> cpus = AllowedCpus();
    for (const int cpu : cpus) CPU_SET(cpu, &claim.allowed);
    if (request.preferred_core) claim.cpu = cpus[*request.preferred_core % cpus.size()];
    const MutexLock lock(mutex_);
    own_[++last_claim_] = claim;
    Exchange();
    wanted_.notify_all();
    return last_claim_;
  }

  // Gives the claim as it is once it is granted, or after `patience`.
  Claim Await(uint64_t id, Duration patience) {
    MutexLock lock(mutex_);
    const TimePoint deadline = Now() + patience;
    while (!own_.at(id).granted && lock.Wait(granted_, deadline)) {
    }
    return own_.at(id);
  }

  void Remove(uint64_t id) {
    const MutexLock lock(mutex_);
    own_.erase(id);
    Exchange();
  }

  bool has_line() const { return has_line_; }
  bool waits_for_others() const { return waits_for_others_; }

 private:
  CoreTable() {
    std::thread([this] {
      PinThread(std::nullopt);
      MutexLock lock(mutex_);
      while (true) {
        while (own_.empty()) lock.Wait(wanted_);
        const auto waits = [](const auto& entry) { return !entry.second.granted; };
        lock.Wait(wanted_, Now() + (std::ranges::any_of(own_, waits) ? kLookWhileWaiting
                                                                     : kLookWhileHolding));
        Exchange();
      }
    }).detach();
  }

  // Invalid if there can be no table, and each process then has the cores to itself.
  Descriptor OpenLocked() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    Descriptor file(open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (struct stat status{};
        !file.valid() || fstat(file.get(), &status) != 0 || status.st_uid != geteuid()) {
      if (!std::exchange(has_complained_, true))
        LogWarning({"cores_not_shared"}, "cannot use {}, so cores are not shared", path_);
      return {};
    }
    // Its holder may be suspended. Each process mends its own rows, so going on does little harm.
    for (const TimePoint deadline = Now() + 100ms;
         flock(file.get(), LOCK_EX | LOCK_NB) != 0 && Now() < deadline;) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return file;
  }

  // Reads the others' claims, grants those of ours that fit, and writes all back.
  void Exchange() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const Descriptor file = OpenLocked();
    std::vector<Claim> rows(std::min<size_t>(
        std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0) / sizeof(Claim), kMaxClaims));
    std::ignore = pread(file.get(), rows.data(), rows.size() * sizeof(Claim), 0);
    const TimePoint now = Now();
    std::erase_if(rows, [&](const Claim& row) {
      return row.process == process_ || std::chrono::abs(now - row.heartbeat) > kMaxSilence;
    });
    GrantBeside(rows);
    for (auto& [id, claim] : own_) {
      claim.heartbeat = now;
      rows.push_back(claim);
    }
    const auto bytes = static_cast<off_t>(rows.size() * sizeof(Claim));
    if (pwrite(file.get(), rows.data(), bytes, 0) == bytes)
      std::ignore = ftruncate(file.get(), bytes);
    // A child that another thread has just forked would otherwise keep the lock.
    flock(file.get(), LOCK_UN);
  }

  void GrantBeside(const std::vector<Claim>& others) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    std::vector<const Claim*> all;
    all.reserve(others.size() + own_.size());
    for (const Claim& claim : others) all.push_back(&claim);
    for (const auto& [id, claim] : own_) all.push_back(&claim);
    waits_for_others_ = false;
    for (auto& [id, claim] : own_) {
      if (claim.granted) continue;
      const std::vector<const Claim*> rivals = RivalsOf(claim, all);
      if (!FitsBeside(claim, rivals)) {
        waits_for_others_ = std::ranges::any_of(
            rivals, [&](const Claim* rival) { return rival->process != process_; });
        break;
      }
      claim.granted = true;
      if (claim.cpu >= 0) claim.cpu = FreestCpu(claim, rivals);
      granted_.notify_all();
    }
    has_line_ = !own_.empty() && std::ranges::any_of(all, [&](const Claim* claim) {
      mutex_.AssumeHeld();
      return !claim->granted && Overlap(*claim, own_.begin()->second);
    });
  }

  const std::string path_ = TablePath();
  const uint64_t process_ = SecretNumber();
  const int cores_ = UsableCores();
  std::atomic<bool> has_line_ = false;
  std::atomic<bool> waits_for_others_ = false;
  Mutex mutex_;
  std::condition_variable wanted_;
  std::condition_variable granted_;
  // Claims are in the order in which they were made.
  std::map<uint64_t, Claim> own_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_claim_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_complained_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

bool CoreTurn::Take(const CoreRequest& request, const std::atomic<bool>* stop,
                    const std::function<void(bool)>& on_wait) {
  CoreTable& table = CoreTable::OfProcess();
  if (claim_ != 0 && request == request_ && (!table.has_line() || Now() < fair_end_)) return true;
  End();
  request_ = request;
  claim_ = table.Add(request);
  Claim claim = table.Await(claim_, 0s);
  if (!claim.granted) on_wait(table.waits_for_others());
  for (; !claim.granted; claim = table.Await(claim_, 50ms)) {
    if (stop == nullptr || !*stop) continue;
    End();
    return false;
  }
  // Emptying the machine may take a long game's time, so it is then kept for as long.
  fair_end_ =
      Now() + std::clamp(Now() - claim.asked, kMinTurn, request.alone ? kMaxTurnAlone : kMinTurn);
  const std::vector<int> cpus = AllowedCpus();
  core_.reset();
  if (claim.cpu >= 0) core_ = std::ranges::find(cpus, claim.cpu) - cpus.begin();
  return true;
}

void CoreTurn::End() {
  if (claim_ != 0) CoreTable::OfProcess().Remove(std::exchange(claim_, 0));
}

}  // namespace leitai
