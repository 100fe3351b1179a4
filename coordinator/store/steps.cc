// The store's methods about the jobs of workflows.
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "coordinator/store/store.h"

namespace leitai {
namespace {

// From the columns step, id, state, epoch, spec and incidents.
StoredStep StepIn(const Database::Row& row) {
  uint64_t stamp = DeriveSeed(row.Int(2), row.Int(3));
  for (const int column : {4, 5})
    stamp = DeriveSeed(stamp, std::hash<std::string_view>()(row.Bytes(column)));
  return {std::string(row.Bytes(0)), static_cast<JobId>(row.Int(1)),
          static_cast<v1::JobState>(row.Int(2)), stamp};
}

}  // namespace

absl::StatusOr<std::vector<StoredStep>> Store::Steps(JobId workflow) {
  std::vector<StoredStep> steps;
  RETURN_IF_ERROR(
      database_.Run("SELECT step, id, state, epoch, spec, incidents FROM jobs WHERE parent = ?1 OR "
                    "id IN (SELECT job FROM borrowed_jobs WHERE workflow = ?1)",
                    {workflow}, [&](const Database::Row& row) {
                      steps.push_back(StepIn(row));
                      return true;
                    }));
  return steps;
}

absl::StatusOr<std::optional<StoredStep>> Store::FinishedStep(std::string_view name) {
  std::optional<StoredStep> found;
  RETURN_IF_ERROR(
      database_.Run("SELECT step, id, state, epoch, spec, incidents FROM jobs WHERE step = ? AND "
                    "state = ? ORDER BY id",
                    {name, int64_t{v1::JOB_STATE_FINISHED}}, [&](const Database::Row& row) {
                      found = StepIn(row);
                      return false;
                    }));
  return found;
}

absl::Status Store::Borrow(JobId workflow, const std::vector<StoredStep>& steps) {
  return Transact([&]() -> absl::Status {
    // Another process may have deleted one meanwhile.
    for (const StoredStep& step : steps)
      RETURN_IF_ERROR(
          database_.Run("INSERT OR IGNORE INTO borrowed_jobs SELECT ?, id FROM jobs WHERE id = ?",
                        {workflow, step.id}));
    return absl::OkStatus();
  });
}

absl::Status Store::GiveBack(JobId workflow, JobId job) {
  return database_.Run("DELETE FROM borrowed_jobs WHERE workflow = ? AND job = ?", {workflow, job});
}

}  // namespace leitai
