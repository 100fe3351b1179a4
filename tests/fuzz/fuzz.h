// To fuzz a parser, add to a *_targets.cc file
//
//   const Target kName("name", [](std::string_view input) { Parse(input).IgnoreError(); });
//
// and put a valid input or two into inputs/name/. Keep there also each input that found a fault.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

namespace leitai::fuzz {

using Body = void (*)(std::string_view input);

inline std::map<std::string, Body>& Targets() {
  static std::map<std::string, Body> targets;
  return targets;
}

struct Target {
  Target(const std::string& name, Body body) { Targets().emplace(name, body); }
};

// For what must hold of any input, besides not crashing.
inline void Require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "it does not hold that %s\n", what);
  std::abort();
}

}  // namespace leitai::fuzz
