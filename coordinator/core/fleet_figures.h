// What a coordinator can say of itself at one moment.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "base/time.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

// Since the process began.
struct FleetCounters {
  uint64_t games = 0;
  uint64_t commits = 0;
  uint64_t revoked_attempts = 0;
  uint64_t refused_records = 0;
  uint64_t mismatches = 0;
  uint64_t silent_workers = 0;
};

struct JobFigures {
  uint64_t id = 0;
  uint64_t counted_units = 0;
  uint64_t queued_units = 0;
  uint64_t leased_units = 0;
  // Those that would play all its queued and leased units at once.
  uint64_t wanted_slots = 0;
  // What one slot would take over its queued units; 0 until a unit has been timed.
  double queued_seconds = 0;
};

struct GamesAtTime {
  TimePoint time;
  uint64_t games = 0;
};

struct FleetFigures {
  FleetCounters counters;
  // The counter of games, about once a second over the last few minutes.
  std::deque<GamesAtTime> recent_games;
  // Those that are running.
  std::vector<JobFigures> jobs;
  // Of the connected workers.
  std::map<v1::WorkerState, uint64_t> workers;
  uint64_t slots = 0;
  bool store_is_failing = false;
};

}  // namespace leitai
