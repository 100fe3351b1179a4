#pragma once

#include <atomic>
#include <memory>

#include "worker/players/protocol.h"

namespace leitai {

// How to talk to one program.
struct ProtocolChoice {
  const ProtocolType* protocol = nullptr;
  v1::Dialect dialect;
  // False once it has shown that it cannot be reset.
  bool may_reset = true;
  // Set, for all its processes, once one has used the processor while its opponent thought.
  std::shared_ptr<std::atomic<bool>> works_while_waiting = std::make_shared<std::atomic<bool>>();
};

// One process of a program, in a copy of its own, from its start to its end. Errors are worded to
// follow the engine's name. Once the process has wanted a file that is not its version's, each
// exchange fails. Not thread-safe.
class Session {
 public:
  // Installs the program and starts the process, without a word to it yet. `job` and `engine`
  // must outlive the session.
  static absl::StatusOr<std::unique_ptr<Session>> Start(const JobSetup& job,
                                                        const EngineSetup& engine,
                                                        const ProtocolChoice& choice,
                                                        const PlayerContext& player_context);
  // Asks a sound engine to quit, and then ends it and all that it started.
  ~Session() { Quit(); }

  // Returns whether a sound engine exited when it was asked to. It is then unsound.
  bool Quit();

  // As in Protocol.
  absl::Status Greet(Duration patience);
  absl::Status Configure() { return UnlessFaulty(protocol_->Configure()); }
  absl::Status NewGame(const Position& opening, const Limits& limits) {
    return UnlessFaulty(protocol_->NewGame(opening, limits));
  }
  const Identity& identity() const { return protocol_->identity(); }

  // Gets a move, or the way in which the engine loses. After a loss the session is of no more use.
  absl::StatusOr<Reply> Ask(const Turn& turn);

  // It is then killed without being asked to quit.
  void MarkUnsound() { sound_ = false; }
  bool sound() const { return sound_; }

  // Whether a file that it has read is no longer as its version has it.
  bool HasChangedFiles() const { return installation_->guard().HasChangedFiles(); }

  // As in Installation.
  std::string ForReport(std::string_view text) const { return installation_->ForReport(text); }
  std::string BuildHash() const { return installation_->BuildHash(); }

  Evidence evidence() const;
  bool is_under_wine() const { return installation_->wine().has_value(); }

  // A suspended process resumes as soon as it is told something.
  ProcessWarden& warden() const { return talk_->warden(); }

 private:
  Session() = default;

  absl::Status UnlessFaulty(absl::Status status) const;
  absl::StatusOr<Answer> Listen(const Turn& turn, TimePoint start, Reply& reply);

  v1::Dialect dialect_;
  std::unique_ptr<Installation> installation_;
  std::unique_ptr<Conversation> talk_;
  std::unique_ptr<Protocol> protocol_;
  bool sound_ = true;
  bool has_greeted_ = false;
};

// Whether an error tells of what the program did, and not of us or of the machine.
bool IsProgramsFault(const absl::Status& status);

// Puts the engine's name before an error of a session's.
absl::Status NamedAfter(const EngineSetup& engine, const absl::Status& status);

// Adds the last lines of the exchange and of standard error to an error of the program's.
absl::Status WithEvidence(const absl::Status& status, const Evidence& evidence);

}  // namespace leitai
