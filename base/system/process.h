#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/system/path_tracer.h"
#include "base/system/process_warden.h"
#include "base/time.h"

namespace leitai {

inline constexpr int kExtraDescriptor = 3;

struct ProcessOptions {
  std::filesystem::path program;
  // Begins with the program's own name.
  std::vector<std::string> arguments;
  // NAME=VALUE entries; the child gets no others.
  std::vector<std::string> environment;
  // The working folder; ours if empty.
  std::filesystem::path folder;
  // Gives the child pipes for its three streams. Otherwise it shares our standard error alone.
  bool piped = false;
  // Runs the child under a keeper (keeper.h), so that all that it starts ends with it. Otherwise
  // the child alone is killed when the *thread* that started it ends.
  bool kept = false;
  // It leaves no core file, and is the first that the kernel kills when memory runs out.
  bool is_guest = false;
  // It runs at the lowest priority, and so takes next to no time from games in play.
  bool yields = false;
  // What each of its processes may allocate; 0 for no limit.
  uint64_t memory_bytes = 0;
  // What a kept child and all that it starts may hold together; 0 for no limit.
  uint64_t memory_share = 0;
  // If set, the Landlock rules (landlock.h) under which it runs.
  std::shared_ptr<Descriptor> file_rules;
  // If set, a file that the child gets as kExtraDescriptor.
  std::shared_ptr<Descriptor> extra_file;
  // If set, this hears of each path that the child or its descendants use. The child must be kept,
  // and a guest.
  PathHandler on_path;
};

// Whether `on_path` works here. It does not where ptrace is forbidden, or under a debugger.
bool CanTracePaths();

// Our environment, as ProcessOptions takes it.
std::vector<std::string> CurrentEnvironment();

// The same, without Leitai's own variables, which may hold a token.
std::vector<std::string> EnvironmentWithoutOurs();

// A child process, which never outlives this object or this process. It has a process group of its
// own, so a terminal's Ctrl-C does not reach it. Not thread-safe.
class Process {
 public:
  // Fails with the cause if the program cannot be executed.
  static absl::StatusOr<std::unique_ptr<Process>> Start(const ProcessOptions& options);
  ~Process() { Kill(); }

  // Our ends of the pipes. They do not block.
  int input() const { return input_.get(); }
  int output() const { return output_.get(); }
  int errors() const { return errors_.get(); }
  void CloseInput() { input_.Close(); }

  // The child's id, or its keeper's.
  pid_t pid() const { return pid_; }

  // Only for a kept child.
  ProcessWarden& warden() { return *warden_; }

  // Returns whether the process has ended within `patience`.
  bool Wait(Duration patience);

  // Ends the process at once, and waits for that.
  void Kill();

  // Once it has ended: its status as waitpid gives it. Nothing if its keeper was killed, which is
  // no doing of the child's.
  std::optional<int> wait_status() const { return wait_status_; }

  // Once it has ended: "exited with status 1", "was killed by SIGSEGV".
  std::string Ending() const;

 private:
  Process() = default;

  pid_t pid_ = -1;
  bool ended_ = false;
  std::optional<int> wait_status_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  // A socket to the keeper. Shutting it tells the keeper to end the child.
  Descriptor lifeline_;
  std::unique_ptr<PathTracer> tracer_;
  std::unique_ptr<ProcessWarden> warden_;
};

}  // namespace leitai
