#include "coordinator/jobs/job.h"

#include "coordinator/jobs/selfplay.h"
#include "coordinator/jobs/speed.h"
#include "coordinator/jobs/sprt.h"
#include "coordinator/jobs/tournament.h"
#include "coordinator/jobs/tune.h"
#include "coordinator/jobs/tune_terms.h"

namespace leitai {

absl::Status CompleteKind(const JobSetup& setup, v1::JobSpec& spec) {
  return spec.has_tune() ? CompleteTune(setup, spec) : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Job>> MakeJob(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> book) {
  switch (setup->spec.kind_case()) {
    case v1::JobSpec::kTournament:
      return MakeTournament(std::move(setup), std::move(book));
    case v1::JobSpec::kSprt:
      return MakeSprt(std::move(setup), std::move(book));
    case v1::JobSpec::kSpeed:
      return MakeSpeed(std::move(setup), std::move(book));
    case v1::JobSpec::kSelfplay:
      return MakeSelfPlay(std::move(setup), std::move(book));
    case v1::JobSpec::kTune:
      return MakeTune(std::move(setup), std::move(book));
    case v1::JobSpec::KIND_NOT_SET:
      break;
  }
  return BadInput("the job is of no kind that this Leitai knows");
}

}  // namespace leitai
