#pragma once

#include "cli/args/arguments.h"
#include "cli/job/parcels.h"
#include "worker/agent/program_cache.h"
#include "worker/players/player.h"

namespace leitai {

// What a program needs in order to run inside this command, with no coordinator or worker.
class LoneEngineHost {
 public:
  explicit LoneEngineHost(const Arguments& arguments);

  Parcels& parcels() { return parcels_; }
  const Surroundings& surroundings() const { return surroundings_; }

 private:
  Parcels parcels_;
  ProgramCache programs_;
  Surroundings surroundings_;
};

}  // namespace leitai
