#include "worker/play/referee.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/adjudication.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/spec/seeds.h"
#include "job/spec/setup.h"
#include "proto/wire/convert.h"

namespace leitai {

Duration Allowance(const JobSetup& job, const Limits& limits) {
  if (!limits.timed()) return job.move_timeout;
  return job.margin + limits.time_for_move();
}

namespace {

// Gives nothing if one engine took processor time from the other's move.
absl::StatusOr<std::optional<v1::GameRecord>> TryGame(const JobSetup& job,
                                                      const std::array<Seat, 2>& seats,
                                                      const Opening& opening, uint64_t seed,
                                                      StallDetector& stall_detector,
                                                      std::optional<double> clock_scale) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, job.game->Open(opening));
  v1::GameRecord record;
  record.set_first(seats[kFirst].engine);
  record.set_second(seats[kSecond].engine);
  record.set_fen(opening.fen);
  record.set_opening_plies(position->plies());
  if (clock_scale) record.set_clock_scale(*clock_scale);
  std::array<Limits, 2> limits;
  for (const Side side : kSides) {
    limits[side] = Scaled(job.engines[seats[side].engine].limits, clock_scale.value_or(1));
    RETURN_IF_ERROR(seats[side].player->NewGame(*position, limits[side], PlayerSeed(seed, side)));
  }

  const int64_t stalls = stall_detector.stalls();
  Adjudicator adjudicator(job.adjudication);
  Outcome outcome;
  while (!(outcome = adjudicator.Judge(*position)).over()) {
    const Side side = position->turn();
    const Turn turn{*position, limits[side], limits[Other(side)].clock,
                    Allowance(job, limits[side])};
    Player& waiting = *seats[Other(side)].player;
    if (turn.limits.timed()) waiting.BeginWait();
    absl::StatusOr<Reply> thought = seats[side].player->Think(turn);
    if (turn.limits.timed() && waiting.EndWait() && thought.ok()) return std::nullopt;
    ASSIGN_OR_RETURN(Reply reply, std::move(thought));
    if (reply.move && turn.limits.timed() && reply.time > turn.allowance) {
      reply = {.loss = kTimeForfeit,
               .detail = fmt::format("took {} when it had {}, with the margin",
                                     DurationText(reply.time), DurationText(turn.allowance))};
    }
    if (!reply.move) {
      // A stall on an earlier move counts too: it ran down the clock.
      if ((reply.loss == kTimeForfeit || reply.loss == kHang) &&
          stall_detector.stalls() != stalls) {
        return absl::AbortedError("a deadline was missed after the worker had been suspended");
      }
      outcome = LossFor(side, reply.loss);
      if (IsForfeit(reply.loss)) {
        Evidence evidence = seats[side].player->evidence();
        record.set_detail(job.engines[seats[side].engine].spec.name() + " " + reply.detail);
        record.set_exchange(std::move(evidence.exchange));
        record.set_errors(std::move(evidence.errors));
      }
      break;
    }
    if (limits[side].clock) limits[side].clock->Charge(reply.time);
    AppendFigures(reply.figures, reply.time, *record.mutable_figures());
    adjudicator.Note(side, reply.figures.score);
    position->Play(*reply.move);
  }
  record.set_moves(position->MovesText());
  record.set_result(ToWire(outcome.result));
  record.set_reason(std::string(outcome.reason));
  return record;
}

}  // namespace

absl::StatusOr<v1::GameRecord> PlayGame(const JobSetup& job, const std::array<Seat, 2>& seats,
                                        const Opening& opening, uint64_t seed,
                                        StallDetector& stall_detector,
                                        std::optional<double> clock_scale) {
  // Each engine can spoil only one try, since it is then suspended while it waits.
  while (true) {
    ASSIGN_OR_RETURN(std::optional<v1::GameRecord> record,
                     TryGame(job, seats, opening, seed, stall_detector, clock_scale));
    if (record) return *std::move(record);
  }
}

}  // namespace leitai
