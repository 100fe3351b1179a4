#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "job/stats/elo.h"
#include "job/stats/ratings.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"

namespace leitai {

class Workflow;

// A job of one kind: what its numbered units are, and what their results add up to. Does no I/O.
class Job {
 public:
  virtual ~Job() = default;

  // Null unless it is one.
  virtual const Workflow* AsWorkflow() const { return nullptr; }

  // The most units that it may need.
  virtual uint64_t planned_units() const = 0;

  // Whether it needs no more, with `counted` units counted.
  virtual bool Finished(uint64_t counted) const { return counted >= planned_units(); }

  // For a job that has finished: why it has no result, if it has none.
  virtual absl::Status Failure() const { return absl::OkStatus(); }

  // For a test that may stop early: whether its pairs so far give a verdict, and whether they would
  // give the same one without these. While a verdict is withheld, the test goes on.
  virtual bool HasVerdict() const { return false; }
  virtual bool KeepsVerdictWithout(const Pentanomial& /*pairs*/) const { return true; }
  virtual void WithholdVerdict(bool /*withheld*/) {}

  // If set, a unit's work also follows from the results before it, and so can be planned only for
  // this many units after those that are counted.
  virtual std::optional<uint64_t> lookahead() const { return std::nullopt; }

  // For a job that is played in rounds: the first unit that cannot be planned until all before it
  // are counted.
  virtual uint64_t horizon() const { return UINT64_MAX; }

  // A unit's work follows from the job and the unit's number, and never from the job's length.
  virtual v1::Task Plan(uint64_t unit) const = 0;

  // For messages: "unit 7 (a against b)".
  virtual std::string UnitText(uint64_t unit) const = 0;

  // Replays a worker's result. If it is sound, gives a hash that only its repeats share.
  virtual absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const = 0;

  // Adds the next unit, in the order of their numbers. An error means that the unit was added, and
  // that the job should go no further.
  virtual absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) = 0;

  // The spec of this job made longer, or why it cannot be.
  virtual absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& request) const = 0;

  // All that Count has added up.
  virtual std::string SaveTotals() const = 0;
  // Returns false, and changes nothing, if the bytes do not fit this job.
  virtual bool RestoreTotals(const std::string& bytes) = 0;

  // What it adds to ratings over many jobs, with each cluster numbered by its openings. Nothing if
  // its saved totals lack that, and its units must be counted again.
  virtual std::optional<std::vector<PairingResults>> RatedPairings() const {
    return std::vector<PairingResults>();
  }

  // Adds the numbers of games, the remarks and any verdict to `job`, whose `units` is set.
  virtual void DescribeProgress(v1::Job& job) const = 0;
  virtual void DescribeResults(v1::Job& job) const = 0;
};

}  // namespace leitai
