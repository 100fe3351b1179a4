// A job's spec, checked and in the engine's own types. Both ends read a spec through this, so they
// cannot differ on what it means.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"
#include "engine/game/adjudication.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr int kMaxEngines = 256;
inline constexpr int kMaxThreads = 1024;
inline constexpr int kMaxSlots = 4096;
inline constexpr int kMaxPriority = 1000;
inline constexpr int kMaxShare = 1000;
// Programs may count depth differently, and go beyond the built-in engines' limit.
inline constexpr int kMaxProgramDepth = 1000;

inline constexpr Duration kDefaultMargin = 100ms;
inline constexpr Duration kDefaultMoveTimeout = 60s;
inline constexpr Duration kDefaultStartupTimeout = 10s;

struct EngineSetup {
  bool is_program() const { return spec.has_program(); }

  v1::Engine spec;
  // With the clock as it is before the first move.
  Limits limits;
  // For a built-in engine.
  const EngineType* type = nullptr;
  std::optional<Settings> settings;
};

struct JobSetup {
  // Whether every unit has one outcome, wherever and however often it is played.
  bool reproducible() const;
  bool timed() const;
  // The most threads that any engine uses.
  int threads() const;
  // Those that a unit takes on a worker.
  int slots() const { return workload.alone() ? kMaxSlots : threads(); }

  v1::JobSpec spec;
  // It follows from the job's kind, so the functions below leave it empty.
  v1::Workload workload;
  std::shared_ptr<const Game> game;
  std::vector<EngineSetup> engines;
  AdjudicationRules adjudication;
  Duration margin{};
  Duration move_timeout{};
  Duration startup_timeout{};
};

// The threads that an engine is told to use.
int ThreadsOf(const v1::Engine& engine);

// Those of a worker, or those that a job requires.
absl::Status CheckLabels(const std::vector<std::string>& labels);

// Copies what changes no game: the name, the note and the place in a fleet.
void CopyLabels(const v1::JobSpec& from, v1::JobSpec& to);

// A spec that has only its game and rules.
v1::JobSpec SpecForGame(const Game& game);

absl::StatusOr<EngineSetup> ReadEngine(const GameType& game, const v1::Engine& engine);

// The engine with these settings in place of any of the same name.
v1::Engine WithSettings(v1::Engine engine,
                        const google::protobuf::RepeatedPtrField<v1::Setting>& settings);

// Checks all but the job's kind. The result's `spec` has every default filled in, every
// built-in engine pinned, and every engine's version.
absl::StatusOr<JobSetup> CompleteSpec(v1::JobSpec spec);

// Reads a spec that CompleteSpec gave, perhaps in another build.
absl::StatusOr<JobSetup> ReadSpec(const v1::JobSpec& spec);

}  // namespace leitai
