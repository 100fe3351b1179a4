#pragma once

#include <poll.h>
#include <unistd.h>

#include "base/system/process.h"
#include "tests/support/games.h"

namespace leitai::test {

// One of our engine programs, as a real process. What does not come in time fails the test.
class EngineProgram {
 public:
  explicit EngineProgram(const std::string& name, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), name);
    process_ =
        Must(Process::Start({.program = BuiltPath(name), .arguments = arguments, .piped = true}));
  }

  // Adds the last line's end.
  void Send(const std::string& lines) {
    const std::string text = lines + "\n";
    for (std::string_view rest = text; !rest.empty();) {
      Await(process_->input(), POLLOUT);
      const ssize_t count = write(process_->input(), rest.data(), rest.size());
      if (count < 0) throw std::runtime_error(ErrnoText());
      rest.remove_prefix(count);
    }
  }

  std::string Line() {
    std::string line;
    for (char c = 0; c != '\n'; line += c) {
      Await(process_->output(), POLLIN);
      if (read(process_->output(), &c, 1) != 1) throw std::runtime_error("the output ended");
    }
    line.pop_back();
    return line;
  }

  // Sends, and gives all up to the first line that starts with `last`.
  std::string Ask(const std::string& lines, std::string_view last = "") {
    Send(lines);
    std::string text;
    for (std::string line = Line();; line = Line()) {
      text += line;
      if (line.starts_with(last)) return text;
      text += '\n';
    }
  }

  void CloseInput() { process_->CloseInput(); }
  std::string Ending() { return process_->Wait(60s) ? process_->Ending() : "is still running"; }

 private:
  static void Await(int fd, int16_t event) {
    pollfd wanted{.fd = fd, .events = event};
    if (poll(&wanted, 1, 60'000) != 1) throw std::runtime_error("the program does not respond");
  }

  std::unique_ptr<Process> process_;
};

}  // namespace leitai::test
