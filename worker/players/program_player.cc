#include "worker/players/program_player.h"

namespace leitai {
namespace {

class ProgramPlayer final : public Player {
 public:
  ProgramPlayer(const JobSetup& job, const EngineSetup& engine, ProtocolChoice choice,
                Surroundings surroundings)
      : job_(job),
        engine_(engine),
        choice_(std::move(choice)),
        surroundings_(std::move(surroundings)) {}

  absl::Status NewGame(const Position& opening, const Limits& limits, uint64_t /*seed*/) override {
    if (session_ && session_->sound() && !engine_.spec.program().restart()) {
      absl::Status reset = session_->NewGame(opening, limits);
      // After the reset, since that is when it may save what it has learnt.
      if (reset.ok() && !session_->HasChangedFiles()) return reset;
      if (absl::IsInternal(reset)) return Named(reset);
      if (!reset.ok() && !absl::IsUnimplemented(reset)) session_->MarkUnsound();
    }
    session_.reset();
    ASSIGN_OR_RETURN(
        session_, At(engine_.spec.name(), Session::Start(job_, engine_, choice_, surroundings_)));
    absl::Status status = session_->Greet(job_.startup_timeout);
    if (status.ok()) status = session_->Configure();
    if (status.ok()) status = session_->NewGame(opening, limits);
    if (status.ok()) return status;
    session_->MarkUnsound();
    if (IsProgramsFault(status)) status = WithEvidence(status, session_->evidence());
    return Named(status);
  }

  absl::StatusOr<Reply> Think(const Turn& turn) override {
    absl::StatusOr<Reply> reply = session_->Ask(turn);
    if (!reply.ok()) return Named(reply.status());
    // It may be spinning or flooding, while the other engine plays on the same core.
    if (!reply->move) {
      last_evidence_ = session_->evidence();
      session_.reset();
    }
    return reply;
  }

  Evidence evidence() const override { return session_ ? session_->evidence() : last_evidence_; }

 private:
  absl::Status Named(const absl::Status& status) const {
    return {status.code(), fmt::format("{} {}", engine_.spec.name(), MessageOf(status))};
  }

  const JobSetup& job_;
  const EngineSetup& engine_;
  ProtocolChoice choice_;
  Surroundings surroundings_;
  std::unique_ptr<Session> session_;
  Evidence last_evidence_;
};

}  // namespace

std::unique_ptr<Player> MakeProgramPlayer(const JobSetup& job, const EngineSetup& engine,
                                          const ProtocolChoice& choice,
                                          const Surroundings& surroundings) {
  return std::make_unique<ProgramPlayer>(job, engine, choice, surroundings);
}

}  // namespace leitai
