// How a program starts and searches, in a form that can be compared between runs and machines.
#pragma once

#include <string>

#include "worker/players/session.h"

namespace leitai {

enum class Observation : uint8_t {
  // The search is left empty if its result may hang on the machine's speed.
  kReference,
  // As that, and it also searches the normal start, where an engine may open a book of its own.
  kReferenceAndStart,
  // The searches get as long as they need.
  kComparison,
};

// Starts the program, and has it make a few short searches. Gives a profile with its name, options,
// messages, search, `resets` and `gives_scores`. An error names the engine.
absl::StatusOr<v1::Profile> Observe(const JobSetup& job, const EngineSetup& engine,
                                    const ProtocolChoice& choice,
                                    const PlayerContext& player_context, Observation purpose);

// How a start differs from the expected one, as far as that is steady; empty if it does not. What
// tells of the machine or of the time is passed over. The text is worded to follow "it".
std::string StartDifference(const v1::Profile& expected, const v1::Profile& seen);

// The same for the searches.
std::string SearchDifference(const v1::Profile& expected, const v1::Profile& seen);

}  // namespace leitai
