#include "cli/output/forecast.h"

#include <algorithm>
#include <cmath>

#include "job/spec/setup.h"

namespace leitai {
namespace {

constexpr Duration kLongJob = 60s;
// A rate is taken over at least this long.
constexpr Duration kMinRateTime = 3s;

// Nothing if something but time may end its searches.
std::optional<double> SecondsForAGame(const JobSetup& setup) {
  // Engines leave some of their clocks unused.
  constexpr double kClockUsed = 0.85;
  const int limit = setup.adjudication.max_plies;
  const int usual = setup.game->type().usual_plies;
  const double moves = (limit > 0 ? std::min(limit, usual) : usual) / 2.0;
  double seconds = 0;
  for (const EngineSetup& engine : setup.engines) {
    const Limits& limits = engine.limits;
    if (!limits.timed() || limits.depth || limits.nodes) return std::nullopt;
    double own = limits.move_time ? moves * Seconds(*limits.move_time) : INFINITY;
    if (limits.clock) {
      const TimeControl& control = limits.clock->control();
      const double periods = control.period_moves > 0 ? moves / control.period_moves : 1;
      own = std::min(
          own, kClockUsed * (periods * Seconds(control.base) + moves * Seconds(control.increment)));
    }
    seconds += 2 * own / setup.engines.size();
  }
  return seconds;
}

Duration Bounded(double seconds) { return FromSeconds(std::min(std::ceil(seconds), 1e9)); }

}  // namespace

std::optional<Duration> Forecast::Note(const v1::Job& job, const Extent& extent, TimePoint now) {
  if (is_given_) return std::nullopt;
  const bool counts_games = extent.games_left > 0;
  const uint64_t done = counts_games ? job.games() : extent.done;
  const uint64_t left = counts_games ? extent.games_left : extent.left;
  std::optional<Duration> time;
  if (!has_tried_clocks_ && left > 0 &&
      (counts_games || (extent.noun == "game" && job.planned_games() > 0)))
    time = ByClocks(job, left);
  if (done > 0 && (!start_ || done < start_->second)) start_ = {now, done};
  if (!time && start_ && done > start_->second && now - start_->first >= kMinRateTime)
    time = Bounded(left * Seconds(now - start_->first) / (done - start_->second));
  is_given_ = time > kLongJob;
  return is_given_ ? time : std::nullopt;
}

std::optional<Duration> Forecast::ByClocks(const v1::Job& job, uint64_t games) {
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  const std::optional<double> seconds = setup.ok() ? SecondsForAGame(*setup) : std::nullopt;
  const int slots = seconds ? slots_() : 0;
  // With no worker yet, it asks again.
  has_tried_clocks_ = !seconds || slots > 0;
  if (!seconds || slots == 0) return std::nullopt;
  const double pairs_at_once = std::max(slots / setup->threads(), 1);
  return Bounded(2 * *seconds * std::ceil(games / 2.0 / pairs_at_once));
}

}  // namespace leitai
