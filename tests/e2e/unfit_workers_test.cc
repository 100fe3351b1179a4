// One machine neither fails a job nor decides it.
#include "tests/e2e/namespaces.h"
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

using ::testing::AllOf;

class UnfitWorkers : public VersionsTest {
 protected:
  static constexpr const char* kShortGames = " random --depth 1 --max-plies 20";

  Command StartNamed(const std::string& name, const std::string& before = "") const {
    return {scratch_, fmt::format("{0} leitai worker --name {1} --slots 1 --allow-programs --cache "
                                  "cache-{1} --pass-env QUIRK{2}",
                                  before, name, There())};
  }

  // An engine that has the quirks in its worker's $QUIRK.
  std::string QuirkyEngine(const std::string& name = "engine") const {
    return scratch_.WriteScript(name, "exec fake_engine $QUIRK from=10") + WithFakeEngine();
  }

  // A PATH that has nothing but these commands.
  std::string PathWith(const std::string& commands) const {
    Script(fmt::format("mkdir few; for c in leitai {}; do ln -s $(command -v $c) few; done",
                       commands));
    return "env PATH=" + scratch_.Path("few");
  }

  // The worker `unfit` tries the job first, and then one that is fit comes.
  void ExpectToLeave(const std::string& job, const std::string& cause) const {
    Command run = Start(job + " --games 4 --json" + There());
    AwaitText("warnings", "worker unfit declined the job");
    AwaitText("waiting", "unless a fit one joins within 30");
    const Command fit = StartNamed("fit");
    ASSERT_EQ(run.Wait(), 0) << run.err();
    EXPECT_THAT(Json::parse(run.out())["warnings"].dump(), HasSubstr(cause));
    for (const Json& game : Games("1")) EXPECT_EQ(game["worker"], "fit");
  }
};

TEST_F(UnfitWorkers, OneWithAFullCacheDiskLeavesTheJob) {
  StartCoordinator();
  const Namespaces disk = Namespaces::WithDisk(scratch_, "small", "64k");
  const Command unfit =
      disk.Start("leitai worker --name unfit --allow-programs --cache small" + There());
  ExpectToLeave(std::string("match fake_engine") + kShortGames, "No space left on device");
}

TEST_F(UnfitWorkers, OneWithNoCompilerLeavesTheJob) {
  WriteTiny("repository", "");
  scratch_.Write("repository/Makefile", "engine:\n\tcp tiny.py engine\n");
  Script(
      "cd repository; git init -q; git add .; git -c user.name=t -c user.email=t@t commit -qm t");
  StartCoordinator();
  const Command unfit = StartNamed("unfit", PathWith("cp"));
  ExpectToLeave("match engine,git=repository,build=make runs --depth 1", "make: not found");
}

TEST_F(UnfitWorkers, OneWithNoInterpreterLeavesTheJob) {
  StartCoordinator();
  const Command unfit = StartNamed("unfit", PathWith(""));
  ExpectToLeave("match python3,arg=" + WriteTiny("tiny", "") + " runs --depth 1",
                "python3, which is not on the PATH");
}

TEST_F(UnfitWorkers, OneWithASlowStartLeavesTheJob) {
  StartCoordinator();
  const Command unfit = StartNamed("unfit", "env QUIRK=slow_start=100000");
  ExpectToLeave("match " + QuirkyEngine() + ",proto=uci --startup-timeout 2s" + kShortGames,
                "within 2");
}

TEST_F(UnfitWorkers, AJobFailsOnceItHasFailedOnEveryWorkerAndNoFitOneHasCome) {
  StartCoordinator("--unfit-wait 1s");
  const Command first = StartNamed("first", "env QUIRK=needs=nothing");
  const Command second = StartNamed("second", "env QUIRK=needs=nothing");
  const Command unwilling = StartWorker("--name unwilling");
  AwaitWorkers([](const Json& all) { return all.size() == 3; });
  const Json job = Ask("match " + QuirkyEngine() + kShortGames + There(), 4);
  EXPECT_THAT(job["error"].dump(), AllOf(HasSubstr("every worker"), HasSubstr("status 1")));
  EXPECT_THAT(job["warnings"].dump(),
              AllOf(HasSubstr("first declined"), HasSubstr("second declined")));
}

TEST_F(UnfitWorkers, AJobThatWasPlayedWaitsAndItsWorkerReturnsOnceItsDiskHasRoom) {
  StartCoordinator("--unfit-wait 0s");
  const Namespaces disk = Namespaces::WithDisk(scratch_, "small", "64m");
  const Command worker = disk.Start("leitai worker --allow-programs --cache small" + There());
  Run(std::string("match fake_engine --games 2") + kShortGames + There());
  disk.Fill("small");
  Command extended = Start("job extend 1 --games 2" + There());
  AwaitText("waiting", "No space left on device");
  EXPECT_TRUE(Eventually([&] { return Split(coordinator_->err(), '\n').size() > 7; }));
  disk.Run("rm small/filler");
  EXPECT_EQ(extended.Wait(), 0) << extended.err();
}

TEST_F(UnfitWorkers, OneOnWhichAnEngineAlwaysCrashesDecidesNoTestAndItsUnitsArePlayedAgain) {
  StartCoordinator();
  const Command good = StartNamed("good");
  const Command also = StartNamed("also");
  const Command bad = StartNamed("bad", "env QUIRK=crash");
  AwaitWorkers([](const Json& all) { return all.size() == 3; });
  // The engines are equal, and these bounds pass such a one. Its forfeits would fail it.
  const Json job =
      Ask(fmt::format("sprt {},name=new {} --depth 1 --max-plies 30 --elo0 -100 --elo1 "
                      "-50 --seed 1{}",
                      QuirkyEngine(), Fake("work=1"), There()));
  EXPECT_EQ(job["verdict"], "passed");
  EXPECT_FALSE(job["endings"].contains("crash"));
  ASSERT_EQ(job["excluded_workers"].size(), 1);
  EXPECT_EQ(job["excluded_workers"][0]["name"], "bad");
  for (const Json& game : Games("1")) EXPECT_NE(game["worker"], "bad");
  const std::string report = Run("job show 1");
  const size_t after_head = report.find("\n\n") + 2;
  EXPECT_THAT(report.substr(after_head, report.find('\n', after_head) - after_head),
              AllOf(HasSubstr("worker bad left the job"), HasSubstr("on that processor")));
}

TEST_F(UnfitWorkers, AnEngineThatCrashesOnEveryMachineStillLoses) {
  StartCoordinator();
  std::vector<Command> workers;
  for (const char* name : {"a", "b", "c"})
    workers.push_back(StartNamed(name, "env QUIRK=crash=40"));
  AwaitWorkers([](const Json& all) { return all.size() == 3; });
  const Json job =
      Ask(fmt::format("sprt {},name=new {} --depth 1 --max-plies 30 --elo0 0 --elo1 50 "
                      "--seed 1{}",
                      QuirkyEngine(), Fake(""), There()),
          1);
  EXPECT_GT(job["endings"]["crash"], 0);
  EXPECT_THAT(job["excluded_workers"], IsEmpty());
}

class SmallContainer : public UnfitWorkers {
 protected:
  void SetUp() override {
    if (kSanitized) GTEST_SKIP() << "a sanitized engine cannot start under any limit";
  }

  // Its control group seems to have 512 MB.
  const Namespaces container_{
      scratch_, "m",
      "cd /sys/fs; mount -t tmpfs none cgroup; mkdir cgroup/memory; echo "
      "536870912 | tee cgroup/memory.max >cgroup/memory/memory.limit_in_bytes;"
      " cd $HOME"};
};

TEST_F(SmallContainer, ALeakingEngineForfeitsAtItsShareOfAWorkersMemory) {
  StartCoordinator();
  Command worker = container_.Start("leitai worker --slots 2 --allow-programs" + There());
  const Json job =
      Ask("match " + Fake("leak from=10") + " fake_engine --depth 1 --games 4" + There());
  EXPECT_EQ(job["endings"]["crash"], 4);
  EXPECT_EQ(job["revoked_attempts"], 0);
  EXPECT_TRUE(worker.running());
}

TEST_F(SmallContainer, ALeakingEngineForfeitsInALocalRunAndIsToldOfItsShare) {
  container_.Run("leitai match " + Fake("leak from=10") +
                 " fake_engine --depth 1 --games 4 --concurrency 2");
  for (const Json& game : Games("1"))
    EXPECT_EQ(game["detail"], "fake was killed for using more than its share of the memory, 96 MB");
}

TEST_F(SmallContainer, AnEngineThatDeclaresMoreMemoryTakesMoreSlotsOrIsDeclined) {
  StartCoordinator();
  const Command worker = container_.Start("leitai worker --slots 4 --allow-programs" + There());
  EXPECT_EQ(
      Ask("match " + Fake("", ",memory=200MB") + " runs --depth 1 --games 2" + There())["games"],
      2);
  Run("match " + Fake("", ",memory=1GB") + " runs --depth 1 --detach" + There());
  AwaitText("waiting", "needs more memory than the 384 MB", 2);
}

}  // namespace
}  // namespace leitai::test
