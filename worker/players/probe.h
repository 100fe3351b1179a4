// Finds out how a program talks, and proves it, before any game depends on it.
#pragma once

#include <string>
#include <vector>

#include "worker/players/session.h"

namespace leitai {

struct Acquaintance {
  Profile profile;
  Identity identity;
};

// Tries each protocol and dialect that the program's spec allows, until one gives legal moves in
// the probe positions. An error names the engine, and says how far it got.
absl::StatusOr<Acquaintance> DetectProfile(const JobSetup& job, const EngineSetup& engine,
                                           const Surroundings& surroundings);

// How a program did under one kind of limit.
struct LimitTrial {
  // "depth", "nodes", "move time" or "clock".
  std::string kind;
  bool moved = false;
  // What is amiss, worded to follow the engine's name; empty if it kept the limit.
  std::string doubt;
  Reply reply;
};

// Tries each kind of limit that the engine has by itself, made small.
absl::StatusOr<std::vector<LimitTrial>> TryLimits(const JobSetup& job, const EngineSetup& engine,
                                                  const Profile& profile,
                                                  const Surroundings& surroundings);

// Both of the above. Doubts become warnings, and it is an error if the engine keeps none of its
// limits.
absl::StatusOr<Acquaintance> ProbeProgram(const JobSetup& job, const EngineSetup& engine,
                                          const Surroundings& surroundings);

}  // namespace leitai
