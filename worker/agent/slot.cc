#include "worker/agent/slot.h"

#include <algorithm>
#include <list>

#include "base/machine.h"
#include "worker/play/machine_speed.h"
#include "worker/play/pair.h"
#include "worker/play/sample.h"
#include "worker/play/selfplay.h"

namespace leitai {
namespace {

// A slot's players, kept between games because starting a program takes time. Only a few are kept,
// because each may hold a large hash table.
class PlayerCache {
 public:
  explicit PlayerCache(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

  // An engine that meets itself needs a second `copy`.
  Player& Get(const std::shared_ptr<const PreparedJob>& job, int engine, int copy = 0) {
    const auto kept = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.job == job && entry.engine == engine && entry.copy == copy;
    });
    if (kept != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, kept);
    } else {
      if (entries_.size() == kMostKept) entries_.pop_back();
      entries_.push_front({job, engine, copy, job->MakePlayer(engine, surroundings_)});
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
    int copy;
    std::unique_ptr<Player> player;
  };

  Surroundings surroundings_;
  // The most recently used first.
  std::list<Entry> entries_;
};

bool MayComeOfASignal(const absl::StatusOr<v1::UnitResult>& result) {
  return !result.ok() || std::ranges::any_of(result->games(), [](const v1::GameRecord& game) {
    return game.reason() == kCrash || game.reason() == kIllegalMove;
  });
}

class Slot {
 public:
  Slot(int number, const Workplace& workplace) : number_(number), workplace_(workplace) {}

  void Run() {
    WorkQueue& queue = workplace_.queue;
    for (uint64_t forgotten = 0; !queue.closed();) {
      const std::optional<WorkQueue::Assignment> assignment = queue.TakeLease(stop_, forgotten);
      if (!assignment) {
        players_.DropForgotten(queue);
        continue;
      }
      const TimePoint start = Now();
      const int64_t stalls = workplace_.pulse.stalls();
      absl::StatusOr<v1::UnitResult> result = Play(assignment->job, assignment->lease.task());
      if (result.ok()) result->set_nanos((Now() - start).count());
      if (absl::IsDeadlineExceeded(result.status()) && workplace_.pulse.stalls() != stalls) {
        result = absl::AbortedError("the worker was suspended while an engine started");
      }
      if (!stop_ && MayComeOfASignal(result) && queue.IsAboutToDrain()) {
        stop_ = true;
        result = absl::CancelledError();
      }
      queue.Finish(assignment->lease.id(), std::move(result));
    }
  }

 private:
  absl::StatusOr<v1::UnitResult> Play(const std::shared_ptr<const PreparedJob>& job,
                                      const v1::Task& task) {
    const JobSetup& setup = job->setup;
    switch (task.kind_case()) {
      case v1::Task::kPair:
        if (!task.pair().engine_settings().empty()) return PlayWithSettings(*job, task.pair());
        return PlayPair(
            setup, task.pair(), [&](int engine) -> Player& { return players_.Get(job, engine); },
            workplace_.pulse, PrepareForGames(setup));
      case v1::Task::kSelfplay:
        return PlaySelf(setup, task.selfplay(), {&players_.Get(job, 0), &players_.Get(job, 0, 1)},
                        workplace_.pulse, PrepareForGames(setup));
      case v1::Task::kSample:
        // Cores differ in what else they carry, so a sample's engines share one.
        Pin(setup.threads() == 1, static_cast<int>(task.sample().seed() % AllowedCores()));
        return TakeSample(
            setup, task.sample(),
            [&](int engine) { return job->MakePlayer(engine, surroundings_); }, workplace_.pulse);
      case v1::Task::KIND_NOT_SET:
        break;
    }
    return absl::FailedPreconditionError("its work is of a kind that this Leitai does not know");
  }

  // Fresh players, since a program may read its options only as it starts.
  absl::StatusOr<v1::UnitResult> PlayWithSettings(const PreparedJob& job,
                                                  const v1::PairTask& task) {
    ASSIGN_OR_RETURN(const PreparedJob changed, job.WithSettingsOf(task));
    std::vector<std::unique_ptr<Player>> fresh;
    return PlayPair(
        changed.setup, task,
        [&](int engine) -> Player& {
          return *fresh.emplace_back(changed.MakePlayer(engine, surroundings_));
        },
        workplace_.pulse, PrepareForGames(job.setup));
  }

  // Gives the factor for the clocks, if the job scales them.
  std::optional<double> PrepareForGames(const JobSetup& setup) {
    // When there is a game for every core, each keeps to its own. The referee and its engines take
    // turns, and waking a process on another core costs more than a quick engine's move.
    const WorkerOptions& options = workplace_.options;
    Pin(options.machine_slots == AllowedCores() && setup.threads() == 1,
        options.first_slot + number_);
    if (!setup.spec.timing().scale_clock()) return std::nullopt;
    return machine_.MeasureSlowness();
  }

  void Pin(bool wanted, int core) {
    const std::optional<int> chosen = wanted ? std::optional(core) : std::nullopt;
    if (std::exchange(core_, chosen) != chosen) PinThread(chosen);
  }

  const int number_;
  const Workplace& workplace_;
  std::atomic<bool> stop_ = false;
  const Surroundings surroundings_{&stop_, workplace_.options.log_folder, &workplace_.programs};
  PlayerCache players_{surroundings_};
  MachineSpeed machine_;
  std::optional<int> core_;
};

}  // namespace

void RunPreparer(const Workplace& workplace) {
  const auto& [options, queue, pulse, programs] = workplace;
  std::atomic<bool> stop = false;
  while (const std::optional<v1::Offer> offer = queue.TakeOffer(stop)) {
    v1::Answer answer;
    absl::StatusOr<std::shared_ptr<const PreparedJob>> job;
    // A probe that was suspended shows nothing of the engine.
    for (int tries = 0; tries < 3; ++tries) {
      const int64_t stalls = pulse.stalls();
      answer.Clear();
      job = PrepareJob(offer->spec(), options, programs, {&stop, options.log_folder, &programs},
                       answer);
      if (stop || (pulse.stalls() == stalls && !absl::IsAborted(job.status()))) break;
    }
    // Draining sets `stop`, and then no answer is sent.
    if (!job.ok()) queue.IsAboutToDrain();
    answer.set_job(offer->job());
    SetVerdict(job.status(), answer);
    queue.Answer(answer, job.value_or(nullptr));
  }
}

void RunSlot(int slot, const Workplace& workplace) { Slot(slot, workplace).Run(); }

}  // namespace leitai
