#include "coordinator/core/result_checker.h"

#include <optional>
#include <string>
#include <utility>

#include "base/encoding.h"
#include "base/files.h"
#include "base/status.h"
#include "base/time.h"
#include "coordinator/core/result_writer.h"
#include "coordinator/core/running_jobs.h"
#include "coordinator/core/worker_tally.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/seal.h"
#include "coordinator/store/store.h"
#include "job/spec/remark.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

constexpr size_t kMaxVoidCauseBytes = 2000;

// Far above two games of the longest kind with their evidence.
constexpr size_t kMaxResultBytes = kMebibyte;

// A file is backed up, and kept from deletion, only while a spec names it.
void KeepOutput(const std::string& sha256, RunningJob& job) {
  if (!job.ledger.setup().workload.makes_file()) return;
  job.ledger.Edit().spec.add_outputs(sha256);
  job.has_unsaved_spec = true;
}

}  // namespace

absl::Status ResultChecker::TakeDelivery(WorkerId id, const v1::Delivery& delivery,
                                         std::string result_bytes) {
  const Lease lease = LeaseOf(delivery.id());
  const v1::UnitResult& result = delivery.result();
  v1::Worker& worker = fleet_.roster.Find(id)->facts;
  ResultWriter::Pending pending{id, delivery.id()};
  if (RunningJob* job = jobs_.Find(lease.job);
      job != nullptr && lease.unit < job->ledger.job().planned_units()) {
    std::string sealed = Seal(std::move(result_bytes));
    const std::string& output = result.output_sha256();
    const absl::StatusOr<uint64_t> fingerprint = sealed.size() > kMaxResultBytes
                                                     ? BadInput("it is too large")
                                                     : job->ledger.job().Check(lease.unit, result);
    if (!fingerprint.ok()) {
      RETURN_IF_ERROR(Refuse(id, *job, lease, fingerprint.status()));
    } else if (!output.empty() && !fleet_.options.has_file(output)) {
      // A backup may have been restored since the worker sent it.
      job->void_cause = fmt::format("the file that worker {} made is missing", worker.name());
      fleet_.scheduler.Release(id, lease, Scheduler::Blame::kUnit);
    } else if (const std::optional<v1::AttemptStatus> status = Weigh(id, *job, delivery)) {
      pending.attempt = {.job = job->ledger.stored().id,
                         .unit = lease.unit,
                         .attempt = lease.attempt,
                         .status = *status,
                         .fingerprint = *fingerprint,
                         .worker = worker.name(),
                         .result = std::move(sealed)};
      if (status == v1::ATTEMPT_STATUS_RESULT) {
        pending.attempt->games = GameFacets::AllIn(result);
        job->workers.NoteResult(id, worker.name(), ForfeitsIn(result) > 0);
        job->was_played = true;
        if (!output.empty()) KeepOutput(output, *job);
      }
      job->has_new_results = true;
    }
    worker.set_games(worker.games() + result.games_size());
    worker.set_forfeits(worker.forfeits() + ForfeitsIn(result));
  }
  writer_.Add(std::move(pending));
  return absl::OkStatus();
}

absl::Status ResultChecker::Refuse(WorkerId id, RunningJob& job, const Lease& lease,
                                   const absl::Status& cause) {
  const std::string& name = fleet_.roster.Find(id)->facts.name();
  ++fleet_.counters.refused_records;
  if (!fleet_.options.is_private && fleet_.quarantined.contains(name)) return absl::OkStatus();
  const std::string what =
      fmt::format("the record of {} from worker {} was refused: {}",
                  job.ledger.job().UnitText(lease.unit), name, MessageOf(cause));
  job.void_cause = what;
  const RemarkValues values = {{"unit", job.ledger.job().UnitText(lease.unit)},
                               {"subject", name},
                               {"text", MessageOf(cause)}};
  if (fleet_.options.is_private) {
    job.ledger.AddRemark(Warning("record_refused",
                                 "the record of {unit} from worker {subject} was refused: {text}",
                                 values));
    return absl::DataLossError(what);
  }
  job.ledger.AddRemark(Warning("record_refused",
                               "the record of {unit} from worker {subject} was refused: {text}. "
                               "The worker was put in quarantine",
                               values));
  job.refused_records[lease.unit] = name;
  // If it is the unit that no worker can get right, that must not put them all in quarantine.
  fleet_.scheduler.Release(id, lease, Scheduler::Blame::kUnit);
  quarantine_.Isolate(name, fmt::format("in job {}, {}", job.ledger.stored().id, what));
  return absl::OkStatus();
}

std::optional<v1::AttemptStatus> ResultChecker::Weigh(WorkerId id, RunningJob& job,
                                                      const v1::Delivery& delivery) {
  const Lease lease = LeaseOf(delivery.id());
  const v1::UnitResult& result = delivery.result();
  const v1::Worker& worker = fleet_.roster.Find(id)->facts;
  if (!jobs_.Objection(worker, job).empty()) return v1::ATTEMPT_STATUS_REVOKED;
  if (fleet_.scheduler.CompleteCheck(id, lease)) {
    const std::string first = job.verifier.FirstWorker(lease.unit);
    if (job.verifier.Compare(lease.unit, worker.name(), result, job.ledger)) return std::nullopt;
    for (const std::string& name : {first, worker.name()}) {
      if (const auto cause = job.verifier.CauseAgainst(name)) job.to_exclude[name] = *cause;
    }
    ++fleet_.counters.mismatches;
    return v1::ATTEMPT_STATUS_MISMATCH;
  }
  const bool reproducible = job.ledger.setup().reproducible();
  if (!fleet_.scheduler.Complete(id, lease, Duration(result.nanos()))) {
    // A second copy of a reproducible unit would tell nothing.
    return reproducible ? std::nullopt : std::optional(v1::ATTEMPT_STATUS_REVOKED);
  }
  // A sound record shows that the one which was refused was the machine's fault, and not the
  // unit's.
  if (const auto refused = job.refused_records.extract(lease.unit);
      refused && refused.mapped() != worker.name()) {
    job.to_exclude[refused.mapped()] =
        fmt::format("its record of {} was not a legal game", job.ledger.job().UnitText(lease.unit));
  }
  if (reproducible && !fleet_.options.is_private &&
      random_.Fraction() < fleet_.options.verified_share && fleet_.scheduler.PlayAgain(id, lease)) {
    job.verifier.Expect(lease.unit, worker.name(), result);
  }
  return v1::ATTEMPT_STATUS_RESULT;
}

void ResultChecker::TakeRelease(WorkerId id, const v1::Release& release) {
  RunningJob* job = jobs_.Find(release.id().job());
  if (job == nullptr) return;
  const bool is_void = !release.void_cause().empty();
  if (is_void) {
    const v1::Remark warning = Warning(
        "void_attempt", "an attempt on worker {subject} was void and is played again: {text}",
        {{"subject", fleet_.roster.Find(id)->facts.name()},
         {"text", Printable(release.void_cause(), kMaxVoidCauseBytes)}});
    job->void_cause = RemarkText(warning);
    job->ledger.AddRemark(warning);
  }
  fleet_.scheduler.Release(id, LeaseOf(release.id()),
                           is_void ? Scheduler::Blame::kUnit : Scheduler::Blame::kNone);
}

}  // namespace leitai
