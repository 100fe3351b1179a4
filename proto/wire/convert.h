// Between messages and the engine's own types.
#pragma once

#include <google/protobuf/duration.pb.h>
#include <google/protobuf/timestamp.pb.h>

#include "engine/game/game.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Raise it when coordinators and workers of different builds could misunderstand each other.
inline constexpr uint32_t kProtocolVersion = 2;

// The release, such as "0.1.0".
std::string LeitaiVersion();

// What users call an enumeration's value: "running" for ("JOB_STATE_RUNNING", "JOB_STATE_"). Empty
// for one that is unspecified or has no name.
std::string EnumWord(std::string_view name, std::string_view prefix);

// Whether those who follow a job in this state should wait for more.
inline bool MayGoOn(v1::JobState state) {
  return state == v1::JOB_STATE_RUNNING || state == v1::JOB_STATE_PAUSED;
}

google::protobuf::Duration ToWire(Duration time);
// Cut to just over kMaxDuration either way, so that it cannot overflow.
Duration FromWire(const google::protobuf::Duration& time);

v1::Opening ToWire(const Opening& opening);
Opening FromWire(const v1::Opening& opening);

v1::TimeControl ToWire(const TimeControl& control);
TimeControl FromWire(const v1::TimeControl& control);

v1::GameResult ToWire(Result result);
Result FromWire(v1::GameResult result);

// In a column of figures.
inline constexpr int kNotReported = -1;

// Adds one move's entry to each column.
void AppendFigures(const Figures& figures, Duration time, v1::MoveFigures& columns);

// Whether every column is empty or has `moves` sound entries.
bool FiguresAreSound(const v1::MoveFigures& columns, int moves);

// The columns must be sound. Inline, so that a caller pays only for the figures that it reads.
inline Figures FiguresAt(const v1::MoveFigures& columns, int move) {
  const auto entry = [move](const auto& column) {
    return column.empty() || column[move] == kNotReported ? std::nullopt
                                                          : std::optional(column[move]);
  };
  Figures figures{.depth = entry(columns.depths()), .nodes = entry(columns.nodes())};
  if (const auto nanos = entry(columns.search_nanos())) figures.search_time = Duration(*nanos);
  const std::optional<int> kind = entry(columns.score_kinds());
  if (kind == v1::SCORE_KIND_EVALUATION) figures.score = columns.scores(move);
  if (kind == v1::SCORE_KIND_MATE) figures.SetMate(columns.scores(move));
  return figures;
}

// The side that made the first move after the opening. The record must be sound.
Side FirstToThink(const v1::GameRecord& record);

}  // namespace leitai
