// Facts about the machine that this process runs on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace leitai {

// The cores that this process may run on; at least 1.
int AllowedCores();

// Their numbers, rising.
std::vector<int> AllowedCpus();

// Those that it can keep busy: no more than its control group's quota, rounded down; at least 1.
int UsableCores();

// The machine's memory, or its control group's limit if that is less.
uint64_t UsableMemory();

// The tightest limits on this process's control group and those above it, in either version of
// them. `root` stands for "/".
struct GroupLimits {
  static GroupLimits Read(const std::filesystem::path& root = "/");

  std::optional<double> cores;
  std::optional<double> memory_bytes;
};

// Confines this thread, and the processes that it then starts, to the `index`th allowed core; or
// with no index, frees it again.
void PinThread(std::optional<int> index);

std::string CpuModel();
std::string HostName();

}  // namespace leitai
