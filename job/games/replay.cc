#include "job/games/replay.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/files.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/game/adjudication.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr size_t kMaxEvidenceBytes = 64 * kKibibyte;

// Whether the engine to move could lose in this way, with the game still going.
bool CanLoseBy(std::string_view reason, const EngineSetup& engine) {
  if (reason == kTimeForfeit) return engine.limits.timed();
  return engine.is_program() && (IsForfeit(reason) || reason == kResignation);
}

absl::Status FaultOfMove(const Position& position, std::string_view word) {
  RETURN_IF_ERROR(position.ParseMove(word).status());
  return BadInput("{} is not written in the usual way", Quoted(word));
}

}  // namespace

absl::Status Replay(const JobSetup& job, const Opening& opening, const v1::GameRecord& record) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, job.game->Open(opening));
  std::string_view moves = record.moves();
  if (record.fen() != opening.fen || !moves.starts_with(opening.moves) ||
      std::cmp_not_equal(record.opening_plies(), position->plies())) {
    return BadInput("it does not start from its opening");
  }
  moves.remove_prefix(opening.moves.size());
  const int played = record.figures().nanos_size();
  if (!FiguresAreSound(record.figures(), played) ||
      record.detail().size() + record.exchange().size() + record.errors().size() >
          kMaxEvidenceBytes) {
    return BadInput("its figures or its logs are out of bounds");
  }

  if (record.has_clock_scale() != job.spec.timing().scale_clock() ||
      (record.has_clock_scale() && !(record.clock_scale() > 0 && record.clock_scale() < 1000))) {
    return BadInput("its clock is not scaled as the job says");
  }

  position->Reserve(std::min(played, kMaxGamePlies));
  Adjudicator adjudicator(job.adjudication);
  for (int index = 0; index < played; ++index) {
    if (position->OutcomeIfMovable().over() || adjudicator.Adjudicate(*position).over())
      return BadInput("it goes on after the game is over");
    const bool spaced = moves.starts_with(' ');
    if (spaced) moves.remove_prefix(1);
    const std::optional<Move> move =
        spaced == (position->plies() > 0) ? position->TakeMove(moves) : std::nullopt;
    if (!move) return FaultOfMove(*position, moves.substr(0, moves.find(' ')));
    if (job.adjudication.uses_scores())
      adjudicator.Note(position->turn(), FiguresAt(record.figures(), index).score);
    position->Play(*move);
  }
  if (!moves.empty()) return BadInput("it has more moves than times");

  Outcome outcome = adjudicator.Judge(*position);
  const uint32_t mover = position->turn() == kFirst ? record.first() : record.second();
  if (!outcome.over() && CanLoseBy(record.reason(), job.engines.at(mover))) {
    outcome = LossFor(position->turn(), record.reason());
  }
  if (!outcome.over() || outcome != Outcome{FromWire(record.result()), record.reason()}) {
    return BadInput("it claims {} by {}, but its moves give {}",
                    ResultText(FromWire(record.result())), Quoted(record.reason()),
                    ResultText(outcome.result));
  }
  return absl::OkStatus();
}

}  // namespace leitai
