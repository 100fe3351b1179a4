// A timed engine has its core to itself. Engines note when they run, so nothing here is timed.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Cores : public EndToEnd {
 protected:
  // In microseconds.
  using Span = std::pair<int64_t, int64_t>;

  std::vector<int64_t> NumbersIn(const std::string& file) const {
    const std::string text = ReadFile(scratch_.Path(file), 256 * kMebibyte).value_or("");
    std::vector<int64_t> numbers;
    for (const std::string_view word : Words(text)) numbers.push_back(*ToInt(word));
    return numbers;
  }

  std::vector<Span> ThoughtsIn(const std::string& file) const {
    const std::vector<int64_t> numbers = NumbersIn(file);
    std::vector<Span> spans;
    for (size_t i = 0; i + 1 < numbers.size(); i += 2)
      spans.emplace_back(numbers[i], numbers[i + 1]);
    EXPECT_THAT(spans, Not(IsEmpty())) << file;
    return spans;
  }

  int MostThoughtsAtOnce(const std::vector<std::string>& files) const {
    std::multimap<int64_t, int> changes;
    for (const std::string& file : files) {
      for (const auto& [start, end] : ThoughtsIn(file)) changes.insert({{start, 1}, {end, -1}});
    }
    int most = 0;
    for (int now = 0; const auto& [time, change] : changes) most = std::max(most, now += change);
    return most;
  }

  std::string Thinker(const std::string& file, const std::string& from = "10") const {
    return Fake(fmt::format("work=10 from={} thinks={}", from, scratch_.Path(file)), ",proto=uci");
  }

  Command StartOnOneCore(const std::string& arguments) const {
    return {scratch_, fmt::format("taskset -c {} leitai {}", core_, arguments)};
  }

  Command StartMatch(const std::string& file, const std::string& flags) const {
    return StartOnOneCore(fmt::format("match {} random --max-plies 30 {}", Thinker(file), flags));
  }

  const int core_ = sched_getcpu();
};

TEST_F(Cores, AnEngineThatWorksWhileItWaitsIsSuspendedAndTheGameThatShowedItIsPlayedAgain) {
  const std::string spinner =
      scratch_.WriteScript("spinner", "fake_engine spin=" + scratch_.Path("spins") + "; true");
  const Json job =
      Ask(fmt::format("match {} {},proto=uci --movetime 5s --max-plies 40 --games 4 "
                      "--concurrency 1",
                      Thinker("thoughts"), spinner));
  EXPECT_THAT(job["warnings"].dump(), HasSubstr("spinner uses the processor while it waits"));
  EXPECT_EQ(job["revoked_attempts"], 0);
  // The last thoughts are those of the games that count, which have 15 each.
  std::vector<Span> thoughts = ThoughtsIn("thoughts");
  ASSERT_GE(thoughts.size(), 50);
  thoughts.erase(thoughts.begin(), thoughts.end() - 45);
  const std::vector<int64_t> spins = NumbersIn("spins");
  const auto is_disturbed = [&](const Span& thought) {
    // A signal takes a moment to arrive.
    return std::ranges::count_if(spins, [&](int64_t time) {
             return time > thought.first && time < thought.second;
           }) > 4;
  };
  EXPECT_LT(std::ranges::count_if(thoughts, is_disturbed), 5);
}

TEST_F(Cores, EnginesThatWaitQuietlyAreNotSuspended) {
  const Json job = Ask(fmt::format("match {} fake_engine --movetime 5s --max-plies 40 --games 4",
                                   Thinker("thoughts")));
  EXPECT_THAT(job["warnings"].dump(), Not(HasSubstr("suspended")));
}

TEST_F(Cores, TimedCommandsAndWorkersTakeTurnsAndSaySo) {
  StartCoordinator();
  const Command worker = StartOnOneCore("worker --allow-programs --unconfined" + There());
  const std::string terms = "--movetime 5s --games 12";
  std::array commands = {StartMatch("a", terms), StartMatch("b", terms),
                         StartMatch("c", terms + There())};
  std::string said;
  for (Command& command : commands) {
    EXPECT_EQ(command.Wait(), 0) << command.err();
    said += command.err();
  }
  EXPECT_EQ(MostThoughtsAtOnce({"a", "b", "c"}), 1);
  EXPECT_THAT(said, HasSubstr("games take turns for the cores"));
}

TEST_F(Cores, AnUntimedCommandWaitsForATimedOneThatGoesOnWithoutEnd) {
  const Command endless = StartMatch("timed", "--movetime 5s --games 100000");
  AwaitGames();
  EXPECT_EQ(StartMatch("untimed", "--depth 1 --games 4").Wait(), 0);
  EXPECT_EQ(MostThoughtsAtOnce({"timed", "untimed"}), 1);
}

TEST_F(Cores, SpeedRunsAloneOnAnyNumberOfCores) {
  const Command endless = Start("match " + Thinker("games") +
                                " random --depth 1 --max-plies 30 --games 100000 --concurrency 1");
  AwaitGames();
  scratch_.Write("positions", "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 b0c2 c9e7 a3a4 a6a5\n");
  Run("speed " + Thinker("samples", "12") + " --depths 2 --max-samples 5 --positions positions");
  EXPECT_EQ(MostThoughtsAtOnce({"games", "samples"}), 1);
}

TEST_F(Cores, ConcurrencyMayStillAskForMore) {
  Command command = StartMatch("a", "--movetime 5s --games 40 --concurrency 2");
  EXPECT_EQ(command.Wait(), 0);
  EXPECT_THAT(command.err(), HasSubstr("oversubscribed"));
  EXPECT_EQ(MostThoughtsAtOnce({"a"}), 2);
}

TEST_F(Cores, AWorkerPlaysOnWhileItBuildsAnotherJobsEngine) {
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs --unconfined --cache own-cache");
  Run("match 'classic,threats={off,on}' --depth 1 --games 1000000 --detach" + There());
  scratch_.WriteScript("source/engine", "exec " + BuiltPath("tests/fake_engine").string());
  Shell(
      "sh -c 'cd source && git init && git add . && git -c user.name=a -c user.email=a commit -m "
      "a'");
  // Only the worker's build waits.
  const std::string build = fmt::format(
      "if pwd | grep own-cache; then touch {0}; while test -e {0}; do sleep 0.1; done; fi",
      scratch_.Path("building"));
  Command other = Start(fmt::format(
      "match {} random --depth 1 --games 2{}",
      ShellWord("engine,git=source,proto=uci,build=" + build + WithFakeEngine()), There()));
  ASSERT_TRUE(Eventually(
      [&] { return std::filesystem::exists(scratch_.Path("building")) || !other.running(); }));
  ASSERT_TRUE(other.running()) << other.err();
  const int games = Ask("job show 1")["games"];
  EXPECT_TRUE(Eventually([&] { return Ask("job show 1")["games"] > games + 2000; }));
  std::filesystem::remove(scratch_.Path("building"));
  EXPECT_EQ(other.Wait(), 0) << other.err();
}

TEST_F(Cores, ASlotStartsEachOfManySmallProgramsOnce) {
  if (kSanitized) GTEST_SKIP() << "Their memory is not measured.";
  const auto starts_in = [&](int games) {
    const std::string file = fmt::format("pids{}", games);
    Run(fmt::format(
        "tournament {} --depth 1 --max-plies 12 --games {} --concurrency 1",
        ShellWord("fake_engine,proto=uci,arg=number={1..12},arg=pids=" + scratch_.Path(file)),
        games));
    return NumbersIn(file).size();
  };
  EXPECT_EQ(starts_in(6), starts_in(2));
}

TEST_F(Cores, ASuspendedWorkerDoesNotKeepItsCores) {
  StartCoordinator();
  const Command worker = StartOnOneCore("worker" + There());
  Run("match classic random --movetime 20ms --games 100000 --detach" + There());
  AwaitGames();
  worker.Signal(SIGSTOP);
  EXPECT_EQ(StartMatch("a", "--movetime 5s --games 2").Wait(), 0);
}

}  // namespace
}  // namespace leitai::test
