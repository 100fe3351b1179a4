#include "worker/play/appraisal.h"

#include "worker/play/referee.h"

namespace leitai {

absl::StatusOr<Reply> Appraise(const JobSetup& job, Player& player, const Position& position,
                               const Limits& limits, uint64_t seed) {
  RETURN_IF_ERROR(player.NewGame(position, limits, seed));
  return player.Think({position, limits, limits.clock, Allowance(job, limits)});
}

}  // namespace leitai
