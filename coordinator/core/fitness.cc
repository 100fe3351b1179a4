// The dispatcher's care that one machine neither fails a job nor decides it.
#include "base/encoding.h"
#include "base/log.h"
#include "base/text.h"
#include "coordinator/core/dispatcher.h"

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

}  // namespace

void Dispatcher::TakeFailure(WorkerId id, Running& job, const v1::Answer& answer) {
  const std::string& name = roster_.Find(id)->facts.name();
  const std::string cause = PrintableLines(answer.cause().substr(0, kMaxCauseBytes));
  const bool has_tried = answer.kind() != v1::ANSWER_KIND_DECLINED;
  // A local run's workers are all alike, so only what may pass is worth another try.
  if (options_.is_private && answer.kind() != v1::ANSWER_KIND_FAILED)
    return End(job, v1::JOB_STATE_FAILED, cause);
  job.refusal = options_.is_private ? cause : fmt::format("worker {}: {}", name, cause);
  const bool was_playing = job.workers.HasAccepted(id);
  scheduler_.Decline(id, answer.job());
  if (has_tried) {
    job.failure = job.refusal;
    job.workers.NoteFailure(id, now_);
  } else {
    job.workers.Remove(id);
  }
  if (options_.is_private) return ReviewFailures(job);
  const JobId job_id = job.ledger.stored().id;
  LogInfo({"job_declined", job_id, name}, "job {} is declined by {}", job_id, job.refusal);
  if (job.decliners.size() < kMaxReportedDecliners && job.decliners.insert(name).second) {
    job.ledger.AddNote({true, fmt::format("worker {} {} the job: {}", name,
                                          was_playing ? "left" : "declined", OneLine(cause))});
  }
}

void Dispatcher::ReviewFailures(Running& job) {
  const std::optional<TimePoint> first_failure = job.workers.first_failure();
  if (!job.is_running() || !first_failure) return;
  if (options_.is_private && job.workers.ActiveMachines().empty())
    return End(job, v1::JOB_STATE_FAILED, job.failure);
  if (!options_.is_private && !job.was_played &&
      now_ >= *first_failure + options_.fit_worker_wait && job.workers.ActiveMachines().empty()) {
    return End(job, v1::JOB_STATE_FAILED,
               "it failed on every worker that tried it; " + job.failure);
  }
  for (const WorkerId id : job.workers.DueForRetry(now_)) {
    if (options_.is_private)
      job.ledger.AddNote({true, "a worker tries again, after " + OneLine(job.failure)});
    Offer(id, job);
  }
}

void Dispatcher::ReviewForfeits(Running& job) {
  if (options_.is_private || !job.is_running() || !(job.has_new_results || job.is_due_for_review) ||
      !(job.workers.has_seen_forfeit() || job.ledger.workers().has_forfeits())) {
    return;
  }
  job.ledger.SetMachines(job.workers.ActiveMachines());
  for (const auto& [id, is_held] : job.workers.ReviewHolds()) {
    if (is_held) {
      scheduler_.StopGranting(id, job.ledger.stored().key);
    } else {
      scheduler_.Accept(id, job.ledger.stored().key);
    }
  }
}

std::map<std::string, std::string> Dispatcher::FindUnfit(const Running& job, bool job_ends) const {
  std::map<std::string, std::string> causes = job.to_exclude;
  const std::map<std::string, std::string> outliers = job.ledger.workers().FindOutliers(job_ends);
  if (outliers.empty()) return causes;
  std::map<std::string, std::string> processors;
  for (const auto& [id, member] : roster_.members())
    processors[member.facts.name()] = member.facts.cpu();
  for (const auto& [name, cause] : outliers) {
    causes[name] = fmt::format("{}. It may be an engine's fault on that processor{}", cause,
                               processors[name].empty() ? "" : ", " + processors[name]);
  }
  return causes;
}

absl::Status Dispatcher::Exclude(Running& job, const std::map<std::string, std::string>& causes) {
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
  Unschedule(stored.key);
  job = {.ledger = *std::move(ledger),
         .lock = std::move(job.lock),
         .decliners = std::move(job.decliners),
         .was_played = true};
  Schedule(job, std::move(complete));
  return absl::OkStatus();
}

}  // namespace leitai
