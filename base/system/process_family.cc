#include "base/system/process_family.h"

#include <ctime>
#include <fstream>

#include "base/files.h"
#include "base/text.h"

namespace leitai {
namespace {

std::vector<std::filesystem::path> ThreadFolders(pid_t process) {
  std::vector<std::filesystem::path> folders;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone);
       !gone && thread != end(thread); thread.increment(gone)) {
    folders.push_back(*thread);
  }
  return folders;
}

}  // namespace

std::vector<pid_t> DescendantsOf(pid_t process) {
  std::vector<pid_t> family = {process};
  for (size_t next = 0; next < family.size(); ++next) {
    for (const std::filesystem::path& thread : ThreadFolders(family[next])) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) family.push_back(child);
    }
  }
  family.erase(family.begin());
  return family;
}

Duration CpuTimeOf(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) return {};
  return std::chrono::seconds(used.tv_sec) + Duration(used.tv_nsec);
}

uint64_t ResidentBytesOf(pid_t process) {
  uint64_t bytes = 0;
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    std::string_view rest = line;
    const std::string_view name = TakeWord(rest);
    if (name == "RssAnon:" || name == "RssShmem:" || name == "VmSwap:")
      bytes += ToInt(TakeWord(rest)).value_or(0) * kKibibyte;
  }
  return bytes;
}

void MoveToCores(pid_t process, const cpu_set_t& cores) {
  for (const std::filesystem::path& thread : ThreadFolders(process)) {
    if (const std::optional<int64_t> id = ToInt(thread.filename().native()))
      sched_setaffinity(static_cast<pid_t>(*id), sizeof cores, &cores);
  }
}

}  // namespace leitai
