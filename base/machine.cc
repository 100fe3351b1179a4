#include "base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {
namespace {

// Those of the main thread, which is never pinned; none if they cannot be had.
cpu_set_t ProcessCores() {
  cpu_set_t cores;
  if (sched_getaffinity(getpid(), sizeof cores, &cores) != 0) CPU_ZERO(&cores);
  return cores;
}

}  // namespace

int UsableCores() {
  const cpu_set_t cores = ProcessCores();
  const int count = CPU_COUNT(&cores);
  return std::max(1, count > 0 ? count : static_cast<int>(std::thread::hardware_concurrency()));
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
