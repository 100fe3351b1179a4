#include "coordinator/core/running_jobs.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/system/log.h"
#include "base/text.h"
#include "coordinator/core/ledger.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/job_locks.h"
#include "coordinator/store/store.h"
#include "job/spec/secrets.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "proto/wire/convert.h"

namespace leitai {

RunningJob& RunningJobs::Add(Ledger ledger, std::shared_ptr<JobLock> lock) {
  const JobKey key = ledger.stored().key;
  return jobs_.emplace(key, RunningJob{std::move(ledger), std::move(lock)}).first->second;
}

RunningJob* RunningJobs::Find(JobKey key) {
  const auto found = jobs_.find(key);
  return found == jobs_.end() || !found->second.is_running() ? nullptr : &found->second;
}

RunningJob* RunningJobs::FindById(JobId id) {
  for (auto& [key, job] : jobs_) {
    if (job.ledger.stored().id == id) return &job;
  }
  return nullptr;
}

void RunningJobs::Schedule(RunningJob& job, std::vector<uint64_t> complete) {
  const Ledger& ledger = job.ledger;
  const v1::Placement& placement = ledger.stored().spec.placement();
  fleet_.scheduler.AddJob(ledger.stored().key, {.units = ledger.job().planned_units(),
                                                .prefix = ledger.counted(),
                                                .complete = std::move(complete),
                                                .epoch = ledger.stored().epoch,
                                                .reproducible = ledger.setup().reproducible(),
                                                .slots = ledger.setup().slots(),
                                                .lookahead = ledger.job().lookahead(),
                                                .horizon = ledger.job().horizon(),
                                                .priority = placement.priority(),
                                                .share = static_cast<int>(placement.share())});
  job.has_new_results = true;
  for (const WorkerId id : fleet_.roster.Greeted()) Offer(id, job);
}

void RunningJobs::Unschedule(JobKey key) {
  fleet_.scheduler.RemoveJob(key);
  for (const WorkerId id : fleet_.roster.Greeted()) {
    v1::WorkResponse& message = fleet_.roster.MessageTo(id);
    message.add_closed_jobs(key);
    // A worker closes jobs before it reads offers, so an offer in this message would outlive it.
    auto& offers = *message.mutable_offers();
    offers.erase(std::remove_if(offers.begin(), offers.end(),
                                [&](const v1::Offer& offer) { return offer.job() == key; }),
                 offers.end());
  }
}

std::string RunningJobs::Objection(const v1::Worker& worker, const RunningJob& job) const {
  if (fleet_.options.is_private) return "";
  const StoredJob& stored = job.ledger.stored();
  if (fleet_.quarantined.contains(worker.name())) return "it is in quarantine";
  if (stored.incidents.discarded_units().contains(worker.name())) return "its games were discarded";
  for (const std::string& label : stored.spec.placement().labels()) {
    if (std::ranges::find(worker.labels(), label) == worker.labels().end())
      return "it lacks the label " + Quoted(label);
  }
  return "";
}

void RunningJobs::Offer(WorkerId id, RunningJob& job) {
  if (!job.is_running()) return;
  const Roster::Member& member = *fleet_.roster.Find(id);
  if (const std::string objection = Objection(member.facts, job); !objection.empty()) {
    job.refusal = fmt::format("worker {}: {}", member.facts.name(), objection);
    return job.workers.Remove(id);
  }
  if (member.leaving) return;
  job.workers.NoteOffer(id, member.facts.name(), fleet_.now);
  v1::Offer& offer = *fleet_.roster.MessageTo(id).add_offers();
  offer.set_job(job.ledger.stored().key);
  *offer.mutable_spec() = job.ledger.stored().spec;
  offer.mutable_spec()->clear_kind();
  offer.mutable_spec()->clear_note();
  *offer.mutable_workload() = job.ledger.setup().workload;
  if (!member.runs_programs) HideEnvironment(*offer.mutable_spec());
}

void RunningJobs::End(RunningJob& job, v1::JobState state, const std::string& error) {
  if (!job.is_running()) return;
  StoredJob& stored = job.ledger.Edit();
  stored.state = state;
  stored.error = error;
  LogInfo({"job_stopped", stored.id}, "job {} has stopped: {}{}{}", stored.id,
          EnumWord(v1::JobState_Name(state), "JOB_STATE_"), error.empty() ? "" : ": ", error);
  Unschedule(stored.key);
  has_new_end_ = true;
}

void RunningJobs::EndForGood(RunningJob& job, const std::string& error) {
  if (!job.is_running()) return;
  job.ledger.EditIncidents().set_fault_is_in_job(true);
  End(job, v1::JOB_STATE_FAILED, error);
}

}  // namespace leitai
