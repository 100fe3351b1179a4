// From the engines that a user wrote to the messages that a job holds.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

inline const Flag kEachFlag = TextFlag({.name = "each",
                                        .help = "a pair for every engine",
                                        .placeholder = "KEY=VALUE",
                                        .repeatable = true});

inline const auto kStartupTimeoutFlag =
    TimeFlag({.name = "startup-timeout",
              .help = "how long a program may take to get ready",
              .usual = ExactTime(kDefaultStartupTimeout),
              .field = "timing.startup_timeout"});

struct WrittenEngine {
  // With sweeps expanded, --each merged in, and every path absolute.
  EngineText text;
  std::string place;
  // Where it was written, which is where relative paths start.
  std::filesystem::path folder;
};

absl::StatusOr<std::vector<WrittenEngine>> ReadWrittenEngines(const GameType& game,
                                                              const Arguments& arguments);

// Names and checks the engines, gives them the common limits, and pins and packs their files.
absl::StatusOr<std::vector<v1::Engine>> ReadEngineSpecs(const GameType& game,
                                                        const Arguments& arguments,
                                                        ProgramSources& sources);

// A warning for each limit and each pair of --each that every engine replaces with its own.
std::vector<v1::Remark> OverriddenFlagWarnings(const GameType& game, const Arguments& arguments);

// For a command that runs one engine outside any job.
absl::StatusOr<JobSetup> ReadLoneEngine(const Game& game, const Arguments& arguments,
                                        ProgramSources& sources);

}  // namespace leitai
