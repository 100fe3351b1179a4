#include "worker/players/program_player.h"

namespace leitai {
namespace {

class ProgramPlayer final : public Player {
 public:
  ProgramPlayer(const JobSetup& job, const EngineSetup& engine, Profile profile,
                Surroundings surroundings)
      : job_(job),
        engine_(engine),
        profile_(std::move(profile)),
        surroundings_(std::move(surroundings)) {}

  absl::Status NewGame(const Position& opening, const Limits& limits, uint64_t /*seed*/) override {
    if (session_ && session_->sound() && !engine_.spec.program().restart()) {
      const absl::Status reset = session_->protocol().NewGame(opening, limits);
      if (reset.ok()) return reset;
      if (!absl::IsUnimplemented(reset)) session_->MarkUnsound();
    }
    session_.reset();
    ASSIGN_OR_RETURN(
        session_, At(engine_.spec.name(), Session::Start(job_, engine_, profile_, surroundings_)));
    Protocol& protocol = session_->protocol();
    absl::Status status = protocol.Greet(job_.startup_timeout);
    if (status.ok()) status = protocol.Configure();
    if (status.ok()) status = protocol.NewGame(opening, limits);
    if (status.ok()) return status;
    session_->MarkUnsound();
    if (IsProgramsFault(status)) status = WithEvidence(status, session_->evidence());
    return {status.code(), fmt::format("{} {}", engine_.spec.name(), MessageOf(status))};
  }

  absl::StatusOr<Reply> Think(const Turn& turn) override {
    ASSIGN_OR_RETURN(Reply reply, session_->Ask(turn));
    // It may be spinning or flooding, while the other engine plays on the same core.
    if (!reply.move) {
      last_evidence_ = session_->evidence();
      session_.reset();
    }
    return reply;
  }

  Evidence evidence() const override { return session_ ? session_->evidence() : last_evidence_; }

 private:
  const JobSetup& job_;
  const EngineSetup& engine_;
  Profile profile_;
  Surroundings surroundings_;
  std::unique_ptr<Session> session_;
  Evidence last_evidence_;
};

}  // namespace

std::unique_ptr<Player> MakeProgramPlayer(const JobSetup& job, const EngineSetup& engine,
                                          const Profile& profile,
                                          const Surroundings& surroundings) {
  return std::make_unique<ProgramPlayer>(job, engine, profile, surroundings);
}

}  // namespace leitai
