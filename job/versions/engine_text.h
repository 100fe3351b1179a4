// How users write an engine: "SOURCE,key=value,...", with {a,b} for a sweep.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace leitai {

struct EnginePair {
  std::string key;
  std::string value;

  bool operator==(const EnginePair&) const = default;
};

struct EngineText {
  // The last value for a key; empty if there is none.
  std::string Find(std::string_view key) const;

  // What ParseEngineText reads back as this, and ExpandSweeps leaves alone.
  std::string ToString() const;

  // A built-in engine's name, or a program.
  std::string source;
  std::vector<EnginePair> pairs;
};

// Expands {a,b} and {1..4} as a shell would, up to a limit. Escapes stay in.
absl::StatusOr<std::vector<std::string>> ExpandSweeps(std::string_view text);

// A backslash keeps a comma, a brace or a backslash from having its meaning. The runner's own keys
// come back in lower case.
absl::StatusOr<EngineText> ParseEngineText(std::string_view text);

std::string EscapeEngineText(std::string_view text);
std::string UnescapeEngineText(std::string_view text);

// Whether a key is the runner's, and so no setting of the engine.
bool IsRunnerKey(std::string_view key);

// Those of them that limit its search.
inline constexpr std::array<const char*, 4> kLimitKeys = {"depth", "nodes", "movetime", "tc"};
inline bool IsLimitKey(std::string_view key) { return std::ranges::count(kLimitKeys, key) > 0; }

// Whether a key may be given many times.
bool IsListKey(std::string_view key);

}  // namespace leitai
