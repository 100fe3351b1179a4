#include "engine/fit/options.h"

#include <cmath>

#include "base/random.h"

namespace leitai::fit {

Options Options::ForNetwork() {
  return {.score_share = 1, .score_decay = 0.85, .max_positions = 50'000'000};
}

absl::Status Options::Check() const {
  if (!(held_out_share >= 0 && held_out_share < 1))
    return BadInput("the share of games held out must be at least 0 and below 1");
  for (const double share : {score_share, score_decay}) {
    if (!(share >= 0 && share <= 1))
      return BadInput("the scores' share and decay must be from 0 to 1");
  }
  if (!(prior >= 0 && std::isfinite(prior)))
    return BadInput("the prior must be a number of positions, 0 or more");
  if (max_positions < 1 || max_positions > 1'000'000'000)
    return BadInput("a fit takes from 1 to a billion positions");
  if (epochs < 1 || epochs > 1000) return BadInput("a training takes from 1 to 1000 epochs");
  if (learning_rate && !(*learning_rate > 0 && *learning_rate <= 1))
    return BadInput("the learning rate must be above 0, and at most 1");
  return absl::OkStatus();
}

bool Options::HoldsOut(uint64_t identity) const {
  return Random(DeriveSeed(seed, identity)).Fraction() < held_out_share;
}

double Options::Expected(int score, double slope, double later) const {
  return std::lerp(1 / (1 + std::exp(-slope * score)), later, score_decay);
}

}  // namespace leitai::fit
