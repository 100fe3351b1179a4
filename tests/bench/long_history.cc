// usage: long_history FOLDER COMMITS
// Fills a data folder with a finished history, whose games and times are drawn by chance.
#include <iostream>

#include "coordinator/core/workflow_steps.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/seal.h"
#include "tests/simulation/simulated_range.h"

namespace leitai::test {
namespace {

absl::Status PlayStoredJob(Store& store, JobId id, const std::vector<SimulatedCommit>& commits,
                           Random& random) {
  ASSIGN_OR_RETURN(Ledger ledger, Ledger::Load(store, id, Ledger::Use::kPlay));
  const uint64_t units = ledger.stored().spec.has_speed() ? 100 : ledger.job().planned_units();
  RETURN_IF_ERROR(store.Transact([&]() -> absl::Status {
    for (uint64_t unit = 0; unit < units; ++unit) {
      const v1::UnitResult result =
          SimulatedUnit(ledger.stored().spec, ledger.job().Plan(unit), commits, random);
      RETURN_IF_ERROR(store.AddAttempt({.job = id,
                                        .unit = unit,
                                        .fingerprint = unit,
                                        .worker = "simulated",
                                        .result = Seal(result)}));
    }
    return absl::OkStatus();
  }));
  RETURN_IF_ERROR(ledger.CatchUp(store));
  ledger.Edit().state = v1::JOB_STATE_FINISHED;
  return ledger.Save(store);
}

absl::Status FillFolder(const char* path, int count) {
  Random random(1);
  std::vector<SimulatedCommit> commits(count);
  for (int commit = 1; commit < count; ++commit)
    commits[commit].elo = commits[commit - 1].elo + (commit % 100 == 0 ? 60 : 0);
  ASSIGN_OR_RETURN(const DataFolder folder, DataFolder::Open(path));
  ASSIGN_OR_RETURN(Store store, folder.Connect());
  StoredJob history{.key = 1,
                    .spec = RangeSpec("history { by: MEASURE_BOTH pairs: 500 }", count, 1)};
  RETURN_IF_ERROR(store.AddJob(history, {}));
  EndedJobCache cache;
  while (true) {
    ASSIGN_OR_RETURN(const WorkflowOrders orders, AdvanceWorkflow(store, cache, history.id));
    if (orders.state != v1::JOB_STATE_RUNNING) return absl::OkStatus();
    for (const JobId id : orders.jobs) RETURN_IF_ERROR(PlayStoredJob(store, id, commits, random));
  }
}

}  // namespace
}  // namespace leitai::test

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const absl::Status status = leitai::test::FillFolder(argv[1], std::stoi(argv[2]));
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
