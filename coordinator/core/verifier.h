#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordinator/core/ledger.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// Compares a job's results with a second worker's play of the same units. Replay shows that a game
// was legal; only this shows that the engine would have played it.
class Verifier {
 public:
  void Expect(uint64_t unit, const std::string& worker, const v1::UnitResult& result);

  // Records the comparison in the ledger, and returns whether the two agree.
  bool Compare(uint64_t unit, const std::string& worker, const v1::UnitResult& result,
               Ledger& ledger);

  // The cause for which this machine is to leave the job, if the comparisons single it out: it has
  // differed from two other machines, and more often than it has agreed with any.
  std::optional<std::string> CauseAgainst(const std::string& worker) const;

  // The worker that first played a unit which is expected.
  const std::string& FirstWorker(uint64_t unit) const { return originals_.at(unit).worker; }

 private:
  struct Comparisons {
    uint64_t agreed = 0;
    uint64_t differed = 0;
    // Up to two.
    std::set<std::string> differed_from;
  };

  struct Original {
    std::string worker;
    uint64_t digest;
  };

  std::map<uint64_t, Original> originals_;
  std::map<std::string, Comparisons> comparisons_;
};

}  // namespace leitai
