#pragma once

#include <map>
#include <optional>
#include <string>

#include "coordinator/core/ledger.h"

namespace leitai {

// Compares a job's results with a second worker's play of the same units. Replay shows that a game
// was legal; only this shows that the engine would have played it.
class Verifier {
 public:
  void Expect(uint64_t unit, const std::string& worker, const v1::UnitResult& result);

  // Records the comparison in the ledger, and returns whether the two agree.
  bool Compare(uint64_t unit, const std::string& worker, const v1::UnitResult& result,
               Ledger& ledger);

 private:
  struct Original {
    std::string worker;
    uint64_t digest;
  };

  std::map<uint64_t, Original> originals_;
};

}  // namespace leitai
