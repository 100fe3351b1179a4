#include "worker/slots/slot.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <utility>

#include "base/status.h"
#include "base/system/core_turn.h"
#include "base/system/machine.h"
#include "base/time.h"
#include "engine/game/types.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/fit_weights.h"
#include "worker/play/lone_search.h"
#include "worker/play/machine_speed.h"
#include "worker/play/pair.h"
#include "worker/play/review_game.h"
#include "worker/play/sample.h"
#include "worker/play/selfplay.h"
#include "worker/play/trainer.h"
#include "worker/players/player.h"
#include "worker/slots/memory_shares.h"
#include "worker/slots/player_cache.h"
#include "worker/slots/prepared_job.h"

namespace leitai {
namespace {

// A slot that gets no lease for this long gives up its cores.
constexpr Duration kIdleBeforeRest = 5ms;

bool MayComeOfASignal(const absl::StatusOr<v1::UnitResult>& result) {
  return !result.ok() || std::ranges::any_of(result->games(), [](const v1::GameRecord& game) {
    return game.reason() == kCrash || game.reason() == kIllegalMove;
  });
}

class Slot {
 public:
  Slot(int number, const WorkerContext& worker) : number_(number), worker_(worker) {}

  void Run() {
    WorkQueue& queue = worker_.queue;
    std::optional<Duration> patience;
    for (uint64_t forgotten = 0; !queue.closed();) {
      const std::optional<WorkQueue::Assignment> assignment =
          queue.TakeLease(stop_, forgotten, patience);
      patience = assignment ? std::optional(kIdleBeforeRest) : std::nullopt;
      if (!assignment) {
        players_.DropIf([&](const PreparedJob& job) { return !queue.Knows(job); });
        players_.Rest(false);
        turn_.End();
        continue;
      }
      if (!TakeCores(assignment->job->setup, assignment->lease.task())) {
        queue.Finish(assignment->lease.id(), absl::CancelledError());
        continue;
      }
      const TimePoint start = Now();
      const int64_t stalls = worker_.stall_detector.stalls();
      absl::StatusOr<v1::UnitResult> result = Play(assignment->job, assignment->lease);
      if (result.ok()) result->set_nanos((Now() - start).count());
      if (absl::IsDeadlineExceeded(result.status()) && worker_.stall_detector.stalls() != stalls) {
        result = absl::AbortedError("the worker was suspended while an engine started");
      }
      if (!stop_ && MayComeOfASignal(result) && queue.IsAboutToDrain()) {
        stop_ = true;
        result = absl::CancelledError();
      }
      WarnOfBusyEngines(assignment->lease.id().job(), *assignment->job);
      queue.Finish(assignment->lease.id(), std::move(result));
    }
  }

 private:
  absl::StatusOr<v1::UnitResult> Play(const std::shared_ptr<const PreparedJob>& job,
                                      const v1::Lease& lease) {
    const v1::Task& task = lease.task();
    const JobSetup& setup = job->setup;
    const OutputSender send = [&](const std::string& sha256, const std::filesystem::path& path) {
      return worker_.upload(lease.id().job(), sha256, path, stop_);
    };
    switch (task.kind_case()) {
      case v1::Task::kPair:
        if (!task.pair().engine_settings().empty()) return PlayWithSettings(*job, task.pair());
        return PlayWithKeptPlayers(job, task.pair());
      case v1::Task::kSelfplay:
        return PlaySelf(setup, task.selfplay(), players_.Take(job, 0, 0), worker_.stall_detector,
                        ClockScale(setup));
      case v1::Task::kSample:
        players_.Rest(true);
        return TakeSample(
            setup, task.sample(),
            [&](int engine) { return job->MakePlayer(engine, player_context_); },
            worker_.stall_detector);
      case v1::Task::kSearch:
        return JudgePosition(
            setup, task.search(),
            [&](int engine) -> Player& { return players_.TakeOne(job, engine); },
            worker_.stall_detector);
      case v1::Task::kFit:
        if (!job->inputs.contains(task.fit().games_sha256())) break;
        return FitWeights(setup, task.fit(), job->inputs.at(task.fit().games_sha256()), send,
                          {std::min(job->slots, worker_.options.slots), &stop_});
      case v1::Task::kReview:
        if (!job->inputs.contains(task.review().games_sha256()) || setup.engines.empty()) break;
        return ReviewGame(setup, task.review(), job->inputs.at(task.review().games_sha256()),
                          players_.TakeOne(job, 0));
      case v1::Task::kTrain:
        if (!job->inputs.contains(task.train().games_sha256())) break;
        players_.Rest(true);
        return RunTrainer(setup, task.train(), job->inputs.at(task.train().games_sha256()),
                          worker_.programs, send, stop_);
      case v1::Task::KIND_NOT_SET:
        break;
    }
    return absl::FailedPreconditionError("its work is of a kind that this Leitai does not know");
  }

  absl::StatusOr<v1::UnitResult> PlayWithKeptPlayers(const std::shared_ptr<const PreparedJob>& job,
                                                     const v1::PairTask& task) {
    std::array<Player*, 2> players{};
    const auto source = [&](int engine) -> Player& {
      if (players[0] == nullptr) players = players_.Take(job, task.engine(), task.opponent());
      return *players[std::cmp_equal(engine, task.engine()) ? 0 : 1];
    };
    return PlayPair(job->setup, task, source, worker_.stall_detector, ClockScale(job->setup));
  }

  // Fresh players, since a program may read its options only as it starts.
  absl::StatusOr<v1::UnitResult> PlayWithSettings(const PreparedJob& job,
                                                  const v1::PairTask& task) {
    ASSIGN_OR_RETURN(const PreparedJob changed, job.WithSettingsOf(task));
    players_.Rest(true);
    std::vector<std::unique_ptr<Player>> fresh;
    return PlayPair(
        changed.setup, task,
        [&](int engine) -> Player& {
          return *fresh.emplace_back(changed.MakePlayer(engine, player_context_));
        },
        worker_.stall_detector, ClockScale(job.setup));
  }

  // The factor for the clocks, if the job scales them.
  std::optional<double> ClockScale(const JobSetup& setup) {
    if (!setup.spec.timing().scale_clock()) return std::nullopt;
    return machine_.MeasureSlowness();
  }

  // Waits for this slot's turn. Returns false if the lease is no longer wanted.
  bool TakeCores(const JobSetup& setup, const v1::Task& task) {
    const WorkerOptions& options = worker_.options;
    CoreRequest request{.threads = setup.threads(),
                        .timed = setup.timed() || task.has_sample(),
                        .alone = task.has_sample() || setup.workload.alone(),
                        .machine_threads = options.machine_slots};
    // When there is a game for every core, each keeps to its own. The referee and its engines take
    // turns, and waking a process on another core costs more than a quick engine's move.
    if (options.machine_slots == allowed_cores_ && request.threads == 1 && !request.alone)
      request.preferred_core = options.first_slot + number_;
    bool has_waited = false;
    const bool has_turn = turn_.Take(request, &stop_, [&](bool for_others) {
      players_.Rest(true);
      worker_.queue.NoteCores(has_waited = for_others);
    });
    worker_.queue.NoteCores(has_waited);
    // Cores differ in what else they carry, so a sample's engines share one.
    const std::optional<int> core = task.has_sample() && request.threads == 1
                                        ? std::optional<int>(task.sample().seed() % allowed_cores_)
                                        : turn_.core();
    if (std::exchange(core_, core) != core) {
      // They resume on the new core.
      players_.Rest(false);
      PinThread(core);
    }
    return has_turn;
  }

  void WarnOfBusyEngines(uint64_t key, const PreparedJob& job) const {
    for (size_t i = 0; i < job.choices.size(); ++i) {
      if (!*job.choices[i].works_while_waiting) continue;
      worker_.queue.Warn(key, Warning("busy_engine",
                                      "{subject} uses the processor while it waits, so it is "
                                      "suspended while its opponent thinks",
                                      {{"subject", job.setup.engines[i].spec.name()}}));
    }
  }

  const int number_;
  const WorkerContext& worker_;
  std::atomic<bool> stop_ = false;
  const PlayerContext player_context_{&stop_, worker_.options.log_folder, &worker_.programs};
  PlayerCache players_{
      player_context_,
      MemoryShares(worker_.options.shared_memory_bytes, worker_.options.machine_slots).idle_bytes(),
      worker_.options.machine_slots};
  MachineSpeed machine_;
  const int allowed_cores_ = AllowedCores();
  CoreTurn turn_;
  std::optional<int> core_;
};

absl::StatusOr<std::shared_ptr<const PreparedJob>> TryJob(const PreparedJob& considered,
                                                          const WorkerContext& worker,
                                                          const std::atomic<bool>& stop,
                                                          v1::Answer& answer) {
  const WorkerOptions& options = worker.options;
  // Builds and probes must not take a timed game's core.
  CoreTurn turn;
  if (std::ranges::any_of(considered.setup.engines, &EngineSetup::is_program) &&
      !turn.Take({.threads = considered.setup.threads()}, &stop,
                 [&](bool for_others) { worker.queue.NoteCores(for_others); })) {
    return absl::CancelledError();
  }
  absl::StatusOr<std::shared_ptr<const PreparedJob>> job;
  // A probe that was suspended shows nothing of the engine.
  for (int tries = 0; tries < 3; ++tries) {
    const int64_t stalls = worker.stall_detector.stalls();
    answer.Clear();
    job = PrepareJob(considered, options, worker.programs,
                     {&stop, options.log_folder, &worker.programs}, answer);
    if (stop || (worker.stall_detector.stalls() == stalls && !absl::IsAborted(job.status()))) break;
  }
  return job;
}

}  // namespace

void RunPreparer(const WorkerContext& worker) {
  WorkQueue& queue = worker.queue;
  std::atomic<bool> stop = false;
  while (const std::optional<v1::Offer> offer = queue.TakeOffer(stop)) {
    v1::Answer answer;
    const absl::StatusOr<PreparedJob> considered = ConsiderJob(*offer, worker.options);
    const absl::StatusOr<std::shared_ptr<const PreparedJob>> job =
        considered.ok() ? TryJob(*considered, worker, stop, answer) : considered.status();
    // Draining sets `stop`, and then no answer is sent.
    if (considered.ok() && !job.ok()) queue.IsAboutToDrain();
    answer.set_job(offer->job());
    SetOutcome(job.status(), answer);
    if (!considered.ok()) {
      answer.set_kind(v1::ANSWER_KIND_DECLINED);
      answer.set_cause(MessageOf(considered.status()));
    }
    queue.Answer(answer, job.value_or(nullptr));
  }
}

void RunSlot(int slot, const WorkerContext& worker) { Slot(slot, worker).Run(); }

}  // namespace leitai
