// Kills, freezes and cuts off real processes at random, fills their disks, and sends them workers
// that are unfit. $LEITAI_CHAOS_FAULTS says how many times.
#include <sys/resource.h>

#include <fstream>
#include <sstream>

#include "base/random.h"
#include "tests/e2e/harness.h"
#include "tests/e2e/relay.h"

namespace leitai::test {
namespace {

class Chaos : public EndToEnd {
 protected:
  // A unit's number and the attempt's.
  using Attempt = std::pair<int64_t, int64_t>;

  static constexpr const char* kCoordinatorFlags =
      "--worker-timeout 2s --verify 5% --log-format json";
  static constexpr int kCalmGamesAtOnce = 5000;

  enum Fault : uint8_t {
    kKilledWorker,
    kFrozenWorker,
    kCutLinks,
    kFrozenCoordinator,
    kKilledCoordinator,
    kFullDisk,
    // The rest need a job with programs.
    kFullCache,
    kEngineDoesNotStart,
    kEngineCrashes,
    kKindsOfFault,
  };

  void SetUp() override {
    StartCoordinator(kCoordinatorFlags);
    relay_.emplace(address_);
    for (int i = 0; i < 3; ++i) workers_.push_back(NewWorker(i));
  }

  Command NewWorker(int number) {
    return Start(
        fmt::format("worker --name w{} --slots {} --verbose --log-format json --allow-programs "
                    "--coordinator {}",
                    number, 1 + number % 2, relay_->address()));
  }

  // Each of the first `kinds` of fault comes once, and then they come at random.
  void StrikeOften(int kinds) {
    const int64_t faults = ToInt(EnvironmentValue("LEITAI_CHAOS_FAULTS")).value_or(10);
    int games = AwaitGames();
    for (int fault = 0; fault < faults && !HasFailure(); ++fault) {
      Strike(static_cast<Fault>(fault < kinds ? fault : random_.Between(0, kinds - 1)));
      // Some faults come on top of each other.
      if (fault % 3 != 1) games = AwaitGames(games);
    }
    AwaitGames(games);
    std::cout << faults << " faults, ";
  }

  void Strike(Fault fault) {
    const int number = random_.Between(0, 2);
    Command& worker = workers_[number];
    switch (fault) {
      case kKilledWorker:
        Bury(worker, SIGKILL);
        worker = NewWorker(number);
        return;
      case kFrozenWorker:
        return Freeze(worker);
      case kCutLinks:
        return relay_->CutAll();
      case kFrozenCoordinator:
        return Freeze(*coordinator_);
      case kKilledCoordinator:
        coordinator_->Signal(SIGKILL);
        coordinator_->Wait();
        ExpectAcknowledgedOnDisk();
        return StartCoordinator(kCoordinatorFlags);
      case kFullDisk:
        return FillDiskForAWhile();
      case kFullCache:
        return SendUnfitWorker("prlimit --fsize=10000", "job_declined");
      case kEngineDoesNotStart:
        return SendUnfitWorker("env QUIRK=needs=nothing", "job_declined");
      default:
        return SendUnfitWorker("env QUIRK=crash", "games_discarded");
    }
  }

  void FillDiskForAWhile() {
    const rlimit full{0, RLIM_INFINITY};
    const rlimit roomy{RLIM_INFINITY, RLIM_INFINITY};
    ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_FSIZE, &full, nullptr), 0);
    AwaitText("waiting", "cannot be stored");
    Run("job cancel 1" + There(), 4);
    ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_FSIZE, &roomy, nullptr), 0);
  }

  // It stays until the coordinator has logged this event of it.
  void SendUnfitWorker(const std::string& before, const std::string& event) {
    const std::string name = fmt::format("unfit-{}", ++unfit_workers_);
    const Command worker(scratch_, fmt::format("{0} leitai worker --name {1} --cache {1} --slots 1 "
                                               "--allow-programs --pass-env QUIRK{2}",
                                               before, name, There()));
    const auto is_logged = [&] {
      const std::string log = coordinator_->err();
      return std::ranges::any_of(Words(log, "\n"), [&](std::string_view line) {
        return line.find(event) != std::string_view::npos &&
               line.find('"' + name + '"') != std::string_view::npos;
      });
    };
    ASSERT_TRUE(Eventually(is_logged)) << name << ": " << worker.err();
  }

  // Pauses job 1, which `job` began, and ends the workers with this signal.
  Json ExpectCalmGames(const std::string& job, int signal) {
    Json stopped = Ask("job pause 1" + There());
    for (Command& worker : workers_) Bury(worker, signal);
    EXPECT_THAT(acknowledged_, Not(IsEmpty()));
    EXPECT_GT(stopped["revoked_attempts"], 0);
    // In parts, since one command is not waited for without end.
    const int games = stopped["games"];
    for (int played = 0; played < games; played += kCalmGamesAtOnce) {
      Run(fmt::format("{} --games {} --data calm", played == 0 ? job : "job extend 1",
                      std::min(games - played, kCalmGamesAtOnce)));
    }
    EXPECT_TRUE(GameHashes("data") == GameHashes("calm"));
    std::cout << fmt::format("{} games, {} revoked attempts, {} units verified, {} unfit workers\n",
                             games, stopped["revoked_attempts"].dump(),
                             stopped["verified_units"].dump(), unfit_workers_);
    return stopped;
  }

  // Of job 1's games, without what differs from run to run.
  std::vector<size_t> GameHashes(const std::string& data) const {
    Run(fmt::format("job export 1 --data {0} --output {0}.jsonl", data));
    std::vector<size_t> hashes;
    std::ifstream file(scratch_.Path(data + ".jsonl"));
    for (std::string line; std::getline(file, line);) {
      Json game = Json::parse(line);
      game.erase("seconds");
      game.erase("worker");
      hashes.push_back(std::hash<Json>()(game));
    }
    EXPECT_THAT(hashes, Not(IsEmpty()));
    return hashes;
  }

  // Sometimes for longer than the other side will wait.
  void Freeze(const Command& process) {
    process.Signal(SIGSTOP);
    const TimePoint thaw = Now() + (random_.Below(4) == 0 ? 3200ms : 200ms);
    Eventually([&] { return Now() > thaw; });
    process.Signal(SIGCONT);
  }

  void Bury(Command& worker, int signal) {
    for (const int keeper : worker.children()) {
      descendants_.push_back(keeper);
      std::ranges::move(Command::PidsIn(fmt::format("/proc/{0}/task/{0}/children", keeper)),
                        std::back_inserter(descendants_));
    }
    worker.Signal(signal);
    worker.Wait();
    NoteAcknowledged(worker);
  }

  void NoteAcknowledged(const Command& worker) {
    const std::string log = worker.err();
    for (const std::string_view line :
         Words(std::string_view(log).substr(0, log.rfind('\n') + 1), "\n")) {
      const Json entry = Json::parse(line);
      if (entry["event"] == "acknowledged") acknowledged_.emplace(entry["unit"], entry["attempt"]);
    }
  }

  // A reproducible unit must have its result, from whichever attempt. For any other the very
  // attempt must be there: as the result, or as revoked if a newer one had taken its place.
  void ExpectAcknowledgedOnDisk() {
    for (const Command& worker : workers_) NoteAcknowledged(worker);
    Command stored(scratch_,
                   "sqlite3 -separator ' ' data/leitai.db 'SELECT unit, attempt, status "
                   "FROM attempts'");
    ASSERT_EQ(stored.Wait(), 0) << stored.err();
    std::set<Attempt> missing = acknowledged_;
    std::istringstream rows(stored.out());
    for (int64_t unit = 0, attempt = 0, status = 0; rows >> unit >> attempt >> status;) {
      if (!reproducible_) {
        missing.erase({unit, attempt});
      } else if (status == 1) {
        missing.erase(missing.lower_bound({unit, 0}), missing.lower_bound({unit + 1, 0}));
      }
    }
    EXPECT_THAT(missing, IsEmpty());
  }

  Random random_{1};
  std::optional<Relay> relay_;
  std::vector<Command> workers_;
  bool reproducible_ = true;
  int unfit_workers_ = 0;
  std::set<Attempt> acknowledged_;
  std::vector<int> descendants_;
};

TEST_F(Chaos, ChangesNoGameAndLosesNoneThatWasAcknowledged) {
  const std::string job = "match classic,depth=2 classic,depth=2,threats=on --seed 3";
  Run(job + " --games 10000000 --detach" + There());
  StrikeOften(kFullCache);
  EXPECT_EQ(ExpectCalmGames(job, SIGTERM)["mismatched_units"], 0);
}

TEST_F(Chaos, ChangesNoGameOfProgramsAndLeavesNoEngineBehind) {
  reproducible_ = false;
  // A new process for each game makes its games repeatable.
  const std::string job = fmt::format(
      "match {}{},restart=on leitai-xiangqi --depth 1 --max-plies 40 --seed 3",
      scratch_.WriteScript("engine", "exec fake_engine $QUIRK from=10"), WithFakeEngine());
  Run(job + " --games 10000000 --detach" + There());
  StrikeOften(kKindsOfFault);
  // Every unit that was acknowledged comes to count, also one whose attempt was revoked.
  ASSERT_THAT(acknowledged_, Not(IsEmpty()));
  AwaitGames(static_cast<int>(2 * acknowledged_.rbegin()->first));
  EXPECT_FALSE(ExpectCalmGames(job, SIGKILL)["endings"].contains("crash"));
  ExpectAllToEnd(descendants_);
}

}  // namespace
}  // namespace leitai::test
