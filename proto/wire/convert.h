// Between messages and the engine's own types.
#pragma once

#include <google/protobuf/duration.pb.h>
#include <google/protobuf/timestamp.pb.h>

#include "engine/game/game.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// Raise it when coordinators and workers of different builds could misunderstand each other.
inline constexpr uint32_t kProtocolVersion = 1;

google::protobuf::Duration ToWire(Duration time);
// Cut to just over kLongestDuration either way, so that it cannot overflow.
Duration FromWire(const google::protobuf::Duration& time);

v1::Opening ToWire(const Opening& opening);
Opening FromWire(const v1::Opening& opening);

v1::TimeControl ToWire(const TimeControl& control);
TimeControl FromWire(const v1::TimeControl& control);

v1::GameResult ToWire(Result result);
Result FromWire(v1::GameResult result);

// Adds one move's entry to each column.
void AppendFigures(const Figures& figures, Duration time, v1::MoveFigures& columns);

// Whether every column is empty or has `moves` sound entries.
bool FiguresAreSound(const v1::MoveFigures& columns, int moves);

// The columns must be sound.
Figures FiguresAt(const v1::MoveFigures& columns, int move);

// The side that made the first move after the opening. The record must be sound.
Side FirstToThink(const v1::GameRecord& record);

}  // namespace leitai
