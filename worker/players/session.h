#pragma once

#include <memory>

#include "worker/players/protocol.h"

namespace leitai {

// How to talk to one program.
struct Profile {
  const ProtocolType* protocol = nullptr;
  v1::Dialect dialect;
};

// One process of a program, from its start to its end. Errors are worded to follow the engine's
// name. Not thread-safe.
class Session {
 public:
  // Installs the program and starts the process, without a word to it yet. `job` and `engine`
  // must outlive the session.
  static absl::StatusOr<std::unique_ptr<Session>> Start(const JobSetup& job,
                                                        const EngineSetup& engine,
                                                        const Profile& profile,
                                                        const Surroundings& surroundings);
  // Asks a sound engine to quit, and then ends it and all that it started.
  ~Session() { Quit(); }

  // Returns whether a sound engine exited when it was asked to. It is then unsound.
  bool Quit();

  Protocol& protocol() { return *protocol_; }

  // Gets a move, or the way in which the engine loses. After a loss the session is of no more use.
  absl::StatusOr<Reply> Ask(const Turn& turn);

  // It is then killed without being asked to quit.
  void MarkUnsound() { sound_ = false; }
  bool sound() const { return sound_; }

  Evidence evidence() const { return talk_->evidence(); }

 private:
  Session() = default;

  absl::StatusOr<Answer> Listen(const Turn& turn, TimePoint start, Reply& reply);

  v1::Dialect dialect_;
  Installation installation_;
  std::unique_ptr<Conversation> talk_;
  std::unique_ptr<Protocol> protocol_;
  bool sound_ = true;
};

// Whether an error tells of what the program did, and not of us or of the machine.
bool IsProgramsFault(const absl::Status& status);

// Adds the last lines of the exchange and of standard error to an error of the program's.
absl::Status WithEvidence(const absl::Status& status, const Evidence& evidence);

}  // namespace leitai
