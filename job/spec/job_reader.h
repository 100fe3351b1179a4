#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/status.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Stored jobs, for the code that makes something of their games.
class JobReader {
 public:
  using UnitVisitor = std::function<absl::Status(const v1::StoredUnit&)>;

  virtual ~JobReader() = default;

  // With its report. Id 0 is the newest job.
  virtual absl::StatusOr<v1::Job> Get(uint64_t id) = 0;
  // Goes on until the units end or `visit` fails.
  virtual absl::Status Export(const v1::ExportUnitsRequest& request, const UnitVisitor& visit) = 0;
};

// Asks for the counted units of this very job.
inline v1::ExportUnitsRequest UnitsOf(const v1::Job& job) {
  v1::ExportUnitsRequest request;
  request.set_id(job.id());
  request.set_key(job.key());
  return request;
}

// The jobs that hold a job's units: a workflow's jobs, or else the job itself.
inline std::vector<v1::Job> JobsWithUnits(const v1::Job& job) {
  return job.jobs().empty() ? std::vector{job} : std::vector(job.jobs().begin(), job.jobs().end());
}

}  // namespace leitai
