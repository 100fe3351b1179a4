#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/stats/elo.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "proto/wire/setup.h"

namespace leitai {

// One kind of job: what its numbered units are, and what their results add up to. Does no I/O.
class Job {
 public:
  virtual ~Job() = default;

  // The most units that it may need.
  virtual uint64_t planned_units() const = 0;

  // Whether it needs no more, with `counted` units counted.
  virtual bool Finished(uint64_t counted) const { return counted >= planned_units(); }

  // For a test that may stop early: whether its pairs so far give a verdict, and whether they would
  // give the same one without these. While a verdict is withheld, the test goes on.
  virtual bool HasVerdict() const { return false; }
  virtual bool KeepsVerdictWithout(const Pentanomial& /*pairs*/) const { return true; }
  virtual void WithholdVerdict(bool /*withheld*/) {}

  // If set, a unit's work also follows from the results before it, and so can be planned only for
  // this many units after those that are counted.
  virtual std::optional<uint64_t> lookahead() const { return std::nullopt; }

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

  // Adds the numbers of games, the warnings and any verdict to `job`, whose `units` is set.
  virtual void DescribeProgress(v1::Job& job) const = 0;
  virtual void DescribeResults(v1::Job& job) const = 0;
};

// Fills in the defaults that belong to the job's kind. The spec must be otherwise complete.
absl::Status CompleteKind(const JobSetup& setup, v1::JobSpec& spec);

// Checks the part of the spec that belongs to the job's kind. `book` is in the order of play, and
// only Plan and Check need it.
absl::StatusOr<std::unique_ptr<Job>> MakeJob(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> book = {});

}  // namespace leitai
