// Kills, freezes and cuts off real processes at random. $LEITAI_CHAOS_FAULTS says how many times.
#include "base/random.h"
#include "tests/e2e/harness.h"
#include "tests/e2e/relay.h"

namespace leitai::test {
namespace {

class Chaos : public EndToEnd {
 protected:
  // A unit's number and the attempt's.
  using Attempt = std::pair<int64_t, int64_t>;

  static constexpr const char* kCoordinatorFlags = "--worker-timeout 2s --verify 5%";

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

  void Strike(int kind) {
    const int number = random_.Between(0, 2);
    Command& worker = workers_[number];
    if (kind == 0) {
      Bury(worker, SIGKILL);
      worker = NewWorker(number);
    } else if (kind == 1) {
      Freeze(worker);
    } else if (kind == 2) {
      relay_->CutAll();
    } else if (kind == 3) {
      Freeze(*coordinator_);
    } else {
      coordinator_->Signal(SIGKILL);
      coordinator_->Wait();
      ExpectAcknowledgedOnDisk();
      StartCoordinator(kCoordinatorFlags);
    }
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
                   "sqlite3 -json data/leitai.db 'SELECT unit, attempt, status FROM attempts'");
    ASSERT_EQ(stored.Wait(), 0) << stored.err();
    std::set<Attempt> missing = acknowledged_;
    for (const Json& row : Json::parse(stored.out())) {
      const int64_t unit = row["unit"];
      if (!reproducible_) {
        missing.erase({unit, row["attempt"]});
      } else if (row["status"] == 1) {
        missing.erase(missing.lower_bound({unit, 0}), missing.lower_bound({unit + 1, 0}));
      }
    }
    EXPECT_THAT(missing, IsEmpty()) << "stored: " << stored.out();
  }

  Random random_{1};
  std::optional<Relay> relay_;
  std::vector<Command> workers_;
  bool reproducible_ = true;
  std::set<Attempt> acknowledged_;
  std::vector<int> descendants_;
};

TEST_F(Chaos, ChangesNoGameAndLosesNoneThatWasAcknowledged) {
  const int64_t faults = ToInt(EnvironmentValue("LEITAI_CHAOS_FAULTS")).value_or(10);
  const std::string job = "match classic,depth=2 classic,depth=2,threats=on --seed 3";
  Run(job + " --games 10000000 --detach" + There());
  int games = AwaitGames();
  for (int fault = 0; fault < faults; ++fault) {
    Strike(fault < 5 ? fault : random_.Between(0, 4));
    // Some faults come on top of each other.
    if (fault % 3 != 1) games = AwaitGames(games);
  }
  AwaitGames(games);
  const Json stopped = Ask("job pause 1" + There());
  for (Command& worker : workers_) Bury(worker, SIGTERM);
  EXPECT_THAT(acknowledged_, Not(IsEmpty()));
  EXPECT_EQ(stopped["mismatched_units"], 0);
  EXPECT_GT(stopped["revoked_attempts"], 0);

  Run(fmt::format("{} --games {} --data calm", job, stopped["games"].get<int>()));
  EXPECT_TRUE(ReproducibleGames("1") == ReproducibleGames("1 --data calm"));
  std::cout << fmt::format("{} faults, {} games, {} revoked attempts, {} units verified\n", faults,
                           stopped["games"].dump(), stopped["revoked_attempts"].dump(),
                           stopped["verified_units"].dump());
}

TEST_F(Chaos, LeavesNoEngineBehindAndCountsEachGameOfProgramsOnce) {
  reproducible_ = false;
  Run("match leitai-xiangqi,name=a leitai-xiangqi,name=b --depth 2 --games 10000000 --detach" +
      There());
  int games = AwaitGames();
  for (const int kind : {0, 2, 4, 0}) {
    Strike(kind);
    games = AwaitGames(games);
  }
  // Every unit that was acknowledged comes to count, also one whose attempt was revoked.
  ASSERT_THAT(acknowledged_, Not(IsEmpty()));
  AwaitGames(static_cast<int>(2 * acknowledged_.rbegin()->first));
  const Json stopped = Ask("job pause 1" + There());
  for (Command& worker : workers_) Bury(worker, SIGKILL);
  ExpectAllToEnd(descendants_);
  int number = 0;
  for (const Json& game : Games("1")) EXPECT_EQ(game["number"], ++number);
  EXPECT_EQ(stopped["games"], number);
  EXPECT_EQ(stopped["standings"][0]["forfeits"], 0);
  EXPECT_EQ(stopped["standings"][1]["forfeits"], 0);
}

}  // namespace
}  // namespace leitai::test
