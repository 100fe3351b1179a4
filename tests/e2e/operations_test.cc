// What an operator does to a fleet.
#include <sys/resource.h>

#include <thread>

#include "tests/e2e/harness.h"
#include "tests/e2e/relay.h"

namespace leitai::test {
namespace {

class Operations : public EndToEnd {
 protected:
  static constexpr const char* kEndless = "match classic,depth=2 random --games 10000000 --seed 1";

  Json Show(int id = 1) const { return Ask(fmt::format("job show {}{}", id, There())); }
};

TEST_F(Operations, APausedJobKeepsItsFollowerWaitingAcrossARestartAndCanBeDeleted) {
  StartCoordinator();
  const Command worker = StartWorker();
  Command run = Start(kEndless + There());
  AwaitGames();
  EXPECT_THAT(Run("job delete 1", 2), HasSubstr("cancel it first"));
  const int games = Ask("job pause 1")["games"];
  coordinator_->Signal(SIGTERM);
  coordinator_->Wait();
  StartCoordinator();
  EXPECT_EQ(Show()["state"], "paused");
  EXPECT_EQ(Show()["games"], games);
  Run("job resume 1 --detach" + There());
  AwaitGames(games);
  EXPECT_TRUE(run.running());
  Run("job cancel 1" + There());
  EXPECT_EQ(run.Wait(), 4);
  Run("job delete 1" + There());
  EXPECT_THAT(Ask("job list")["jobs"], IsEmpty());
  EXPECT_EQ(Ask("match patterns runs --games 2" + There())["id"], 2);
}

TEST_F(Operations, DeletingAJobRemovesOnlyTheFilesThatNoOtherNeeds) {
  for (int i = 0; i < 2; ++i) Run("match fake_engine random --depth 1 --games 2");
  Run("job delete 1");
  EXPECT_FALSE(std::filesystem::is_empty(scratch_.Path("data/files")));
  Run("job delete 2");
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.Path("data/files")));
}

TEST_F(Operations, PriorityAndLabelsDecideWhoPlaysWhat) {
  StartCoordinator();
  const Command plain = StartWorker("--name plain --label big");
  Run(kEndless + There() + " --priority 1 --detach");
  AwaitGames();
  Run("match patterns runs --games 20 --detach" + There());
  EXPECT_TRUE(
      Eventually([&] { return Show(2)["waiting"] == "jobs of higher priority have the workers"; }));
  EXPECT_EQ(Ask("job set 2 --priority 2")["priority"], 2);
  EXPECT_EQ(Ask("job watch 2" + There())["games"], 20);

  Run("match patterns runs --games 20 --priority 3 --require big --require avx2 --detach" +
      There());
  EXPECT_THAT(Show(3)["waiting"].dump(), HasSubstr("lacks the label 'avx2'"));
  const Command fit = StartWorker("--name fit --label avx2,big");
  Run("job watch 3" + There());
  for (const Json& game : Games("3")) EXPECT_EQ(game["worker"], "fit");
}

TEST_F(Operations, TwoJobsOfOnePriorityBothGetOnWithOneSlot) {
  StartCoordinator();
  const Command worker = StartWorker();
  for (int i = 0; i < 2; ++i) Run(kEndless + There() + " --detach");
  EXPECT_TRUE(Eventually([&] { return Show(1)["games"] > 600 && Show(2)["games"] > 600; }));
}

TEST_F(Operations, SigtermLetsThePairInPlayFinishAndRevokesNothing) {
  StartCoordinator();
  Command worker = StartWorker("--name first --allow-programs");
  Run("match " + Fake("work=40") + " random --depth 1 --max-plies 28 --games 4 --detach" + There());
  AwaitWorkers([](const Json& all) { return all.size() == 1 && all[0]["state"] == "playing"; });
  worker.Signal(SIGTERM);
  EXPECT_EQ(worker.Wait(), 0);
  EXPECT_GE(Show()["games"], 2);
  Command last = StartWorker("--allow-programs --exit-when-idle 1s");
  EXPECT_EQ(Ask("job watch 1" + There())["revoked_attempts"], 0);
  EXPECT_EQ(last.Wait(), 0);
}

TEST_F(Operations, SignalsThatComeTogetherDrainAWorkerAndALaterOneEndsIt) {
  StartCoordinator();
  Command worker = StartWorker("--allow-programs --drain 60s");
  Run("match " + Fake("work=150") + " random --depth 1 --games 2 --seed 1 --detach" + There());
  AwaitWorkers([](const Json& all) { return all.size() == 1 && all[0]["state"] == "playing"; });
  worker.Signal(SIGTERM);
  worker.Signal(SIGINT);
  AwaitWorkers([](const Json& all) { return all[0]["state"] == "draining"; });
  std::this_thread::sleep_for(600ms);
  EXPECT_EQ(Ask("workers")["workers"][0]["state"], "draining");
  worker.Signal(SIGTERM);
  EXPECT_EQ(worker.Wait(), 130);
}

TEST_F(Operations, SigtermToAWorkersEnginesTooIsNoCrashOfTheirs) {
  StartCoordinator();
  Command worker = StartWorker("--allow-programs");
  Run("match " + Fake("work=40 pids=" + scratch_.Path("pids")) +
      " random --depth 1 --max-plies 28 --games 6 --detach" + There());
  AwaitGames();
  kill(Command::PidsIn(scratch_.Path("pids")).back(), SIGTERM);
  worker.Signal(SIGTERM);
  EXPECT_EQ(worker.Wait(), 0);
  const Command next = StartWorker("--allow-programs");
  EXPECT_FALSE(Ask("job watch 1" + There())["endings"].contains("crash"));
}

TEST_F(Operations, ASubmissionWhoseReplyIsLostMakesOneJob) {
  StartCoordinator();
  Relay relay(address_);
  relay.LoseReplyWith("gomoku");
  EXPECT_EQ(Ask("match patterns runs --detach --coordinator " + relay.address())["id"], 1);
  EXPECT_TRUE(relay.has_lost_reply());
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(Ask("match patterns runs --detach --request-id ci-7" + There())["id"], 2);
  EXPECT_THAT(Run("match patterns random --request-id ci-7" + There(), 2),
              HasSubstr("a different job"));
  EXPECT_EQ(Ask("job list")["jobs"].size(), 2);
}

TEST_F(Operations, AnOperatorCanDiscardAWorkersGamesFromAJobThatRunsOrHasFinished) {
  StartCoordinator();
  const Command first = StartWorker("--name first");
  Run("match patterns runs --games 20" + There());
  EXPECT_THAT(Run("job discard 1 --worker nobody" + There(), 2), HasSubstr("no games"));
  EXPECT_EQ(Ask("job discard 1 --worker first" + There())["games"], 0);
  AwaitText("waiting", "its games were discarded");
  const Command second = StartWorker("--name second");
  const Json mended = Ask("job watch 1" + There());
  EXPECT_EQ(mended["games"], 20);
  EXPECT_THAT(mended["warnings"].dump(), HasSubstr("10 units of worker first discarded"));
  EXPECT_EQ(std::ranges::count(Games("1 --all"), "discarded",
                               [](const Json& game) { return game["status"]; }),
            20);

  Run("job extend 1 --games 10000000 --detach" + There());
  AwaitGames(20);
  const Json running = Ask("job discard 1 --worker second" + There());
  EXPECT_EQ(running["state"], "running");
  EXPECT_EQ(running["games"], 0);
}

TEST_F(Operations, AMachineThatJoinsAnExtendedJobAndOnlyCrashesIsExcludedByTheEarlierGames) {
  StartCoordinator();
  const std::string engine =
      scratch_.WriteScript("engine", "exec fake_engine $QUIRK from=10") + WithFakeEngine();
  Command good = StartWorker("--name good --allow-programs");
  Run("match " + engine + " random --depth 1 --max-plies 20 --games 80" + There());
  Run("workers quarantine good");
  Command bad(
      scratch_,
      "env QUIRK=crash leitai worker --name bad --slots 1 --allow-programs --pass-env QUIRK" +
          There());
  Run("job extend 1 --games 20 --detach" + There());
  AwaitText("excluded_workers", "bad");
  Run("workers release good" + There());
  const Json mended = Ask("job watch 1" + There());
  EXPECT_EQ(mended["games"], 100);
  EXPECT_FALSE(mended["endings"].contains("crash"));
}

TEST_F(Operations, DiscardingFromALocalJobGivesTheSameGamesAgain) {
  const Json before = Ask("match patterns runs --games 200 --concurrency 2");
  const std::vector<Json> games = ReproducibleGames("1");
  EXPECT_THAT(Run("job discard 1 --worker " + Games("1")[100]["worker"].get<std::string>()),
              HasSubstr("job resume 1"));
  EXPECT_EQ(Ask("job resume 1")["pairings"], before["pairings"]);
  EXPECT_EQ(ReproducibleGames("1"), games);
}

TEST_F(Operations, ABackupOfARunningJobCanBeResumedElsewhere) {
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  Run("match " + Fake("work=2") + " random --depth 1 --max-plies 20 --games 100 --detach" +
      There());
  const int games = AwaitGames();
  EXPECT_EQ(Ask("backup copy")["jobs"], 1);
  EXPECT_THAT(Run("backup copy", 2), HasSubstr("exists"));
  EXPECT_GE(Ask("job show 1 --data copy")["games"], games);
  EXPECT_FALSE(std::filesystem::is_empty(scratch_.Path("copy/files")));
  EXPECT_EQ(Ask("job resume 1 --data copy")["games"], 100);
}

TEST_F(Operations, AFullDiskStopsAcknowledgementsAndLosesNothing) {
  StartCoordinator();
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  const std::string job = "match patterns runs --games 2000 --seed 2";
  Run(job + " --detach" + There());
  limit_files_to(300 * kKibibyte);
  const Command worker = StartWorker();
  ASSERT_TRUE(Eventually(
      [&] { return Show()["waiting"].dump().find("cannot be stored") != std::string::npos; }));
  EXPECT_LT(Show()["games"], 2000);
  limit_files_to(RLIM_INFINITY);
  EXPECT_EQ(Ask("job watch 1" + There())["revoked_attempts"], 0);
  Run(job + " --data calm");
  EXPECT_TRUE(ReproducibleGames("1") == ReproducibleGames("1 --data calm"));
}

TEST_F(Operations, MetricsShowQueuedWorkAndTheLogIsJson) {
  StartCoordinator("--http 127.0.0.1:0 --log-format json");
  const std::string said = coordinator_->out();
  const std::string curl = fmt::format("curl -s --noproxy '*' {}", Words(said)[1]);
  EXPECT_EQ(Shell(curl + "/healthz"), "ok\n");
  Run("match patterns runs --games 100 --detach" + There());
  EXPECT_THAT(Shell(curl + "/metrics"), HasSubstr("\nleitai_queued_units 50\n"));
  EXPECT_THAT(Shell(curl + "/metrics -H 'Host: elsewhere:80'"), HasSubstr("token"));
  const Command worker = StartWorker("--name 'a\"b'");
  Run("job watch 1" + There());
  EXPECT_THAT(Shell(curl + "/metrics"),
              testing::AllOf(HasSubstr("\nleitai_games_total 100\n"),
                             HasSubstr("\nleitai_queued_units 0\n"),
                             HasSubstr("leitai_workers{state=\"idle\"} 1\n")));
  EXPECT_EQ(Ask("workers")["workers"][0]["games"], 100);
  std::map<std::string, Json> events;
  const std::string log = coordinator_->err();
  for (const std::string_view line : Words(log, "\n"))
    events[Json::parse(line)["event"]] = Json::parse(line);
  EXPECT_EQ(events["worker_joined"]["worker"], "a\"b");
  EXPECT_EQ(events["job_stopped"]["job"], 1);
}

TEST_F(Operations, HealthAndReflectionAnswerWithoutAToken) {
  StartCoordinator();
  const auto call = [&](const std::string& method, const std::string& message) {
    scratch_.Write("request", std::string(4, '\0') + static_cast<char>(message.size()) + message);
    return Shell(fmt::format(
        "curl -s --noproxy '*' --http2-prior-knowledge -H content-type:application/grpc "
        "-H te:trailers --data-binary @request http://{}/{}",
        address_, method));
  };
  // Status 1 is "serving", and field 7 asks for the list of services.
  EXPECT_THAT(call("grpc.health.v1.Health/Check", ""), testing::EndsWith("\x08\x01"));
  EXPECT_THAT(call("grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", "\x3A\x01*"),
              HasSubstr("leitai.v1.ControlService"));
}

TEST_F(Operations, DefaultSlotsFollowTheCoresThatAWorkerMayUse) {
  StartCoordinator();
  const Command worker(scratch_,
                       fmt::format("taskset -c {} leitai worker{}", sched_getcpu(), There()));
  AwaitWorkers([](const Json& all) { return all.size() == 1 && all[0]["slots"] == 1; });
}

}  // namespace
}  // namespace leitai::test
