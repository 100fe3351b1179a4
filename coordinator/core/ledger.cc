#include "coordinator/core/ledger.h"

#include <algorithm>
#include <map>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "job/kinds/registry.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

constexpr size_t kMaxRemarks = 200;
constexpr size_t kMaxRemarkLength = 1000;
constexpr int kMaxFlagged = 100;

std::map<std::string, uint64_t> Sorted(const google::protobuf::Map<std::string, uint64_t>& counts) {
  return {counts.begin(), counts.end()};
}

void WarnOfExclusions(const v1::Incidents& incidents, v1::Job& job) {
  constexpr size_t kMaxNamed = 10;
  const std::map<std::string, std::string> causes(incidents.exclusions().begin(),
                                                  incidents.exclusions().end());
  size_t named = 0;
  for (const auto& [name, cause] : causes) {
    if (named++ == kMaxNamed) {
      return AddRemark(Warning("worker_excluded", "{workers} left the job so",
                               {{"workers", Count(causes.size() - kMaxNamed, "more worker")}}),
                       job);
    }
    AddRemark(Warning("worker_excluded",
                      "worker {subject} left the job, and its games are discarded and played again "
                      "by others: {text}",
                      {{"subject", name}, {"text", cause}}),
              job);
  }
}

}  // namespace

absl::StatusOr<Ledger> Ledger::Load(Store& store, JobId id, Use use) {
  Ledger ledger;
  ASSIGN_OR_RETURN(ledger.stored_, store.FindJob(id));
  id = ledger.stored_.id;
  const std::string place = fmt::format("job {}", id);
  ASSIGN_OR_RETURN(JobSetup setup, At(place, ReadJobSetup(ledger.stored_.spec)));
  ledger.setup_ = std::make_shared<const JobSetup>(std::move(setup));
  std::vector<Opening> book;
  if (use == Use::kPlay) {
    ASSIGN_OR_RETURN(book, store.Book(id));
  }
  ASSIGN_OR_RETURN(ledger.job_, At(place, MakeJob(ledger.setup_, std::move(book))));
  ASSIGN_OR_RETURN(ledger.remarks_, store.Remarks(id));
  for (const v1::Remark& remark : ledger.remarks_) ledger.remark_texts_.insert(RemarkText(remark));
  ledger.MarkIncidentsSaved();

  ASSIGN_OR_RETURN(const std::optional<SavedTotals> saved, store.Totals(id));
  if (WorkerTally workers;
      saved && workers.Restore(saved->workers) && ledger.job_->RestoreTotals(saved->bytes)) {
    ledger.counted_ = saved->units;
    ledger.workers_ = std::move(workers);
    ledger.WeighVerdict();
  }
  // A job that has stopped keeps the length at which it stopped. The owner of one that has not will
  // catch up by itself, and must see for itself if the job halts.
  const bool open_ended =
      !saved || (use == Use::kRead && ledger.stored_.state == v1::JOB_STATE_RUNNING);
  do {
    ledger.halt_ = absl::OkStatus();
    RETURN_IF_ERROR(
        ledger.CountUpTo(store, open_ended ? std::nullopt : std::optional(saved->units)));
  } while (!ledger.halt_.ok());
  return ledger;
}

absl::Status Ledger::CatchUp(Store& store) { return CountUpTo(store, std::nullopt); }

absl::Status Ledger::CountAgain(Store& store) {
  ASSIGN_OR_RETURN(job_, MakeJob(setup_));
  workers_ = {};
  const uint64_t end = std::exchange(counted_, 0);
  do {
    halt_ = absl::OkStatus();
    RETURN_IF_ERROR(CountUpTo(store, end));
  } while (!halt_.ok());
  return absl::OkStatus();
}

absl::Status Ledger::CountUpTo(Store& store, std::optional<uint64_t> end) {
  const auto wants_more = [&] { return halt_.ok() && (end ? counted_ < *end : !finished()); };
  if (!wants_more()) return absl::OkStatus();
  return store.VisitAttempts(stored_.id, counted_, [&](const v1::StoredUnit& unit) {
    if (unit.number() > counted_) return false;
    if (!unit.counted()) return true;
    workers_.Count(unit.worker(), unit.result(), unit.repeat());
    halt_ = job_->Count(counted_++, unit.result(), unit.repeat());
    // One bad machine does not stop the job.
    if (!halt_.ok() && IsSuspect(unit.worker())) halt_ = absl::OkStatus();
    WeighVerdict();
    unsaved_ = true;
    return wants_more();
  });
}

void Ledger::SetMachines(const std::set<std::string>& in_job) {
  const size_t machines =
      workers_.size() +
      std::ranges::count_if(in_job, [&](const std::string& name) { return !workers_.Has(name); });
  if (machines == stored_.incidents.machines()) return;
  EditIncidents().set_machines(machines);
  WeighVerdict();
}

bool Ledger::IsSuspect(const std::string& worker) const {
  return std::ranges::any_of(workers_.FindSuspects(stored_.incidents.machines()),
                             [&](const WorkerTally::Suspects& suspects) {
                               return std::ranges::count(suspects.names, worker) > 0;
                             });
}

void Ledger::WeighVerdict() {
  doubted_.clear();
  if (workers_.has_forfeits() && job_->HasVerdict()) {
    for (WorkerTally::Suspects& suspects : workers_.FindSuspects(stored_.incidents.machines())) {
      if (doubted_.empty() && !job_->KeepsVerdictWithout(suspects.forfeited))
        doubted_ = std::move(suspects.names);
    }
  }
  job_->WithholdVerdict(!doubted_.empty());
}

absl::Status Ledger::Save(Store& store) {
  RETURN_IF_ERROR(store.Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(WriteIncidents(store));
    RETURN_IF_ERROR(store.SaveTotals(stored_.id, {counted_, job_->SaveTotals(), workers_.Save()}));
    return store.UpdateJob(stored_);
  }));
  unsaved_ = false;
  MarkIncidentsSaved();
  return absl::OkStatus();
}

absl::Status Ledger::WriteIncidents(Store& store) const {
  for (const v1::Remark& remark : std::span(remarks_).subspan(saved_remarks_))
    RETURN_IF_ERROR(store.AddRemark(stored_.id, remark));
  return unsaved_incidents_ ? store.UpdateIncidents(stored_.id, stored_.incidents)
                            : absl::OkStatus();
}

void Ledger::MarkIncidentsSaved() {
  saved_remarks_ = remarks_.size();
  unsaved_incidents_ = false;
}

absl::Status Ledger::WriteFirstRemarks(Store& store, JobId id,
                                       std::span<const v1::Remark> remarks) {
  Ledger ledger;
  ledger.stored_.id = id;
  for (const v1::Remark& remark : remarks) ledger.AddRemark(remark);
  return ledger.WriteIncidents(store);
}

std::vector<v1::FlaggedWorker> Ledger::FlaggedWorkers() const {
  std::vector<v1::FlaggedWorker> flagged = workers_.Flagged();
  for (const auto& [name, units] : Sorted(stored_.incidents.mismatches())) {
    if (stored_.incidents.discarded_units().contains(name)) continue;
    flagged.emplace_back().set_name(name);
    flagged.back().set_cause(
        fmt::format("it and another worker played {} differently", Count(units, "unit")));
  }
  return flagged;
}

void Ledger::DescribeIncidents(v1::Job& job) const {
  *job.mutable_incidents() = stored_.incidents;
  const auto& exclusions = stored_.incidents.exclusions();
  for (const auto& [name, units] : Sorted(stored_.incidents.discarded_units())) {
    if (exclusions.contains(name)) continue;
    leitai::AddRemark(
        Warning("games_discarded", "{units} of worker {subject} discarded, to be played by others",
                {{"units", Count(units, "unit")}, {"subject", name}}),
        job);
  }
  if (!doubted_.empty()) {
    const RemarkValues values = {{"subject", doubted_.front()},
                                 {"others", Count(std::ssize(doubted_) - 1, "other")}};
    leitai::AddRemark(
        doubted_.size() == 1
            ? Warning(
                  "verdict_withheld",
                  "there is no verdict while the forfeits on worker {subject} could account for it",
                  values)
            : Warning("verdict_withheld",
                      "there is no verdict while the forfeits on worker {subject} and {others} "
                      "could account for it",
                      values),
        job);
  }
  for (const v1::FlaggedWorker& worker : FlaggedWorkers()) {
    if (job.flagged_workers_size() == kMaxFlagged) break;
    *job.add_flagged_workers() = worker;
    leitai::AddRemark(Warning("worker_flagged",
                              "worker {subject} is flagged: {cause}. Its games count, unless you "
                              "run `leitai job discard {id} --worker {word}`",
                              {{"subject", worker.name()},
                               {"cause", worker.cause()},
                               {"id", std::to_string(stored_.id)},
                               {"word", ShellWord(worker.name())}}),
                      job);
  }
}

void Ledger::AddRemark(v1::Remark remark) {
  constexpr size_t kMaxValues = 10;
  // Chatty programs must leave room for warnings.
  const size_t room = remark.is_warning() ? kMaxRemarks : kMaxRemarks / 2;
  if (remarks_.size() >= room || remark.values().size() > kMaxValues) return;
  remark.DiscardUnknownFields();
  for (std::string* text :
       {remark.mutable_code(), remark.mutable_subject(), remark.mutable_pattern()})
    *text = Printable(*text, kMaxRemarkLength);
  for (auto& [name, value] : *remark.mutable_values()) value = Printable(value, kMaxRemarkLength);
  std::string text = RemarkText(remark);
  // A pattern can repeat a value, and a name can be of any length.
  if (text.size() + remark.ByteSizeLong() > kMaxValues * kMaxRemarkLength) return;
  if (remark_texts_.insert(std::move(text)).second) remarks_.push_back(std::move(remark));
}

v1::Job Ledger::Describe(Detail detail) const {
  v1::Job job;
  job.set_id(stored_.id);
  job.set_key(stored_.key);
  job.set_state(stored_.state);
  job.set_error(stored_.error);
  *job.mutable_spec() = stored_.spec;
  job.mutable_create_time()->set_seconds(stored_.created);
  job.set_units(counted_);
  job.set_planned_units(job_->planned_units());
  job.set_parent(stored_.parent);
  job.set_step(stored_.step);
  // These come first, since they may show a fault of an engine's that the figures no longer do.
  WarnOfExclusions(stored_.incidents, job);
  for (const v1::Remark& remark : remarks_) leitai::AddRemark(remark, job);
  DescribeIncidents(job);
  job_->DescribeProgress(job);
  if (detail == Detail::kResults) job_->DescribeResults(job);
  return job;
}

}  // namespace leitai
