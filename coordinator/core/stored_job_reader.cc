#include "coordinator/core/stored_job_reader.h"

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/workflow_steps.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/store.h"
#include "job/kinds/registry.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

absl::StatusOr<v1::Job> StoredJobReader::Get(uint64_t id) {
  ASSIGN_OR_RETURN(const Ledger ledger, Ledger::Load(store_, id, Ledger::Use::kRead));
  if (ledger.job().AsWorkflow() == nullptr) return ledger.Describe(Detail::kResults);
  EndedJobCache cache;
  ASSIGN_OR_RETURN(const WorkflowState state, ReadWorkflow(store_, cache, ledger));
  return DescribeWorkflow(ledger, state, Detail::kResults);
}

absl::Status StoredJobReader::Export(const v1::ExportUnitsRequest& request,
                                     const UnitVisitor& visit) {
  ASSIGN_OR_RETURN(const v1::Job job, Get(request.id()));
  absl::Status visited;
  RETURN_IF_ERROR(store_.VisitAttempts(job.id(), 0, [&](const v1::StoredUnit& unit) {
    if (unit.number() >= job.units()) return false;
    if (unit.counted()) visited = visit(unit);
    return visited.ok();
  }));
  return visited;
}

absl::Status StoreInput(const DataFolder& folder, v1::JobSpec& spec) {
  const auto write_input = KindOf(spec)->write_input;
  if (write_input == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(Store store, folder.Connect());
  StoredJobReader jobs(store);
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch, TemporaryFolder::Create());
  const std::filesystem::path path = scratch->path() / "input";
  std::ofstream file(path, std::ios::binary);
  RETURN_IF_ERROR(write_input(spec, jobs, [&](std::string_view bytes) {
    file << bytes;
    return absl::OkStatus();
  }));
  if (!file.flush()) return Shortage("cannot write {}: {}", path.string(), ErrnoText());
  ASSIGN_OR_RETURN(const std::string hash, Sha256OfFile(path));
  spec.add_inputs(hash);
  return folder.files().Add(hash, [&](const ChunkSink& sink) { return ReadChunks(path, sink); });
}

}  // namespace leitai
