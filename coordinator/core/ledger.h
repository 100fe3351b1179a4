#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "coordinator/core/worker_tally.h"
#include "coordinator/store/store.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

enum class Detail : uint8_t { kProgress, kResults };

// A stored job with its totals so far. Results reach the totals only from the store, and only in
// the order of their units, so the owner, a reader and a restarted coordinator all agree.
class Ledger {
 public:
  enum class Use : uint8_t { kRead, kPlay };

  static absl::StatusOr<Ledger> Load(Store& store, JobId id, Use use);

  // Counts the stored results that follow those counted, up to a gap or the job's end. If the job
  // should go no further, it stops there and halt() says why.
  absl::Status CatchUp(Store& store);

  // Makes the totals anew from the stored results, for a ledger that is only read.
  absl::Status CountAgain(Store& store);

  // Writes the totals, the incidents and remarks, and the job's state.
  absl::Status Save(Store& store);

  // Incidents and remarks cannot be counted again from the results, so they are written in the
  // caller's transaction, beside the results. The caller marks them once that has committed.
  absl::Status WriteIncidents(Store& store) const;
  void MarkIncidentsSaved();

  // Likewise, in the transaction that adds the job.
  static absl::Status WriteFirstRemarks(Store& store, JobId id,
                                        std::span<const v1::Remark> remarks);

  // Beyond a bound, and for one that it has, does nothing.
  void AddRemark(v1::Remark remark);

  // Tells it of the machines that are in the job, which may have no counted unit yet. Whether
  // forfeits may be one machine's doing depends on there being others.
  void SetMachines(const std::set<std::string>& in_job);

  const WorkerTally& workers() const { return workers_; }

  v1::Job Describe(Detail detail) const;
  std::vector<v1::FlaggedWorker> FlaggedWorkers() const;

  // For a change, which the next Save writes.
  StoredJob& Edit() {
    unsaved_ = true;
    return stored_;
  }
  v1::Incidents& EditIncidents() {
    unsaved_incidents_ = true;
    return stored_.incidents;
  }
  const StoredJob& stored() const { return stored_; }
  const JobSetup& setup() const { return *setup_; }
  const Job& job() const { return *job_; }
  uint64_t counted() const { return counted_; }
  bool finished() const { return job_->Finished(counted_); }
  const absl::Status& halt() const { return halt_; }
  bool has_unsaved_changes() const { return unsaved_; }
  bool has_unsaved_incidents() const {
    return unsaved_incidents_ || saved_remarks_ < remarks_.size();
  }

 private:
  Ledger() = default;

  // Counts up to `end`; or without one, until the job needs no more.
  absl::Status CountUpTo(Store& store, std::optional<uint64_t> end);
  bool IsSuspect(const std::string& worker) const;
  // Withholds a verdict that some machines' forfeits could account for.
  void WeighVerdict();
  void DescribeIncidents(v1::Job& job) const;

  StoredJob stored_;
  std::shared_ptr<const JobSetup> setup_;
  std::unique_ptr<Job> job_;
  WorkerTally workers_;
  // Those because of whom the verdict is withheld.
  std::vector<std::string> doubted_;
  std::vector<v1::Remark> remarks_;
  std::set<std::string> remark_texts_;
  size_t saved_remarks_ = 0;
  uint64_t counted_ = 0;
  absl::Status halt_;
  bool unsaved_ = false;
  bool unsaved_incidents_ = false;
};

}  // namespace leitai
