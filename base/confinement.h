// What other people's programs are run with.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process.h"

namespace leitai {

struct Confinement {
  // Finds bubblewrap, and fails with the cause if it does not work here.
  absl::Status UseSandbox();

  // Makes `options` start its program so confined. Its environment is added to a clean one. In a
  // sandbox it has no network, and sees the system's own files, `readable`, and `writable`.
  ProcessOptions Apply(ProcessOptions options, const std::vector<std::filesystem::path>& readable,
                       const std::filesystem::path& writable = {}) const;

  // Whether a program so confined can be given this path of the machine's to read.
  bool MayProvide(const std::filesystem::path& path) const;

  // Variables of ours that it gets besides the usual few.
  std::vector<std::string> passed_variables;
  // What each of its processes may allocate; 0 for no limit.
  uint64_t memory_bytes = 0;
  // bubblewrap's path; empty for no sandbox.
  std::filesystem::path sandbox;
  // What a job may ask to see in the sandbox, besides the system's own files.
  std::vector<std::filesystem::path> provided;
};

}  // namespace leitai
