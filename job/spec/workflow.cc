#include "job/spec/workflow.h"

#include <set>
#include <span>
#include <string>

#include "job/spec/remark.h"

namespace leitai {

void Workflow::PassOnRemarks(std::span<const v1::Job* const> jobs, v1::Job& workflow) const {
  std::set<std::string> notes;
  for (const v1::Job* job : jobs) {
    for (const v1::Remark& remark : job->remarks()) {
      if (remark.is_warning()) AddRemark(WarningOfJob(*job, remark), workflow);
      if (!remark.is_warning() && notes.insert(RemarkText(remark)).second)
        AddRemark(remark, workflow);
    }
  }
}

v1::Remark WarningOfJob(const v1::Job& job, v1::Remark warning) {
  warning.set_pattern("job {job}: " + warning.pattern());
  (*warning.mutable_values())["job"] = std::to_string(job.id());
  return warning;
}

}  // namespace leitai
