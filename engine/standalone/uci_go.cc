#include "engine/standalone/uci_go.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace leitai::standalone {

absl::StatusOr<GoCommand> ParseGo(std::string_view arguments, Side turn, Duration ucci_unit) {
  constexpr auto kNumbered =
      std::to_array<std::string_view>({"depth", "nodes", "mate", "movetime", "wtime", "btime",
                                       "winc", "binc", "movestogo", "time", "increment"});
  GoCommand go;
  std::map<std::string, int64_t> numbers;
  for (std::string word; !(word = Lower(TakeWord(arguments))).empty();) {
    if (word == "infinite" || word == "ponder") go.infinite = true;
    if (word == "searchmoves") return BadInput("searchmoves is not supported");
    if (std::ranges::find(kNumbered, word) == kNumbered.end()) continue;
    const std::string_view value = TakeWord(arguments);
    // UCCI says "depth infinite".
    if (EqualsIgnoreCase(value, "infinite")) continue;
    ASSIGN_OR_RETURN(numbers[word], At(word, ParseInt(value, INT64_MIN, INT64_MAX)));
  }
  const auto number = [&](const char* name, int64_t min, int64_t max) -> std::optional<int64_t> {
    if (!numbers.contains(name)) return std::nullopt;
    return std::clamp(numbers.at(name), min, max);
  };
  const auto time = [&](const char* name, Duration unit) -> std::optional<Duration> {
    if (const auto count = number(name, 0, kMaxDuration / unit)) return *count * unit;
    return std::nullopt;
  };

  Limits& limits = go.limits;
  if (const auto moves = number("mate", 1, kMaxDepth / 2)) limits.depth = 2 * *moves;
  if (const auto depth = number("depth", 1, kMaxDepth)) limits.depth = depth;
  limits.nodes = number("nodes", 1, INT64_MAX);
  limits.move_time = time("movetime", 1ms);
  std::optional<Duration> left = time(turn == kFirst ? "wtime" : "btime", 1ms);
  std::optional<Duration> increment = time(turn == kFirst ? "winc" : "binc", 1ms);
  if (!left) {
    left = time("time", ucci_unit);
    increment = time("increment", ucci_unit);
  }
  if (left) {
    const TimeControl control{.base = *left, .increment = increment.value_or(Duration::zero())};
    limits.clock.emplace(control, *left, number("movestogo", 0, 1000).value_or(0));
  }
  if (!limits.any()) go.infinite = true;
  return go;
}

}  // namespace leitai::standalone
