#include "coordinator/core/ledger.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {
namespace {

constexpr size_t kMostNotes = 200;
constexpr size_t kLongestNote = 1000;
constexpr int kMostFlagged = 100;

std::map<std::string, uint64_t> Sorted(const google::protobuf::Map<std::string, uint64_t>& counts) {
  return {counts.begin(), counts.end()};
}

}  // namespace

std::vector<std::string> ExclusionWarnings(const v1::Incidents& incidents) {
  constexpr size_t kMaxNamed = 10;
  const std::map<std::string, std::string> causes(incidents.exclusions().begin(),
                                                  incidents.exclusions().end());
  std::vector<std::string> warnings;
  for (const auto& [name, cause] : causes) {
    if (warnings.size() == kMaxNamed) {
      warnings.push_back(Count(causes.size() - kMaxNamed, "more worker") + " left the job so");
      break;
    }
    warnings.push_back(fmt::format(
        "worker {} left the job, and its games are discarded and played again by others: {}", name,
        cause));
  }
  return warnings;
}

absl::StatusOr<Ledger> Ledger::Load(Store& store, JobId id, Use use) {
  Ledger ledger;
  ASSIGN_OR_RETURN(ledger.stored_, store.FindJob(id));
  id = ledger.stored_.id;
  const std::string place = fmt::format("job {}", id);
  ASSIGN_OR_RETURN(JobSetup setup, At(place, ReadSpec(ledger.stored_.spec)));
  ledger.setup_ = std::make_shared<const JobSetup>(std::move(setup));
  std::vector<Opening> book;
  if (use == Use::kPlay) {
    ASSIGN_OR_RETURN(book, store.Book(id));
  }
  ASSIGN_OR_RETURN(ledger.job_, At(place, MakeJob(ledger.setup_, std::move(book))));
  ASSIGN_OR_RETURN(ledger.notes_, store.Notes(id));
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
  for (const Note& note : std::span(notes_).subspan(saved_notes_))
    RETURN_IF_ERROR(store.AddNote(stored_.id, note));
  return unsaved_incidents_ ? store.UpdateIncidents(stored_.id, stored_.incidents)
                            : absl::OkStatus();
}

void Ledger::MarkIncidentsSaved() {
  saved_notes_ = notes_.size();
  unsaved_incidents_ = false;
}

absl::Status Ledger::WriteFirstWarnings(Store& store, JobId id,
                                        std::span<const std::string> warnings) {
  Ledger ledger;
  ledger.stored_.id = id;
  for (const std::string& warning : warnings) ledger.AddNote({true, warning});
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
    job.add_warnings(fmt::format("{} of worker {} discarded, to be played by others",
                                 Count(units, "unit"), name));
  }
  if (!doubted_.empty()) {
    job.add_warnings(fmt::format(
        "there is no verdict while the forfeits on worker {}{} could account for it",
        doubted_.front(),
        doubted_.size() > 1 ? fmt::format(" and {}", Count(std::ssize(doubted_) - 1, "other"))
                            : ""));
  }
  for (const v1::FlaggedWorker& worker : FlaggedWorkers()) {
    if (job.flagged_workers_size() == kMostFlagged) break;
    *job.add_flagged_workers() = worker;
    job.add_warnings(
        fmt::format("worker {} is flagged: {}. Its games count, unless you run `leitai job discard "
                    "{} --worker {}`",
                    worker.name(), worker.cause(), stored_.id, ShellWord(worker.name())));
  }
}

void Ledger::AddNote(const Note& note) {
  Note kept = {note.warning, Printable(note.text, kLongestNote)};
  // Chatty programs must leave room for warnings.
  const size_t room = note.warning ? kMostNotes : kMostNotes / 2;
  if (notes_.size() >= room || std::ranges::find(notes_, kept) != notes_.end()) return;
  notes_.push_back(std::move(kept));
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
  for (const std::string& warning : ExclusionWarnings(stored_.incidents)) job.add_warnings(warning);
  for (const Note& note : notes_)
    *(note.warning ? job.add_warnings() : job.add_notes()) = note.text;
  DescribeIncidents(job);
  job_->DescribeProgress(job);
  if (detail == Detail::kResults) job_->DescribeResults(job);
  return job;
}

}  // namespace leitai
