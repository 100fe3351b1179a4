// Finds out how a program talks, and proves it, before any game depends on it.
#pragma once

#include <string>
#include <vector>

#include "worker/players/session.h"

namespace leitai {

struct Detection {
  ProtocolChoice choice;
  Identity identity;
  bool gives_scores = false;
};

// Its name, and the keys that would spare the detection: "Sjaak II,
// proto=uci,ranks=1-10,letters=he".
std::string Introduction(std::string_view name, const ProtocolChoice& choice);

// Tries each protocol and dialect that the program's spec allows, until one gives legal moves in
// the probe positions. An error names the engine, and says how far it got.
absl::StatusOr<Detection> DetectProtocol(const JobSetup& job, const EngineSetup& engine,
                                         const PlayerContext& player_context);

// How a program did under one kind of limit.
struct LimitTrial {
  // "depth", "nodes", "move time" or "clock".
  std::string kind;
  // False if the limit does not stop it at all.
  bool stops = false;
  // What is amiss, worded to follow the engine's name; empty if it kept the limit.
  std::string doubt;
  Reply reply;
};

// Tries each kind of limit that the engine has by itself, made small.
absl::StatusOr<std::vector<LimitTrial>> TryLimits(const JobSetup& job, const EngineSetup& engine,
                                                  const ProtocolChoice& choice,
                                                  const PlayerContext& player_context);

// Both of the above. Doubts become warnings, and it is an error if the engine keeps none of its
// limits, or drops one that matters when it is given them together.
absl::StatusOr<Detection> ProbeProgram(const JobSetup& job, const EngineSetup& engine,
                                       const PlayerContext& player_context);

}  // namespace leitai
