#include "job/report/outcome.h"

#include <string>

#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {

std::string StateName(v1::JobState state) {
  return EnumWord(v1::JobState_Name(state), "JOB_STATE_");
}

std::string OutcomeWord(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_FAILED) return "broken";
  if (job.state() != v1::JOB_STATE_FINISHED || job.verdict() == v1::VERDICT_UNSPECIFIED)
    return StateName(job.state());
  return EnumWord(v1::Verdict_Name(job.verdict()), "VERDICT_");
}

bool MayResume(const v1::Job& job) {
  if (job.state() == v1::JOB_STATE_FAILED) return !job.incidents().fault_is_in_job();
  return job.state() != v1::JOB_STATE_RUNNING && job.state() != v1::JOB_STATE_FINISHED;
}

}  // namespace leitai
