#include "coordinator/core/worker_tally.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/game/types.h"

namespace leitai {
namespace {

// Where every pod has a new name, the later ones are counted together.
constexpr size_t kMostTalliedWorkers = 50'000;

}  // namespace

uint64_t ForfeitsIn(const v1::UnitResult& result) {
  return std::ranges::count_if(result.games(),
                               [](const auto& game) { return IsForfeit(game.reason()); });
}

void WorkerTally::Count(const std::string& worker, const v1::UnitResult& result) {
  const bool has_room =
      totals_.games().size() < kMostTalliedWorkers || totals_.games().contains(worker);
  const std::string name = has_room ? worker : "";
  const uint64_t forfeits = ForfeitsIn(result);
  (*totals_.mutable_games())[name] += result.games_size();
  if (forfeits > 0) (*totals_.mutable_forfeits())[name] += forfeits;
  all_ = {all_.faults + forfeits, all_.games + result.games_size()};
}

FaultCount WorkerTally::CountOf(const std::string& worker) const {
  return {totals_.forfeits().contains(worker) ? totals_.forfeits().at(worker) : 0,
          totals_.games().contains(worker) ? totals_.games().at(worker) : 0};
}

bool WorkerTally::OthersFareWell(const std::string& worker) const {
  const FaultCount own = CountOf(worker);
  return all_.games - own.games >= 10 && 10 * (all_.faults - own.faults) < all_.games - own.games;
}

std::vector<v1::FlaggedWorker> WorkerTally::Flagged() const {
  std::vector<v1::FlaggedWorker> flagged;
  for (const auto& [name, forfeits] : totals_.forfeits()) {
    const FaultCount own = CountOf(name);
    if (name.empty() || !StandsOut(own, all_, totals_.games().size())) continue;
    flagged.emplace_back().set_name(name);
    flagged.back().set_cause(
        fmt::format("{} of its {} games were forfeited, and {} of {} elsewhere", own.faults,
                    own.games, all_.faults - own.faults, all_.games - own.games));
  }
  std::ranges::sort(flagged, {}, &v1::FlaggedWorker::name);
  return flagged;
}

bool WorkerTally::Restore(const std::string& bytes) {
  if (!totals_.ParseFromString(bytes)) return false;
  all_ = {};
  for (const auto& [name, games] : totals_.games()) all_.games += games;
  for (const auto& [name, forfeits] : totals_.forfeits()) all_.faults += forfeits;
  return true;
}

}  // namespace leitai
