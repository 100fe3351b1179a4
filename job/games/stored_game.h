#pragma once

#include <cstdint>

#include "engine/formats/record.h"
#include "job/report/json.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// One of a stored unit's games, in the forms that users get.
struct StoredGame {
  const v1::GameRecord& played() const { return unit.result().games(index); }
  // From 1.
  uint64_t number() const {
    return games_before + unit.number() * unit.result().games_size() + index + 1;
  }

  Record ToRecord() const;
  Json ToJson() const;

  uint64_t job_id;
  const JobSetup& setup;
  const v1::StoredUnit& unit;
  int index;
  // In an export of a workflow: the games of its earlier jobs.
  uint64_t games_before = 0;
};

}  // namespace leitai
