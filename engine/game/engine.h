// What a built-in engine offers.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/time_control.h"

namespace leitai {

// A win in n plies scores kMateScore - n.
inline constexpr int kMateScore = 30000;
// No evaluation goes beyond this, so that none is taken for a mate.
inline constexpr int kMaxEvaluation = 29000;
inline constexpr int kMaxDepth = 64;

// An engine's figures for one move. What it did not report is absent.
struct Figures {
  std::optional<int> depth;
  // For the side to move.
  std::optional<int> score;
  // Plies to a forced end: above 0 if the side to move wins.
  std::optional<int> mate;
  std::optional<int64_t> nodes;
  // The time in which a program says that it searched those nodes.
  std::optional<Duration> search_time;

  // Sets `mate`, and `score` to match.
  void SetMate(int plies) {
    mate = plies;
    score = plies > 0 ? kMateScore - plies : -kMateScore - plies;
  }
};

struct Thought {
  // Absent at depth 0, and where there is no legal move.
  std::optional<Move> move;
  Figures figures;
  std::vector<Move> pv;
  // From the weight-table engines, if asked for: each cell that scores.
  std::optional<std::vector<std::pair<Move, int>>> weights;
};

// Thinking ends at the first limit that is reached.
struct Limits {
  // 0 asks for the static evaluation.
  std::optional<int> depth;
  std::optional<int64_t> nodes;
  std::optional<Duration> move_time;
  std::optional<Clock> clock;

  bool timed() const { return move_time || clock; }
  bool any() const { return depth || nodes || timed(); }
  // The longest that the next move may take. There must be a limit of time.
  Duration time_for_move() const {
    return std::min(move_time.value_or(Duration::max()),
                    clock ? clock->balance() : Duration::max());
  }
};

// With every time multiplied by `factor`. The clock must be as it is before the first move.
inline Limits Scaled(Limits limits, double factor) {
  const auto scale = [&](Duration time) { return FromSeconds(Seconds(time) * factor); };
  if (limits.move_time) limits.move_time = scale(*limits.move_time);
  if (limits.clock) {
    const TimeControl control = limits.clock->control();
    limits.clock = Clock({scale(control.base), scale(control.increment), control.period_moves});
  }
  return limits;
}

// How the caller follows and interrupts a search. Unlike limits, these never steer it.
struct SearchControl {
  const std::atomic<bool>* stop = nullptr;
  TimePoint deadline = TimePoint::max();
  std::function<void(const Thought&)> on_depth;
  bool wants_weights = false;
};

// Not thread-safe.
class Engine {
 public:
  virtual ~Engine() = default;

  // Forgets all earlier games. Every random choice follows from `seed`.
  virtual void NewGame(uint64_t seed) = 0;

  // `position` must be of the engine's game.
  virtual Thought Think(const Position& position, const Limits& limits,
                        const SearchControl& control) = 0;
};

// A static evaluation, for the side to move, as constant + sum of coefficient x setting. It is
// exact at the settings that it was made for, and holds nearby but for rounding.
struct LinearForm {
  struct Term {
    // An index into EngineType::settings, which may come up in several terms.
    int setting;
    double coefficient;
  };

  double At(const Settings& settings) const {
    double sum = constant;
    for (const Term& term : terms) sum += term.coefficient * settings.at(term.setting);
    return sum;
  }

  double constant = 0;
  std::vector<Term> terms;
  // No tactics are pending, so the evaluation can be held to the game's result.
  bool quiet = true;
};

// The position must be of the engine's game, and not over.
using Linearizer = std::function<LinearForm(const Position&)>;

// The moves that a search would list in a position. The promise of each is the sum of some
// settings.
struct MoveFeatures {
  struct Candidate {
    Move move;
    // Where its settings end. They begin where those of the one before it end.
    size_t end;
  };

  std::vector<Candidate> candidates;
  // Indexes into EngineType::settings, which may come up more than once for a move.
  std::vector<int> settings;
};

// The position must be of the engine's game, and not over. It lists no move where the order of
// moves plays no part.
using MoveDescriber = std::function<void(const Position&, MoveFeatures&)>;

namespace network {
struct Design;
}

struct EngineType {
  std::string name;
  std::string summary;
  // An engine that searches needs a limit.
  bool searches = false;
  // Raise it when the engine's play changes in a way that its signature could miss.
  int revision = 1;
  std::vector<SettingSpec> settings;
  std::function<std::unique_ptr<Engine>(const Settings&)> create;
  // Empty if the engine has no evaluation to fit.
  std::function<Linearizer(const Settings&)> linearize;
  // Empty if it has no order of moves to fit.
  std::function<MoveDescriber(const Settings&)> describe_moves;
  // Null if it has no network. The first call may take milliseconds.
  const network::Design& (*network)() = nullptr;
};

// The index of the first setting that is a weight of the evaluation.
inline int FirstWeight(const EngineType& type) {
  const auto is_weight = [](const SettingSpec& spec) { return !spec.term.empty(); };
  return static_cast<int>(std::ranges::find_if(type.settings, is_weight) - type.settings.begin());
}

// `random`, for any game.
EngineType RandomEngineType();

}  // namespace leitai
