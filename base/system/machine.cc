#include "base/system/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

namespace leitai {
namespace {

// Those of the main thread, which is never pinned; none if they cannot be had.
cpu_set_t ProcessCores() {
  cpu_set_t cores;
  if (sched_getaffinity(getpid(), sizeof cores, &cores) != 0) CPU_ZERO(&cores);
  return cores;
}

// A word of the file, if it is a number above 0. "max" and -1 mean that there is no limit.
std::optional<double> LimitIn(const std::filesystem::path& file, size_t word = 0) {
  const std::string text = ReadFile(file, kKibibyte).value_or("");
  const std::vector<std::string_view> words = Words(text);
  const std::optional<double> limit = word < words.size() ? ToDouble(words[word]) : std::nullopt;
  return limit > 0 ? limit : std::nullopt;
}

void Tighten(std::optional<double>& limit, std::optional<double> amount,
             std::optional<double> per = 1) {
  if (amount && per) limit = std::min(limit.value_or(*amount / *per), *amount / *per);
}

}  // namespace

GroupLimits GroupLimits::Read(const std::filesystem::path& root) {
  GroupLimits limits;
  const std::string groups = ReadFile(root / "proc/self/cgroup", kMebibyte).value_or("");
  for (const std::string_view line : Words(groups, "\n")) {
    // ID:CONTROLLERS:PATH, where version 2 names no controllers. In a container the mount may be
    // our own group, whatever the path says, and so every level is tried.
    const std::vector<std::string_view> fields = Split(line, ':');
    if (fields.size() < 3) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / fields[1];
    const std::string_view path = line.substr(fields[0].size() + fields[1].size() + 2);
    for (std::filesystem::path group = std::filesystem::path(path).relative_path();;
         group = group.parent_path()) {
      const std::filesystem::path folder = mount / group;
      Tighten(limits.cores, LimitIn(folder / "cpu.max"), LimitIn(folder / "cpu.max", 1));
      Tighten(limits.cores, LimitIn(folder / "cpu.cfs_quota_us"),
              LimitIn(folder / "cpu.cfs_period_us"));
      Tighten(limits.memory_bytes, LimitIn(folder / "memory.max"));
      Tighten(limits.memory_bytes, LimitIn(folder / "memory.limit_in_bytes"));
      if (group.empty()) break;
    }
  }
  return limits;
}

int UsableCores() {
  const double quota = GroupLimits::Read().cores.value_or(AllowedCores());
  return static_cast<int>(std::clamp<double>(quota, 1, AllowedCores()));
}

uint64_t UsableMemory() {
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return static_cast<uint64_t>(
      std::min(physical, GroupLimits::Read().memory_bytes.value_or(physical)));
}

int AllowedCores() {
  const cpu_set_t cores = ProcessCores();
  const int count = CPU_COUNT(&cores);
  return std::max(1, count > 0 ? count : static_cast<int>(std::thread::hardware_concurrency()));
}

std::vector<int> AllowedCpus() {
  const cpu_set_t cores = ProcessCores();
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &cores)) cpus.push_back(cpu);
  }
  return cpus.empty() ? std::vector{0} : cpus;
}

void PinThread(std::optional<int> index) {
  cpu_set_t cores = ProcessCores();
  for (int core = 0, seen = 0; index && core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores) && seen++ != *index) CPU_CLR(core, &cores);
  }
  sched_setaffinity(0, sizeof cores, &cores);
}

std::string CpuModel() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return Printable(Trim(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? Printable(name.data()) : "unknown";
}

}  // namespace leitai
