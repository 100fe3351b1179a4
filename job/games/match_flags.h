// The flags that kinds of job share, and the reading of those that are no plain field of a spec.
#pragma once

#include <cstdint>
#include <memory>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/versions/program_sources.h"

namespace leitai {

inline const auto kSeedFlag = IntegerFlag(0, INT64_MAX,
                                          {.name = "seed",
                                           .help = "what every random choice follows from",
                                           .otherwise = "drawn and printed",
                                           .field = "seed"});

inline const auto kNameFlag = TextFlag(
    {.name = "name", .help = "a label for the job", .is_free_text = true, .field = "name"});
inline const auto kNoteFlag =
    TextFlag({.name = "note",
              .help = "a line to keep with the job, such as why it was run",
              .is_free_text = true,
              .field = "note"});
inline const auto kPriorityFlag =
    IntegerFlag(-kMaxPriority, kMaxPriority,
                {.name = "priority",
                 .help = "jobs of higher priority get the workers first",
                 .usual = "0",
                 .field = "placement.priority"});

inline const auto kShareFlag =
    IntegerFlag(1, kMaxShare,
                {.name = "share",
                 .help = "the job's weight among jobs of its own priority",
                 .usual = "1",
                 .field = "placement.share"});

inline const auto kMarginFlag = TimeFlag({.name = "margin",
                                          .help = "how far past its time an engine may go",
                                          .usual = ExactTime(kDefaultMargin),
                                          .field = "timing.margin"});

inline const auto kMoveTimeoutFlag =
    TimeFlag({.name = "move-timeout",
              .help = "how long a program with no time limit may think before it counts as hung",
              .usual = ExactTime(kDefaultMoveTimeout),
              .field = "timing.move_timeout"});

// A flag whose words are a worker's labels.
Flag LabelsFlag(Flag flag);

// A flag for a number of games that are played in pairs.
TypedFlag<int64_t> PairsFlag(Flag flag);

// The job's name and note, and its place in a fleet.
Flags LabelAndFleetFlags();

// Those, with the game, the seed and what any engine takes.
Flags EngineJobFlags();

// Those, with limits, openings and the referee's flags.
Flags MatchFlags();

// Sets the spec's game, rules and engines, and gives the game.
absl::StatusOr<std::shared_ptr<const Game>> ReadGameAndEngines(const Arguments& arguments,
                                                               ProgramSources& sources,
                                                               Submission& submission);

// For all of MatchFlags.
absl::Status ReadMatch(const Arguments& arguments, ProgramSources& sources, Submission& submission);

}  // namespace leitai
