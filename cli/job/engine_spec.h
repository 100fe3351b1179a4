// From the engines that a user wrote to the messages that a job holds.
#pragma once

#include <vector>

#include "cli/args/command.h"
#include "cli/job/engine_text.h"
#include "cli/job/program_sources.h"
#include "proto/wire/setup.h"

namespace leitai {

inline const Flag kEngineOperands = {
    .name = "engines",
    .value = "ENGINE",
    .help = "a built-in engine or a program, then ,key=value pairs; {a,b} makes a sweep",
    .repeatable = true};

inline const Flag kEachFlag = {"each", "KEY=VALUE", "a pair for every engine", true};

// --depth, --nodes, --movetime, --tc and --each.
Flags LimitFlags();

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

// For a command that runs one engine outside any job.
absl::StatusOr<JobSetup> ReadLoneEngine(const Game& game, const Arguments& arguments,
                                        ProgramSources& sources);

}  // namespace leitai
