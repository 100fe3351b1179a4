#pragma once

#include <cstdint>

#include "base/status.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/store.h"
#include "job/spec/job_reader.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Reads jobs as they were last saved, whoever runs them. Not thread-safe.
class StoredJobReader final : public JobReader {
 public:
  explicit StoredJobReader(Store& store) : store_(store) {}

  absl::StatusOr<v1::Job> Get(uint64_t id) override;
  // The counted units.
  absl::Status Export(const v1::ExportUnitsRequest& request, const UnitVisitor& visit) override;

 private:
  Store& store_;
};

// Writes the file that the job's tasks read, if its kind has one, and names it in the spec.
absl::Status StoreInput(const DataFolder& folder, v1::JobSpec& spec);

}  // namespace leitai
