#include "worker/players/session.h"

#include <algorithm>

#include "base/text.h"

namespace leitai {
namespace {

std::string LastLines(std::string_view title, std::string_view text) {
  constexpr size_t kShown = 8;
  const std::vector<std::string_view> lines = Words(text, "\n");
  std::string shown = lines.empty() ? "" : fmt::format("\n  {}:", title);
  for (size_t i = lines.size() - std::min(lines.size(), kShown); i < lines.size(); ++i) {
    shown += fmt::format("\n    {}", lines[i]);
  }
  return shown;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Session>> Session::Start(const JobSetup& job,
                                                        const EngineSetup& engine,
                                                        const ProtocolChoice& choice,
                                                        const PlayerContext& player_context) {
  std::unique_ptr<Session> session(new Session);
  session->dialect_ = choice.dialect;
  ASSIGN_OR_RETURN(session->installation_,
                   player_context.installer->Install(engine.spec.program(), player_context.stop));
  ASSIGN_OR_RETURN(const ProcessOptions options,
                   session->installation_->StartOptions(player_context.memory));
  auto talk = Conversation::Start(options, player_context, engine.spec.name());
  if (!talk.ok()) {
    return session->UnlessFaulty(
        {talk.status().code(), session->ForReport(MessageOf(talk.status()))});
  }
  session->talk_ = *std::move(talk);
  session->protocol_ = choice.protocol->make(
      {*session->talk_, job, engine, session->dialect_, *session->installation_, choice.may_reset});
  return session;
}

absl::Status Session::UnlessFaulty(absl::Status status) const {
  absl::Status fault = installation_->guard().fault();
  if (talk_) fault.Update(talk_->transcript_failure());
  return fault.ok() || absl::IsCancelled(status) ? status : fault;
}

absl::Status Session::Greet(Duration patience) {
  absl::Status status = UnlessFaulty(protocol_->Greet(patience));
  has_greeted_ = status.ok();
  return status;
}

Evidence Session::evidence() const {
  const Evidence evidence = talk_->evidence();
  const std::string advice =
      is_under_wine() && !has_greeted_ ? installation_->wine()->StartAdvice() : "";
  return {ForReport(evidence.exchange), ForReport(evidence.errors) + advice};
}

bool Session::Quit() {
  if (!protocol_ || !std::exchange(sound_, false)) return false;
  protocol_->Quit();
  return talk_->Dismiss();
}

absl::StatusOr<Reply> Session::Ask(const Turn& turn) {
  sound_ = false;
  warden().Resume();
  Reply reply;
  absl::StatusOr<Answer> answer = Answer{};
  const absl::Status ready = protocol_->Synchronize();
  if (ready.ok()) {
    talk_->ForgetHeard();
    protocol_->Go(turn);
    const TimePoint start = Now();
    answer = Listen(turn, start, reply);
    reply.time = std::max((answer.ok() ? talk_->heard_at() : Now()) - start, Duration::zero());
  }
  absl::Status status = UnlessFaulty(ready.ok() ? answer.status() : ready);
  if (!status.ok()) {
    if (!IsProgramsFault(status)) return status;
    const bool late = ready.ok() && absl::IsDeadlineExceeded(status);
    reply.loss = absl::IsUnavailable(status)   ? kCrash
                 : late && turn.limits.timed() ? kTimeForfeit
                                               : kHang;
    reply.detail = late ? fmt::format("did not move within {}", DurationText(turn.allowance))
                        : MessageOf(status);
    if (late && !turn.limits.timed()) reply.detail += " (--move-timeout)";
  } else if (answer->kind == Answer::Kind::kResigns) {
    reply.loss = kResignation;
  } else if (answer->kind == Answer::Kind::kNoMove) {
    reply.loss = kIllegalMove;
    reply.detail = fmt::format("said {} though it has moves", Quoted(answer->text));
  } else if (const absl::StatusOr<Move> move = protocol_->ReadMove(turn.position, answer->text);
             move.ok()) {
    reply.move = *move;
    sound_ = true;
  } else {
    reply.loss = kIllegalMove;
    reply.detail = fmt::format("played {}: {}", Quoted(answer->text), MessageOf(move.status()));
  }
  return reply;
}

absl::StatusOr<Answer> Session::Listen(const Turn& turn, TimePoint start, Reply& reply) {
  const TimePoint deadline = start + turn.allowance;
  TimePoint hurry = turn.limits.move_time ? start + *turn.limits.move_time : TimePoint::max();
  for (bool asked_again = false;;) {
    const absl::StatusOr<std::string_view> line = talk_->Hear(std::min(hurry, deadline));
    if (absl::IsDeadlineExceeded(line.status()) && hurry < deadline) {
      hurry = TimePoint::max();
      protocol_->Hurry();
      continue;
    }
    RETURN_IF_ERROR(line.status());
    std::optional<Answer> answer = protocol_->Hear(*line, turn.position, reply);
    if (turn.notes_choices && !reply.pv.empty())
      NoteChoice({reply.pv.front(), reply.figures, talk_->heard_at() - start}, reply.choices);
    if (!answer) continue;
    if (answer->kind != Answer::Kind::kNoMove || std::exchange(asked_again, true) ||
        !protocol_->GoAgain(turn)) {
      return *std::move(answer);
    }
    reply = {};
  }
}

bool IsProgramsFault(const absl::Status& status) {
  return absl::IsDeadlineExceeded(status) || absl::IsUnavailable(status) ||
         absl::IsResourceExhausted(status);
}

absl::Status NamedAfter(const EngineSetup& engine, const absl::Status& status) {
  // These are whole sentences already.
  if (status.ok() || absl::IsFailedPrecondition(status) ||
      status.message().substr(0, 7) == "cannot ") {
    return At(engine.spec.name(), status);
  }
  return {status.code(), fmt::format("{} {}", engine.spec.name(), MessageOf(status))};
}

absl::Status WithEvidence(const absl::Status& status, const Evidence& evidence) {
  return {status.code(), MessageOf(status) + LastLines("the last lines", evidence.exchange) +
                             LastLines("its standard error", evidence.errors)};
}

}  // namespace leitai
