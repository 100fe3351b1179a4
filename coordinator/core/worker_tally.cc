#include "coordinator/core/worker_tally.h"

#include <algorithm>
#include <functional>
#include <span>

#include <fmt/format.h>

#include "engine/game/types.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// Where every pod has a new name, the later ones are counted together.
constexpr size_t kMaxTalliedWorkers = 50'000;
constexpr size_t kMaxSingleSuspects = 8;
// How seldom chance must single out a worker, in one look. For one on which most games are
// forfeited, a short job's end is enough.
constexpr double kFlagLevel = 0.001;
constexpr double kFlagLevelForMostGames = 0.1;

}  // namespace

uint64_t ForfeitsIn(const v1::UnitResult& result) {
  return std::ranges::count_if(result.games(),
                               [](const auto& game) { return IsForfeit(game.reason()); });
}

void WorkerTally::Count(const std::string& worker, const v1::UnitResult& result, bool repeat) {
  const std::string name = size() < kMaxTalliedWorkers || Has(worker) ? worker : "";
  const uint64_t forfeits = ForfeitsIn(result);
  (*totals_.mutable_games())[name] += result.games_size();
  if (forfeits > 0) (*totals_.mutable_forfeits())[name] += forfeits;
  games_ = games_ + FaultCount{forfeits, static_cast<uint64_t>(result.games_size())};
  if (repeat) return;
  store::v1::UnitTally& units = (*totals_.mutable_units())[name];
  units.set_played(units.played() + 1);
  ++units_.trials;
  if (forfeits == 0) return;
  units.set_forfeited(units.forfeited() + 1);
  ++units_.faults;
  if (result.games_size() != 2) return;
  units.mutable_forfeited_pentanomial()->Resize(Pentanomial().size(), 0);
  ++(*units
          .mutable_forfeited_pentanomial())[HalfPoints(FromWire(result.games(0).result()), kFirst) +
                                            HalfPoints(FromWire(result.games(1).result()),
                                                       kSecond)];
}

FaultCount WorkerTally::GamesOf(const std::string& worker) const {
  return {totals_.forfeits().contains(worker) ? totals_.forfeits().at(worker) : 0,
          Has(worker) ? totals_.games().at(worker) : 0};
}

std::vector<WorkerTally::NamedCount> WorkerTally::WorstFirst() const {
  std::vector<NamedCount> workers;
  for (const auto& [name, forfeits] : totals_.forfeits()) {
    if (const auto units = totals_.units().find(name);
        !name.empty() && units != totals_.units().end())
      workers.emplace_back(name, FaultCount{units->second.forfeited(), units->second.played()});
  }
  std::ranges::sort(workers, {}, [](const NamedCount& worker) {
    return std::pair<double, const std::string&>(-worker.second.rate(), worker.first);
  });
  return workers;
}

void WorkerTally::AddSuspect(const std::string& worker, Suspects& suspects) const {
  suspects.names.push_back(worker);
  const auto& pairs = totals_.units().at(worker).forfeited_pentanomial();
  for (int i = 0; i < std::min<int>(pairs.size(), suspects.forfeited.size()); ++i)
    suspects.forfeited[i] += pairs[i];
}

std::vector<WorkerTally::Suspects> WorkerTally::FindSuspects(uint64_t machines) const {
  std::vector<Suspects> found;
  if (machines < 2) return found;
  std::vector<NamedCount> workers = WorstFirst();
  Suspects together;
  FaultCount group;
  for (const auto& [name, units] : workers) {
    if (units.rate() < 0.5) break;
    AddSuspect(name, together);
    group = group + units;
  }
  if (together.names.size() > 1 && 4 * together.names.size() <= 3 * machines &&
      IsFarAbove(group, units_)) {
    found.push_back(std::move(together));
  }
  std::ranges::stable_sort(workers, std::greater(),
                           [](const NamedCount& worker) { return worker.second.faults; });
  for (const auto& [name, units] : workers) {
    if (found.size() < kMaxSingleSuspects && IsFarAbove(units, units_))
      AddSuspect(name, found.emplace_back());
  }
  return found;
}

std::map<std::string, std::string> WorkerTally::FindOutliers(bool job_ends) const {
  const std::vector<NamedCount> workers = WorstFirst();
  std::vector<FaultCount> counts(workers.size());
  std::ranges::transform(workers, counts.begin(), &NamedCount::second);
  const auto outliers = std::span(workers).first(CountOutliers(counts, units_, size()));
  FaultCount group;
  for (const auto& [name, units] : outliers) group = group + GamesOf(name);
  std::map<std::string, std::string> causes;
  for (const auto& [name, units] : outliers) causes[name] = CauseAgainst(name, group);
  if (!causes.empty() || !job_ends) return causes;
  for (const auto& [name, units] : workers) {
    const FaultCount own = GamesOf(name);
    if (StandsOut(own, games_, size(), own.rate() > 0.5 ? kFlagLevelForMostGames : kFlagLevel))
      causes[name] = CauseAgainst(name, own);
  }
  return causes;
}

std::string WorkerTally::CauseAgainst(const std::string& worker, FaultCount group) const {
  const FaultCount own = GamesOf(worker);
  return fmt::format("{} of its {} games were forfeited, and {} of {} elsewhere", own.faults,
                     own.trials, (games_ - group).faults, (games_ - group).trials);
}

std::vector<v1::FlaggedWorker> WorkerTally::Flagged() const {
  std::vector<v1::FlaggedWorker> flagged;
  for (const auto& [name, forfeits] : totals_.forfeits()) {
    if (name.empty() || !StandsOut(GamesOf(name), games_, size(), kFlagLevel)) continue;
    flagged.emplace_back().set_name(name);
    flagged.back().set_cause(CauseAgainst(name, GamesOf(name)));
  }
  std::ranges::sort(flagged, {}, &v1::FlaggedWorker::name);
  return flagged;
}

bool WorkerTally::Restore(const std::string& bytes) {
  if (!totals_.ParseFromString(bytes)) return false;
  games_ = units_ = {};
  for (const auto& [name, games] : totals_.games()) games_ = games_ + GamesOf(name);
  for (const auto& [name, units] : totals_.units())
    units_ = units_ + FaultCount{units.forfeited(), units.played()};
  return true;
}

}  // namespace leitai
