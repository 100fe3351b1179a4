#pragma once

#include "tests/e2e/harness.h"

namespace leitai::test {

// Mounts and a network of the test's own, in which it is root, for as long as the object lasts.
class Namespaces {
 public:
  // `kinds` are flags of unshare: "m" for mounts, and "n" for a network. `setup` is a script.
  Namespaces(const Scratch& scratch, std::string kinds, const std::string& setup)
      : scratch_(scratch),
        kinds_(std::move(kinds)),
        holder_(scratch, fmt::format("unshare -r{} sh -ec {}", kinds_,
                                     ShellWord(setup + "; echo ready; exec sleep 1000"))) {
    if (!Eventually([&] { return !holder_.out().empty() || !holder_.running(); }) ||
        !holder_.running()) {
      throw std::runtime_error("no namespaces: " + holder_.err());
    }
  }

  // A small disk at `folder`.
  static Namespaces WithDisk(const Scratch& scratch, const std::string& folder,
                             const std::string& size) {
    return {scratch, "m",
            fmt::format("mkdir -p {0}; mount -t tmpfs -o size={1} none {0}", folder, size)};
  }

  Command Start(const std::string& line) const {
    std::string flags;
    for (const char kind : kinds_) flags += fmt::format(" -{}", kind);
    return {scratch_, fmt::format("nsenter -t {} -U{} --preserve-credentials --wd=/proc/{}/cwd {}",
                                  holder_.pid(), flags, holder_.pid(), line)};
  }

  // What the line prints, on standard output if it is to succeed and otherwise on both.
  std::string Run(const std::string& line, int status = 0) const {
    Command command = Start(line);
    EXPECT_EQ(command.Wait(), status) << line << "\n" << command.out() << command.err();
    return status == 0 ? command.out() : command.out() + command.err();
  }

  // Takes all the room that is left, with the file `filler`.
  void Fill(const std::string& folder) const {
    Run(fmt::format("sh -c 'cat /dev/zero >>{}/filler'", folder), 1);
  }

 private:
  const Scratch& scratch_;
  std::string kinds_;
  Command holder_;
};

}  // namespace leitai::test
