// The limits of a search, as flags for all engines and as keys of one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/versions/engine_text.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// --depth, --nodes, --movetime and --tc.
const Flags& LimitFlags();

// `key` is one of kLimitKeys. "none" lifts a limit that the job gives all engines.
absl::Status SetLimit(std::string_view key, std::string_view value, v1::Limits& limits);

// Those that the flags give.
v1::Limits CommonLimits(const Arguments& arguments);

// As an engine's own keys: depth=4 and tc=10+0.1.
std::vector<EnginePair> LimitPairs(const v1::Limits& limits);
// "depth=4,tc=10+0.1".
std::string LimitKeys(const std::vector<EnginePair>& pairs);

// Those that every engine of the job has, and those of one engine that the others do not all have.
std::vector<EnginePair> SharedLimits(const v1::JobSpec& spec);
std::vector<EnginePair> OwnLimits(const v1::JobSpec& spec, const v1::Engine& engine);

// Limits for a later step of a workflow: keys, or a clock, or else a new value for the one limit in
// `before`. OtherLimitsText writes them back, as no value or one.
absl::StatusOr<v1::Limits> ParseOtherLimits(const std::string& text,
                                            const std::vector<EnginePair>& before);
std::vector<std::string> OtherLimitsText(const v1::Limits& limits);

// Keeps the engine's profile only if it was tried with these kinds of limit.
void ReplaceLimits(const v1::Limits& limits, v1::Engine& engine);

}  // namespace leitai
