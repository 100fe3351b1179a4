#include "worker/play/pair.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/openings.h"
#include "job/spec/seeds.h"
#include "job/spec/setup.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"
#include "worker/play/stall_detector.h"

namespace leitai {

absl::StatusOr<Opening> OpeningFor(const JobSetup& job, const v1::PairTask& task,
                                   v1::UnitResult& result) {
  if (!task.has_opening_seed()) return FromWire(task.opening());
  ASSIGN_OR_RETURN(
      const DrawnOpening drawn,
      GenerateOpening(*job.game, task.opening_seed(), job.spec.openings().generated().plies()));
  result.set_opening_draw(drawn.draw);
  return drawn.opening;
}

absl::StatusOr<v1::UnitResult> PlayPair(const JobSetup& job, const v1::PairTask& task,
                                        const PlayerSource& players, StallDetector& stall_detector,
                                        std::optional<double> clock_scale) {
  if (std::max(task.engine(), task.opponent()) >= job.engines.size() ||
      task.engine() == task.opponent()) {
    return Broken("a lease names engines that its job does not have");
  }
  v1::UnitResult result;
  ASSIGN_OR_RETURN(const Opening opening, OpeningFor(job, task, result));
  const auto seat = [&](uint32_t engine) {
    return Seat{static_cast<int>(engine), &players(static_cast<int>(engine))};
  };
  std::array<Seat, 2> seats = {seat(task.engine()), seat(task.opponent())};
  for (int game = 0; game < 2; ++game) {
    ASSIGN_OR_RETURN(*result.add_games(), PlayGame(job, seats, opening, GameSeed(task, game),
                                                   stall_detector, clock_scale));
    std::swap(seats[0], seats[1]);
  }
  return result;
}

}  // namespace leitai
