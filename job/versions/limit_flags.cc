#include "job/versions/limit_flags.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/game/time_control.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "leitai/v1/job.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

bool LooksLikeClock(std::string_view text) {
  return text.find_first_of("+/") != std::string_view::npos;
}

Flag LimitFlag(Flag flag) {
  flag.outdates = {kLimitKeys.begin(), kLimitKeys.end()};
  flag.stored = [key = flag.name](const v1::JobSpec& spec) {
    std::vector<std::string> values;
    for (const EnginePair& pair : SharedLimits(spec)) {
      if (pair.key == key) values.push_back(pair.value);
    }
    return values;
  };
  flag.check = [key = flag.name](std::string_view text) {
    v1::Limits unused;
    return SetLimit(key, Trim(text), unused);
  };
  return flag;
}

}  // namespace

const Flags& LimitFlags() {
  static const Flags kFlags = Grouped(
      "Limits",
      {LimitFlag({.name = "depth", .help = "search each move to this depth", .placeholder = "N"}),
       LimitFlag(
           {.name = "nodes", .help = "search this many nodes for each move", .placeholder = "N"}),
       LimitFlag({.name = "movetime",
                  .help = "the time for each move, such as 100ms; with --tc, a cap on it",
                  .placeholder = "TIME"}),
       LimitFlag({.name = "tc",
                  .help = "a clock, in seconds: 10+0.1, or 40/60 for moves in a period",
                  .placeholder = "TC"})});
  return kFlags;
}

absl::Status SetLimit(std::string_view key, std::string_view value, v1::Limits& limits) {
  const bool none = EqualsIgnoreCase(value, "none");
  if (key == "depth") {
    ASSIGN_OR_RETURN(const int64_t depth, none ? 0 : ParseInt(value, 1, kMaxProgramDepth));
    limits.set_depth(depth);
  } else if (key == "nodes") {
    ASSIGN_OR_RETURN(const int64_t nodes, none ? 0 : ParseInt(value, 1, 1'000'000'000'000'000));
    limits.set_nodes(nodes);
  } else if (key == "movetime") {
    limits.clear_move_time();
    if (none) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Duration time, ParseDuration(value));
    if (time < 1ms) return BadInput("{} is less than 1 ms", Quoted(value));
    *limits.mutable_move_time() = ToWire(time);
  } else {
    limits.clear_time_control();
    if (none) return absl::OkStatus();
    ASSIGN_OR_RETURN(const TimeControl control, TimeControl::Parse(value));
    *limits.mutable_time_control() = ToWire(control);
  }
  return absl::OkStatus();
}

v1::Limits CommonLimits(const Arguments& arguments) {
  v1::Limits limits;
  for (const Flag& flag : LimitFlags()) {
    if (const Given* given = arguments.Last(flag))
      SetLimit(flag.name, Trim(given->text), limits).IgnoreError();
  }
  return limits;
}

std::vector<EnginePair> LimitPairs(const v1::Limits& limits) {
  std::vector<EnginePair> pairs;
  if (limits.depth() > 0) pairs.push_back({"depth", std::to_string(limits.depth())});
  if (limits.nodes() > 0) pairs.push_back({"nodes", std::to_string(limits.nodes())});
  if (const Duration time = FromWire(limits.move_time()); time > 0s)
    pairs.push_back({"movetime", ExactTime(time)});
  if (limits.has_time_control()) pairs.push_back({"tc", FromWire(limits.time_control()).Text()});
  return pairs;
}

std::string LimitKeys(const std::vector<EnginePair>& pairs) {
  const std::string text = EngineText{.pairs = pairs}.ToString();
  return text.empty() ? "" : text.substr(1);
}

std::vector<EnginePair> SharedLimits(const v1::JobSpec& spec) {
  if (spec.engines().empty()) return {};
  std::vector<EnginePair> shared = LimitPairs(spec.engines(0).limits());
  for (const v1::Engine& engine : spec.engines()) {
    const std::vector<EnginePair> own = LimitPairs(engine.limits());
    std::erase_if(shared,
                  [&](const EnginePair& pair) { return std::ranges::count(own, pair) == 0; });
  }
  return shared;
}

std::vector<EnginePair> OwnLimits(const v1::JobSpec& spec, const v1::Engine& engine) {
  const std::vector<EnginePair> shared = SharedLimits(spec);
  std::vector<EnginePair> own = LimitPairs(engine.limits());
  std::erase_if(own, [&](const EnginePair& pair) { return std::ranges::count(shared, pair) > 0; });
  return own;
}

absl::StatusOr<v1::Limits> ParseOtherLimits(const std::string& text,
                                            const std::vector<EnginePair>& before) {
  std::vector<EnginePair> pairs = {
      {before.size() == 1 && !LooksLikeClock(text) ? before[0].key : "tc",
       std::string(Trim(text))}};
  if (text.find('=') != std::string::npos) {
    ASSIGN_OR_RETURN(EngineText keys, ParseEngineText("," + text));
    pairs = std::move(keys.pairs);
  }
  v1::Limits limits;
  for (const auto& [key, value] : pairs) {
    if (!IsLimitKey(key)) return BadInput("{} is not depth, nodes, movetime or tc", Quoted(key));
    RETURN_IF_ERROR(SetLimit(key, value, limits));
  }
  return limits;
}

std::vector<std::string> OtherLimitsText(const v1::Limits& limits) {
  const std::vector<EnginePair> pairs = LimitPairs(limits);
  if (pairs.empty()) return {};
  return {pairs.size() == 1 && LooksLikeClock(pairs[0].value) ? pairs[0].value : LimitKeys(pairs)};
}

void ReplaceLimits(const v1::Limits& limits, v1::Engine& engine) {
  if (!std::ranges::equal(LimitPairs(engine.limits()), LimitPairs(limits), {}, &EnginePair::key,
                          &EnginePair::key))
    engine.clear_profile();
  *engine.mutable_limits() = limits;
}

}  // namespace leitai
