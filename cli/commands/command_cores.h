#pragma once

#include "base/system/core_turn.h"
#include "cli/output/print.h"

namespace leitai {

// The cores of a command that computes by itself, and not through workers. It waits for them,
// saying so, and has them while the object lasts.
class CommandCores {
 public:
  explicit CommandCores(const CoreRequest& request) {
    turn_.Take(request, nullptr, [](bool /*for_others*/) { PrintNotice(kWaitingForCores); });
  }

 private:
  CoreTurn turn_;
};

}  // namespace leitai
