// A coordinator and workers, each a process of its own.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Fleet : public EndToEnd {
 protected:
  static constexpr const char* kJob =
      "tournament 'classic,depth={1,2}' random --games 300 --seed 5";

  void ExpectTheGamesOfOneUndisturbedWorker() {
    EXPECT_EQ(Ask("job watch 1" + There())["games"], 900);
    Run(std::string(kJob) + " --concurrency 1 --data calm");
    EXPECT_EQ(ReproducibleGames("1" + There()), ReproducibleGames("1 --data calm"));
  }
};

TEST_F(Fleet, KillingOneOfThreeWorkersChangesNoGame) {
  StartCoordinator();
  std::vector<Command> workers;
  for (const char* name : {"--name doomed", "--name b", "--name c"})
    workers.push_back(StartWorker(name));
  // The job has no end in sight, so that the kill cannot come too late.
  const std::string job = "match 'classic,depth={1,2}' --seed 5 --games ";
  Run(job + "10000000 --detach" + There());
  AwaitWorkers([](const Json& all) {
    return all.size() == 3 && all[2]["name"] == "doomed" && all[2]["games"] > 0 &&
           all[2]["leases"] > 0;
  });
  workers[0].Signal(SIGKILL);
  workers[0].Wait();
  // Past all that three workers can hold in reserve, and so past the units that were lost.
  AwaitGames(AwaitGames() + 1600);
  const Json stopped = Ask("job cancel 1" + There());
  EXPECT_GT(stopped["revoked_attempts"], 0);
  Run(job + stopped["games"].dump() + " --concurrency 1 --data calm");
  EXPECT_TRUE(ReproducibleGames("1" + There()) == ReproducibleGames("1 --data calm"));
}

TEST_F(Fleet, AKilledCoordinatorTakesUpItsJobAndItsWorkersAgain) {
  StartCoordinator();
  const Command worker = StartWorker();
  Command run = Start(kJob + There());
  const int games = AwaitGames();
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  EXPECT_GE(Ask("job show 1")["games"], games);
  StartCoordinator();
  EXPECT_EQ(run.Wait(), 0) << run.err();
  ExpectTheGamesOfOneUndisturbedWorker();
}

TEST_F(Fleet, AFrozenWorkersUnitsGoToAnother) {
  StartCoordinator("--worker-timeout 2s");
  Command frozen = StartWorker();
  Run(kJob + There() + " --detach");
  AwaitGames();
  frozen.Signal(SIGSTOP);
  const Command other = StartWorker();
  ExpectTheGamesOfOneUndisturbedWorker();
  frozen.Signal(SIGCONT);
  frozen.Signal(SIGTERM);
  EXPECT_EQ(frozen.Wait(), 0);
}

TEST_F(Fleet, ADeadlineMissedWhileTheWorkerWasSuspendedVoidsTheAttempt) {
  StartCoordinator();
  const Command worker = StartWorker();
  Run("match 'classic,threats={off,on}' --movetime 30ms --margin 400ms --max-plies 20 --games 8 "
      "--detach" +
      There());
  AwaitGames();
  worker.Signal(SIGSTOP);
  const TimePoint stopped = Now();
  Eventually([&] { return Now() - stopped > 600ms; });
  worker.Signal(SIGCONT);
  const Json job = Ask("job watch 1" + There());
  EXPECT_FALSE(job["endings"].contains("time_forfeit"));
  EXPECT_THAT(job["warnings"].dump(), HasSubstr("suspended"));
}

TEST_F(Fleet, EachCallNeedsTheRightToken) {
  StartCoordinator();
  scratch_.Write("wrong", "guess\n");
  EXPECT_THAT(Run("job list --token-file wrong" + There(), 4), HasSubstr("token"));
  EXPECT_THAT(Run("match patterns runs --token-file data/worker.token" + There(), 4),
              HasSubstr("worker's token"));
  EXPECT_THAT(Run("worker --token-file wrong" + There(), 4), HasSubstr("refuses this worker"));
  EXPECT_THAT(Run("job list --data elsewhere" + There(), 2), HasSubstr("--token-file"));
  EXPECT_THAT(Ask("job list --token-file data/admin.token" + There())["jobs"], IsEmpty());
}

TEST_F(Fleet, TwoCoordinatorsCannotShareAPortOrAFolderAndAnAbsentOneIsAnError) {
  StartCoordinator();
  EXPECT_THAT(Run("coordinator --data other --listen " + address_, 4), HasSubstr("in use"));
  EXPECT_THAT(Run("coordinator --listen 127.0.0.1:0", 4), HasSubstr("another coordinator"));
  coordinator_->Signal(SIGTERM);
  EXPECT_EQ(coordinator_->Wait(), 0);
  EXPECT_THAT(Run("job list" + There(), 4), HasSubstr("no coordinator answers"));
}

TEST_F(Fleet, AJobSaysWhyItWaitsAndProgramsRunOnlyWhereAllowed) {
  StartCoordinator();
  Run("match fake_engine random --depth 1 --games 2 --detach" + There());
  EXPECT_EQ(Ask("job show 1" + There())["waiting"], "no worker is connected");
  const Command wary = StartWorker();
  EXPECT_TRUE(Eventually([&] {
    return Ask("job show 1" + There())["waiting"].dump().find("--allow-programs") !=
           std::string::npos;
  }));
  const Command willing = StartWorker("--allow-programs");
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 2);
}

TEST_F(Fleet, CtrlCLeavesARemoteJobRunningAndALocalCommandCanCancelIt) {
  StartCoordinator();
  Command run = Start(kJob + There());
  ASSERT_TRUE(Eventually([&] { return run.err().find("waiting") != std::string::npos; }));
  run.Signal(SIGINT);
  EXPECT_EQ(run.Wait(), 130);
  EXPECT_THAT(run.err(), HasSubstr("job watch 1"));
  EXPECT_EQ(Ask("job cancel 1")["state"], "cancelled");
  const Command worker = StartWorker();
  EXPECT_EQ(Ask("job resume 1" + There())["games"], 900);
}

TEST_F(Fleet, AWorkersTokenComesWithTheLineThatStartsOneAndNoLogGetsTheToken) {
  StartCoordinator();
  Command issue = Start("token issue one --role worker");
  EXPECT_EQ(issue.Wait(), 0);
  EXPECT_THAT(issue.err(), testing::AllOf(HasSubstr("leitai worker"), HasSubstr(address_),
                                          Not(HasSubstr(std::string(Trim(issue.out()))))));
  const Command worker(scratch_,
                       "env " + Ask("token issue two --role worker")["command"].get<std::string>());
  AwaitWorkers(
      [](const Json& workers) { return workers.size() == 1 && workers[0]["token_name"] == "two"; });
}

}  // namespace
}  // namespace leitai::test
