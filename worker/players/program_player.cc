#include "worker/players/program_player.h"

namespace leitai {
namespace {

// A quiet engine still needs a moment to get from its answer to its next read, and may have a
// thread that wakes now and then. It may use this much of each wait, and this much more in all.
constexpr Duration kCpuTimeForEachWait = std::chrono::microseconds(300);
constexpr int kCpuPercentOfEachWait = 3;
constexpr Duration kMaxCpuExcess = 5ms;

class ProgramPlayer final : public Player {
 public:
  ProgramPlayer(const JobSetup& job, const EngineSetup& engine, ProtocolChoice choice,
                PlayerContext player_context)
      : job_(job),
        engine_(engine),
        choice_(std::move(choice)),
        player_context_(std::move(player_context)) {}

  absl::Status NewGame(const Position& opening, const Limits& limits, uint64_t /*seed*/) override {
    if (session_ && session_->sound() && !engine_.spec.program().restart()) {
      absl::Status reset = session_->NewGame(opening, limits);
      // After the reset, since that is when it may save what it has learnt.
      if (reset.ok() && !session_->HasChangedFiles()) return reset;
      if (absl::IsInternal(reset) || absl::IsNotFound(reset) || absl::IsFailedPrecondition(reset))
        return Named(reset);
      if (!reset.ok() && !absl::IsUnimplemented(reset)) session_->MarkUnsound();
    }
    session_.reset();
    ASSIGN_OR_RETURN(
        session_, At(engine_.spec.name(), Session::Start(job_, engine_, choice_, player_context_)));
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

  void BeginWait() override {
    if (*choice_.works_while_waiting) return Suspend();
    if (!session_) return;
    wait_ = {.start = Now()};
    if (short_waits_ < kShortWaitsToMeasure) wait_->cpu_time = session_->warden().CpuTime();
  }

  bool EndWait() override {
    const std::optional<Wait> wait = std::exchange(wait_, std::nullopt);
    if (!wait) return false;
    const Duration waited = Now() - wait->start;
    short_waits_ = waited < kShortWait ? short_waits_ + 1 : 0;
    if (!wait->cpu_time) return false;
    const Duration used = session_->warden().CpuTime() - *wait->cpu_time;
    const Duration allowed = kCpuTimeForEachWait + waited * kCpuPercentOfEachWait / 100;
    cpu_excess_ = std::max(cpu_excess_ + used - allowed, Duration::zero());
    if (cpu_excess_ <= kMaxCpuExcess) return false;
    *choice_.works_while_waiting = true;
    return true;
  }

  void Suspend() override {
    if (session_) session_->warden().Suspend();
  }

  uint64_t resident_bytes() const override {
    return session_ ? session_->warden().ResidentBytes() : 0;
  }

  Evidence evidence() const override { return session_ ? session_->evidence() : last_evidence_; }

 private:
  struct Wait {
    TimePoint start;
    std::optional<Duration> cpu_time;
  };

  // Measuring would slow a game against an opponent that answers at once, and that loses nothing to
  // a busy engine. So it stops after so many short waits in a row, until the next longer one.
  static constexpr Duration kShortWait = std::chrono::microseconds(500);
  static constexpr int64_t kShortWaitsToMeasure = 8;

  absl::Status Named(const absl::Status& status) const { return NamedAfter(engine_, status); }

  const JobSetup& job_;
  const EngineSetup& engine_;
  ProtocolChoice choice_;
  PlayerContext player_context_;
  std::unique_ptr<Session> session_;
  Evidence last_evidence_;
  std::optional<Wait> wait_;
  int64_t short_waits_ = 0;
  Duration cpu_excess_{};
};

}  // namespace

std::unique_ptr<Player> MakeProgramPlayer(const JobSetup& job, const EngineSetup& engine,
                                          const ProtocolChoice& choice,
                                          const PlayerContext& player_context) {
  return std::make_unique<ProgramPlayer>(job, engine, choice, player_context);
}

}  // namespace leitai
