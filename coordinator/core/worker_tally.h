#pragma once

#include <string>
#include <vector>

#include "coordinator/stats/outlier.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// The games in a result that an engine forfeited.
uint64_t ForfeitsIn(const v1::UnitResult& result);

// Each worker's games and forfeits in one job.
class WorkerTally {
 public:
  void Count(const std::string& worker, const v1::UnitResult& result);

  // Whether the other workers show that this one's forfeits are not the engines' doing.
  bool OthersFareWell(const std::string& worker) const;

  // Those whose forfeits stand far above the rest's, by name.
  std::vector<v1::FlaggedWorker> Flagged() const;

  std::string Save() const { return totals_.SerializeAsString(); }
  bool Restore(const std::string& bytes);

 private:
  FaultCount CountOf(const std::string& worker) const;

  store::v1::WorkerTally totals_;
  FaultCount all_;
};

}  // namespace leitai
