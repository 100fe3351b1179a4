#include "coordinator/core/worker_fitness.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/status.h"
#include "base/system/log.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/core/examinations.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/store.h"
#include "job/spec/remark.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// A large fleet may fail for one cause, and must leave room for other warnings.
constexpr size_t kMaxReportedDecliners = 10;

constexpr size_t kMaxCauseBytes = 8000;

// A warning has one line, and a cause may have a compiler's or an engine's last lines.
std::string OneLine(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : Words(text, "\n")) lines.emplace_back(Trim(line));
  return Join(lines, " | ");
}

// Returns whether what the worker found is what the job now holds.
bool TakeExaminations(RunningJob& job, const v1::Answer& answer) {
  bool agrees = true;
  for (const v1::Examination& examination : answer.examinations()) {
    const ExaminationFit fit = Adopt(examination, job.ledger.Edit().spec);
    if (fit == ExaminationFit::kAdopted) job.has_unsaved_spec = true;
    agrees = agrees && fit != ExaminationFit::kDiffers;
  }
  return agrees;
}

}  // namespace

void WorkerFitness::TakeAnswer(WorkerId id, const v1::Answer& answer) {
  RunningJob* job = jobs_.Find(answer.job());
  const v1::Worker& worker = fleet_.roster.Find(id)->facts;
  if (job == nullptr || !jobs_.Objection(worker, *job).empty()) return;
  if (answer.kind() == v1::ANSWER_KIND_ACCEPTED && !TakeExaminations(*job, answer)) {
    // It forgets the job, and then holds its copies to what was stored.
    fleet_.roster.MessageTo(id).add_closed_jobs(answer.job());
    return jobs_.Offer(id, *job);
  }
  for (const v1::Remark& remark : answer.remarks()) job->ledger.AddRemark(remark);
  if (answer.kind() != v1::ANSWER_KIND_ACCEPTED) return TakeFailure(id, *job, answer);
  if (!fleet_.roster.Find(id)->leaving && job->workers.NoteAcceptance(id, worker.name()))
    fleet_.scheduler.Accept(id, answer.job());
}

void WorkerFitness::TakeFailure(WorkerId id, RunningJob& job, const v1::Answer& answer) {
  const std::string& name = fleet_.roster.Find(id)->facts.name();
  const std::string cause = PrintableLines(answer.cause().substr(0, kMaxCauseBytes));
  const bool has_tried = answer.kind() != v1::ANSWER_KIND_DECLINED;
  if (answer.kind() == v1::ANSWER_KIND_TRAINER_FAILED &&
      job.ledger.setup().workload.has_trainer()) {
    return jobs_.End(job, v1::JOB_STATE_FAILED,
                     fleet_.options.is_private ? cause : fmt::format("worker {}: {}", name, cause));
  }
  // A local run's workers are all alike, so only what may pass is worth another try.
  if (fleet_.options.is_private && answer.kind() != v1::ANSWER_KIND_FAILED)
    return has_tried ? jobs_.EndForGood(job, cause) : jobs_.End(job, v1::JOB_STATE_FAILED, cause);
  job.refusal = fleet_.options.is_private ? cause : fmt::format("worker {}: {}", name, cause);
  const bool was_playing = job.workers.HasAccepted(id);
  fleet_.scheduler.Decline(id, answer.job());
  if (has_tried) {
    job.failure = job.refusal;
    job.workers.NoteFailure(id, fleet_.now);
  } else {
    job.workers.Remove(id);
  }
  if (fleet_.options.is_private) return ReviewFailures(job);
  const JobId job_id = job.ledger.stored().id;
  LogInfo({"job_declined", job_id, name}, "job {} is declined by {}", job_id, job.refusal);
  if (job.decliners.size() < kMaxReportedDecliners && job.decliners.insert(name).second) {
    const RemarkValues values = {{"subject", name}, {"text", OneLine(cause)}};
    job.ledger.AddRemark(
        was_playing
            ? Warning("worker_left", "worker {subject} left the job: {text}", values)
            : Warning("worker_declined", "worker {subject} declined the job: {text}", values));
  }
}

void WorkerFitness::ReviewFailures(RunningJob& job) {
  const std::optional<TimePoint> first_failure = job.workers.first_failure();
  if (!job.is_running() || !first_failure) return;
  if (fleet_.options.is_private && job.workers.ActiveMachines().empty())
    return jobs_.End(job, v1::JOB_STATE_FAILED, job.failure);
  if (!fleet_.options.is_private && !job.was_played &&
      fleet_.now >= *first_failure + fleet_.options.unfit_wait &&
      job.workers.ActiveMachines().empty()) {
    return jobs_.End(job, v1::JOB_STATE_FAILED,
                     "it failed on every worker that tried it; " + job.failure);
  }
  for (const WorkerId id : job.workers.DueForRetry(fleet_.now)) {
    if (fleet_.options.is_private)
      job.ledger.AddRemark(Warning("worker_retries", "a worker tries again, after {text}",
                                   {{"text", OneLine(job.failure)}}));
    jobs_.Offer(id, job);
  }
}

void WorkerFitness::ReviewForfeits(RunningJob& job) {
  if (fleet_.options.is_private || !job.is_running() ||
      !(job.has_new_results || job.is_due_for_review) ||
      !(job.workers.has_seen_forfeit() || job.ledger.workers().has_forfeits())) {
    return;
  }
  job.ledger.SetMachines(job.workers.ActiveMachines());
  for (const auto& [id, is_held] : job.workers.ReviewHolds()) {
    if (is_held) {
      fleet_.scheduler.StopGranting(id, job.ledger.stored().key);
    } else {
      fleet_.scheduler.Accept(id, job.ledger.stored().key);
    }
  }
}

std::map<std::string, std::string> WorkerFitness::FindUnfit(const RunningJob& job,
                                                            bool job_ends) const {
  std::map<std::string, std::string> causes = job.to_exclude;
  const std::map<std::string, std::string> outliers = job.ledger.workers().FindOutliers(job_ends);
  if (outliers.empty()) return causes;
  std::map<std::string, std::string> processors;
  for (const auto& [id, member] : fleet_.roster.members())
    processors[member.facts.name()] = member.facts.cpu();
  for (const auto& [name, cause] : outliers) {
    causes[name] = fmt::format("{}. It may be an engine's fault on that processor{}", cause,
                               processors[name].empty() ? "" : ", " + processors[name]);
  }
  return causes;
}

absl::Status WorkerFitness::Exclude(RunningJob& job,
                                    const std::map<std::string, std::string>& causes) {
  StoredJob stored = job.ledger.stored();
  ++stored.epoch;
  std::optional<Ledger> ledger;
  std::vector<uint64_t> complete;
  // All is read before the commit, so that a failure leaves the job as it was.
  RETURN_IF_ERROR(store_.Transact([&]() -> absl::Status {
    for (const auto& [name, cause] : causes) {
      if (!cause.empty()) (*stored.incidents.mutable_exclusions())[name] = cause;
      RETURN_IF_ERROR(store_.Discard(stored, name));
    }
    RETURN_IF_ERROR(job.ledger.WriteIncidents(store_));
    RETURN_IF_ERROR(store_.UpdateJob(stored));
    ASSIGN_OR_RETURN(ledger, Ledger::Load(store_, stored.id, Ledger::Use::kPlay));
    ASSIGN_OR_RETURN(complete, store_.UnitsWithResults(stored.id, ledger->counted()));
    return absl::OkStatus();
  }));
  for (const auto& [name, cause] : causes) {
    LogWarning({"games_discarded", stored.id, name}, "job {}: {} of worker {} discarded{}{}",
               stored.id, Count(stored.incidents.discarded_units().at(name), "unit"), name,
               cause.empty() ? "" : ": ", cause);
  }
  jobs_.Unschedule(stored.key);
  job = {.ledger = *std::move(ledger),
         .lock = std::move(job.lock),
         .decliners = std::move(job.decliners),
         .was_played = true};
  jobs_.Schedule(job, std::move(complete));
  return absl::OkStatus();
}

}  // namespace leitai
