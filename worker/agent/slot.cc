#include "worker/agent/slot.h"

#include <algorithm>
#include <list>

#include "base/machine.h"
#include "worker/play/pair.h"

namespace leitai {
namespace {

// A slot's players, kept between games because starting a program takes time. Only a few are kept,
// because each may hold a large hash table.
class PlayerCache {
 public:
  explicit PlayerCache(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

  Player& Get(const std::shared_ptr<const PreparedJob>& job, int engine) {
    const auto kept = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.job == job && entry.engine == engine; });
    if (kept != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, kept);
    } else {
      if (entries_.size() == kMostKept) entries_.pop_back();
      entries_.push_front({job, engine, job->MakePlayer(engine, surroundings_)});
    }
    return *entries_.front().player;
  }

  void DropForgotten(const WorkQueue& queue) {
    entries_.remove_if([&](const Entry& entry) { return !queue.Knows(*entry.job); });
  }

 private:
  static constexpr size_t kMostKept = 8;

  struct Entry {
    std::shared_ptr<const PreparedJob> job;
    int engine;
    std::unique_ptr<Player> player;
  };

  Surroundings surroundings_;
  // The most recently used first.
  std::list<Entry> entries_;
};

absl::StatusOr<v1::UnitResult> PlayTask(const WorkQueue::Assignment& assignment,
                                        PlayerCache& players, Pulse& pulse) {
  const v1::Task& task = assignment.lease.task();
  const PlayerSource source = [&](int engine) -> Player& {
    return players.Get(assignment.job, engine);
  };
  switch (task.kind_case()) {
    case v1::Task::kPair:
      return PlayPair(assignment.job->setup, task.pair(), source, pulse);
    case v1::Task::KIND_NOT_SET:
      break;
  }
  return absl::FailedPreconditionError("its work is of a kind that this Leitai does not know");
}

}  // namespace

void RunPreparer(WorkQueue& queue, const WorkerOptions& options, Pulse& pulse) {
  std::atomic<bool> stop = false;
  while (const std::optional<v1::Offer> offer = queue.TakeOffer(stop)) {
    v1::Answer answer;
    absl::StatusOr<std::shared_ptr<const PreparedJob>> job;
    // A probe that was suspended shows nothing of the engine.
    for (int tries = 0; tries < 3; ++tries) {
      const int64_t stalls = pulse.stalls();
      answer.Clear();
      job = PrepareJob(offer->spec(), options, {&stop, options.log_folder}, answer);
      if (stop || (pulse.stalls() == stalls && !absl::IsAborted(job.status()))) break;
    }
    answer.set_job(offer->job());
    SetVerdict(job.status(), answer);
    queue.Answer(answer, job.value_or(nullptr));
  }
}

void RunSlot(int slot, WorkQueue& queue, const WorkerOptions& options, Pulse& pulse) {
  std::atomic<bool> stop = false;
  PlayerCache players({&stop, options.log_folder});
  bool pinned = false;
  for (uint64_t forgotten = 0; !queue.closed();) {
    const std::optional<WorkQueue::Assignment> assignment = queue.TakeLease(stop, forgotten);
    if (!assignment) {
      players.DropForgotten(queue);
      continue;
    }
    // When there is a game for every core, each keeps to its own. The referee and its engines take
    // turns, and waking a process on another core costs more than a quick engine's move.
    const bool core_each =
        options.machine_slots == UsableCores() && assignment->job->setup.threads() == 1;
    if (std::exchange(pinned, core_each) != core_each) {
      PinThread(core_each ? std::optional(options.first_slot + slot) : std::nullopt);
    }
    const TimePoint start = Now();
    const int64_t stalls = pulse.stalls();
    absl::StatusOr<v1::UnitResult> result = PlayTask(*assignment, players, pulse);
    if (result.ok()) result->set_nanos((Now() - start).count());
    if (absl::IsDeadlineExceeded(result.status()) && pulse.stalls() != stalls) {
      result = absl::AbortedError("the worker was suspended while an engine started");
    }
    queue.Finish(assignment->lease.id(), std::move(result));
  }
}

}  // namespace leitai
