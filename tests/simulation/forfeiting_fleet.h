// The real dispatcher, ledger and store, with machines on which engines win, resign or crash by
// chance. Machines differ in speed, and a game that is forfeited is over at once.
#pragma once

#include <deque>

#include "base/system/log.h"
#include "base/system/sha256.h"
#include "coordinator/core/dispatcher.h"
#include "coordinator/store/schema.h"
#include "proto/wire/convert.h"
#include "tests/coordinator/fixtures.h"

namespace leitai::test {

class ForfeitingFleet {
 public:
  struct Chances {
    // The first engine's, in a game in which it does not crash at the start.
    double score = 0.5;
    // The share of lost games that end in a crash, for both engines and on every machine.
    double crash_when_losing = 0;
    // For each machine: how often the first engine crashes at the start.
    std::vector<double> crash_at_start;
  };

  // `kind` is the job's, as text.
  ForfeitingFleet(const std::string& kind, Chances chances, uint64_t seed)
      : chances_(std::move(chances)), random_(seed) {
    SetLogLevel(LogLevel::kError);
    static std::map<std::string, Submission> submissions;
    if (!submissions.contains(kind)) submissions[kind] = SubmissionOf(kind);
    setup_ = Must(ReadSpec(submissions[kind].spec));
    StoredJob job{.key = 1, .spec = setup_.spec};
    Must(store_.AddJob(job, submissions[kind].book));
    Must(dispatcher_.Start(Must(Ledger::Load(store_, 1, Ledger::Use::kPlay)), nullptr));
    for (size_t i = 0; i < chances_.crash_at_start.size(); ++i) Join(i);
  }

  v1::Job Run() {
    while (dispatcher_.Describe(1, Detail::kProgress)) {
      now_ += 250ms;
      if (now_ > TimePoint() + std::chrono::hours(10)) throw std::runtime_error("it has stalled");
      for (size_t i = 0; i < machines_.size(); ++i) Step(i);
      dispatcher_.Settle(now_);
    }
    return Must(Ledger::Load(store_, 1, Ledger::Use::kRead)).Describe(Detail::kResults);
  }

 private:
  struct Machine final : WorkerLink {
    void Send(v1::WorkResponse response) override { inbox.push_back(std::move(response)); }
    void ReadNext() override {}
    void Close(const absl::Status& /*cause*/) override {}

    std::vector<v1::WorkResponse> inbox;
    std::deque<v1::Lease> leases;
    // When it will have built the engines, and how long it takes over a pair.
    std::optional<TimePoint> ready;
    Duration pair_time{};
    // The pair in play, and when that ends.
    std::optional<v1::Delivery> playing;
    TimePoint free;
  };

  static Submission SubmissionOf(const std::string& kind) {
    Submission submission{MatchSpec("openings { book { name: 'two stones' } } " + kind)};
    // Only programs can crash.
    for (v1::Engine& engine : *submission.spec.mutable_engines()) {
      engine.mutable_limits()->set_depth(1);
      engine.mutable_program()->mutable_file()->set_path("/" + engine.name());
      engine.mutable_program()->mutable_file()->set_sha256(Sha256(engine.name()));
    }
    for (int i = 0; i < 1000; ++i) {
      submission.book.push_back(
          {"", fmt::format("{}{} {}{}", static_cast<char>('a' + i % 5), 1 + i / 5 % 15,
                           static_cast<char>('i' + i / 75 % 5), 1 + i / 375)});
    }
    Must(CompleteSubmission(submission));
    return submission;
  }

  static Store EmptyStore() {
    Database database = Must(Database::Open(":memory:"));
    Must(Migrate(database));
    return Store(std::move(database));
  }

  void Join(size_t id) {
    const auto machine = machines_.emplace_back(std::make_shared<Machine>());
    machine->pair_time = FromSeconds(0.25 + random_.Fraction());
    dispatcher_.sessions().Connect(id, machine, now_);
    v1::WorkRequest request;
    request.mutable_hello()->set_protocol_version(kProtocolVersion);
    request.mutable_hello()->set_name(fmt::format("m{}", id));
    request.mutable_hello()->set_slots(1);
    dispatcher_.sessions().Receive(id, request.SerializeAsString(), now_);
  }

  void Step(size_t id) {
    Machine& machine = *machines_[id];
    for (const v1::WorkResponse& response : std::exchange(machine.inbox, {})) {
      if (!response.closed_jobs().empty()) {
        machine.leases.clear();
        machine.playing.reset();
      }
      if (!response.offers().empty()) machine.ready = now_ + FromSeconds(5 * random_.Fraction());
      machine.leases.insert(machine.leases.end(), response.leases().begin(),
                            response.leases().end());
    }
    v1::WorkRequest request;
    if (machine.ready && now_ >= *machine.ready) {
      machine.ready.reset();
      request.add_answers()->set_job(1);
      request.mutable_answers(0)->set_kind(v1::ANSWER_KIND_ACCEPTED);
    }
    while (machine.playing ? now_ >= machine.free : !machine.leases.empty()) {
      if (machine.playing) {
        *request.add_deliveries() = *std::exchange(machine.playing, std::nullopt);
      } else {
        Play(machine, chances_.crash_at_start[id]);
      }
    }
    dispatcher_.sessions().Receive(id, request.SerializeAsString(), now_);
  }

  void Play(Machine& machine, double crash_at_start) {
    const v1::Lease lease = std::move(machine.leases.front());
    machine.leases.pop_front();
    *machine.playing.emplace().mutable_id() = lease.id();
    v1::UnitResult& result = *machine.playing->mutable_result();
    Duration took{};
    for (int game = 0; game < 2; ++game) {
      const bool crashes = random_.Fraction() < crash_at_start;
      const bool loses = crashes || random_.Fraction() >= chances_.score;
      const bool forfeits = crashes || random_.Fraction() < chances_.crash_when_losing;
      if (!crashes) took += machine.pair_time / 2;
      v1::GameRecord& record = *result.add_games();
      record.set_first(game);
      record.set_second(1 - game);
      record.set_opening_plies(2);
      record.set_moves(lease.task().pair().opening().moves());
      // Only the side to move can lose so, and so the second side needs a move before it.
      const bool second_loses = loses == (game == 1);
      if (second_loses) {
        record.mutable_moves()->append(" o15");
        AppendFigures({}, 1ms, *record.mutable_figures());
      }
      record.set_result(second_loses ? v1::GAME_RESULT_FIRST_WINS : v1::GAME_RESULT_SECOND_WINS);
      record.set_reason(std::string(forfeits ? kCrash : kResignation));
    }
    result.set_nanos(std::max<Duration>(took, 1ms).count());
    machine.free = now_ + took;
  }

  const Chances chances_;
  Random random_;
  JobSetup setup_;
  Store store_ = EmptyStore();
  Dispatcher dispatcher_{store_, {.verified_share = 0}, [] {}};
  std::vector<std::shared_ptr<Machine>> machines_;
  TimePoint now_;
};

}  // namespace leitai::test
