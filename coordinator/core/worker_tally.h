#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "job/stats/elo.h"
#include "job/stats/outlier.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// The games in a result that an engine forfeited.
uint64_t ForfeitsIn(const v1::UnitResult& result);

// Each worker's games and forfeits in one job, and what they say of the machines. Where a method
// takes `machines`, that also counts those that are in the job and have no unit here yet.
class WorkerTally {
 public:
  // Machines whose forfeits may be their own doing, though that is not yet shown.
  struct Suspects {
    std::vector<std::string> names;
    // Their pairs that had a forfeit.
    Pentanomial forfeited{};
  };

  void Count(const std::string& worker, const v1::UnitResult& result, bool repeat);

  bool has_forfeits() const { return games_.faults > 0; }
  bool Has(const std::string& worker) const { return totals_.games().contains(worker); }
  size_t size() const { return totals_.games().size(); }

  // Each of the few single machines that are furthest above the rest, and all those together on
  // which most units are forfeited, if a good part of the fleet does far better.
  std::vector<Suspects> FindSuspects(uint64_t machines) const;

  // The causes, by name, for which machines are to leave the job. As the job ends there is no more
  // evidence to wait for, and one last look takes less.
  std::map<std::string, std::string> FindOutliers(bool job_ends) const;

  // Those whose forfeits stand far above the rest's, by name.
  std::vector<v1::FlaggedWorker> Flagged() const;

  std::string Save() const { return totals_.SerializeAsString(); }
  bool Restore(const std::string& bytes);

 private:
  using NamedCount = std::pair<std::string, FaultCount>;

  FaultCount GamesOf(const std::string& worker) const;
  // The units of the workers that have any with a forfeit, by falling rate.
  std::vector<NamedCount> WorstFirst() const;
  void AddSuspect(const std::string& worker, Suspects& suspects) const;
  // `group` is the games of all who are blamed with this worker.
  std::string CauseAgainst(const std::string& worker, FaultCount group) const;

  store::v1::WorkerTally totals_;
  FaultCount games_;
  FaultCount units_;
};

}  // namespace leitai
