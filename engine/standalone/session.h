// What the programs share: a protocol's side of a conversation, and the loop around it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"
#include "engine/standalone/configuration.h"

namespace leitai::standalone {

inline constexpr size_t kMaxCommandLength = 64 * kKibibyte;

struct SessionOptions {
  // Sends lines that each end in '\n'. Called from two threads, possibly at once.
  std::function<void(const std::string&)> send;
  // How long a command that needs an idle engine waits before it ends the search.
  Duration patience = 1s;
};

// Destroying it ends any search.
class Session {
 public:
  virtual ~Session() = default;

  // Takes any line. Returns false if it ends the conversation.
  virtual bool Handle(std::string_view line) = 0;

  // Stands in for a line that was longer than kMaxCommandLength.
  virtual void HandleOverlongLine() = 0;

  // No more lines will come.
  virtual void Close() = 0;
};

using SessionFactory = std::unique_ptr<Session> (*)(Configuration, SessionOptions);

// Cuts bytes into lines, which may end in LF, CRLF or CR, and hands them to a session.
class LineFeeder {
 public:
  explicit LineFeeder(Session& session) : session_(session) {}

  // Returns false once the conversation has ended.
  bool Feed(std::string_view bytes);

 private:
  Session& session_;
  std::string line_;
  bool overlong_ = false;
};

// A program's whole `main`: talks on the standard streams until told to end or the input closes.
int RunProgram(const GameType& game, SessionFactory make_session, int argc, char** argv);

}  // namespace leitai::standalone
