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
// name. A process may read its script and its files at any time, so once one that runs from the
// originals sees them change, nothing that it does counts: each exchange fails with Aborted. Not
// thread-safe.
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

  // As in Protocol.
  absl::Status Greet(Duration patience) { return UnlessChanged(protocol_->Greet(patience)); }
  absl::Status Configure() { return UnlessChanged(protocol_->Configure()); }
  absl::Status NewGame(const Position& opening, const Limits& limits) {
    return UnlessChanged(protocol_->NewGame(opening, limits));
  }
  const Identity& identity() const { return protocol_->identity(); }

  // Gets a move, or the way in which the engine loses. After a loss the session is of no more use.
  absl::StatusOr<Reply> Ask(const Turn& turn);

  // It is then killed without being asked to quit.
  void MarkUnsound() { sound_ = false; }
  bool sound() const { return sound_; }

  Evidence evidence() const { return talk_->evidence(); }

 private:
  explicit Session(const v1::Program& program) : program_(program) {}

  absl::Status UnlessChanged(absl::Status status) const;
  absl::StatusOr<Answer> Listen(const Turn& turn, TimePoint start, Reply& reply);

  const v1::Program& program_;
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
