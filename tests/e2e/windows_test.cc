// Windows programs, under the real Wine.
#include <csignal>

#include <absl/strings/str_replace.h>

#include "base/system/process_family.h"
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class Windows : public VersionsTest {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "Wine runs these only on x86-64";
#endif
  }

  // As it comes out of a zip file: not executable.
  std::string WriteEngine(const std::string& folder, const std::string& style) const {
    scratch_.Write(folder + "/Style.txt", style);
    return scratch_.Write(folder + "/pbrain-win.exe",
                          Must(ReadFile(BuiltPath("tests/windows_engine.exe"), 16 * kMebibyte)));
  }

  // A PATH with all of the system's commands but Wine's.
  std::string WithoutWine() const {
    Script("mkdir -p dry && ln -sf /usr/bin/* dry/ && rm dry/wine*");
    return fmt::format("env PATH={}:{} ", BuiltPath("").string(), scratch_.Path("dry"));
  }
};

TEST_F(Windows, AnExePlaysBothGamesWithNoFlagAndIsMarked) {
  const std::string engine = WriteEngine("my engine", "a");
  const Json job = Play(engine);
  EXPECT_THAT(FileNames(job), testing::UnorderedElementsAre("pbrain-win.exe", "Style.txt"));
  EXPECT_EQ(job["engines"][0]["wine"], true);
  EXPECT_EQ(job["engines"][1]["wine"], false);
  EXPECT_THAT(Run("job show"), HasSubstr("under Wine"));
  EXPECT_EQ(Moves(job), Moves(Play(engine)));
  WriteEngine("my engine", "b");
  EXPECT_NE(Moves(job), Moves(Play(engine)));

  // Wine takes longer to start than a move may.
  const Json timed =
      Ask("match " + ShellWord(engine + ",restart=on") +
          " random --game xiangqi --movetime 20ms --margin 1s --games 2 --max-plies 20");
  for (const Json& game : Games(timed["id"].dump()))
    EXPECT_EQ(game["detail"], nullptr) << game["stderr"];
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path(".wine")));
}

TEST_F(Windows, ItsFilesTravelToConfinedAndSandboxedWorkersAndItsPathsAreTranslated) {
  const std::string plain = WriteEngine("home/engine", "a");
  const std::string engine = plain + ",file.net=" + scratch_.Write("home/nets/net.bin", "weights");
  const std::vector<std::string> local = Moves(Play(engine));
  EXPECT_NE(local, Moves(Play(plain)));
  StartCoordinator();
  for (const char* flags : {"", "--sandbox"}) {
    const Command worker = StartBlindWorker("home", flags);
    EXPECT_EQ(Moves(Play(engine, There())), local) << flags;
  }
}

TEST_F(Windows, AConfinedOneCannotReadTheWorkersFiles) {
  const std::string engine = WriteEngine("engine", "a");
  StartCoordinator("--unfit-wait 0s");
  const Command worker = StartWorker("--allow-programs");
  // The file is made after the job, so it is the worker's alone.
  const std::string nosy =
      engine + ",net=" + "Z:" + absl::StrReplaceAll(scratch_.Path("later.txt"), {{"/", "\\\\"}});
  worker.Signal(SIGSTOP);
  const Json job = Ask("match " + ShellWord(nosy) + kTerms + " --detach" + There());
  scratch_.Write("later.txt", "secret");
  worker.Signal(SIGCONT);
  Run("job watch 1" + There());
  EXPECT_EQ(Moves(job), Moves(Play(engine)));
}

TEST_F(Windows, ACrashIsAForfeitAndNoWineProcessOutlivesItsWorker) {
  EXPECT_EQ(Play(WriteEngine("crashing", "crash"))["endings"], Json({{"crash", 4}}));

  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  Run("match " + WriteEngine("engine", "a") +
      " runs --game gomoku --depth 1 --games 1000000 --detach" + There());
  AwaitGames(0, There());
  const std::vector<int> family = DescendantsOf(worker.pid());
  EXPECT_TRUE(std::ranges::any_of(family, [](int pid) {
    return ReadFile(fmt::format("/proc/{}/comm", pid), kKibibyte)
        .value_or("")
        .starts_with("wineserver");
  }));
  worker.Signal(SIGKILL);
  ExpectAllToEnd(family);
}

TEST_F(Windows, WithoutWineALocalRunSaysWhatToInstallAndAWorkerLeavesTheJobToOthers) {
  const std::string engine = WriteEngine("engine", "a");
  const std::string dry = WithoutWine();
  EXPECT_THAT(Shell(dry + "leitai match " + engine + kTerms), HasSubstr("apt install wine"));

  StartCoordinator();
  const Command without(scratch_, dry + "leitai worker --name dry --allow-programs" + There());
  const int id = Ask("match " + engine + kTerms + " --detach" + There())["id"];
  AwaitText("warnings", "wine is not on the PATH", id);
  const Command with = StartWorker("--name wet --allow-programs");
  EXPECT_THAT(Moves(Ask(fmt::format("job watch {}{}", id, There()))), testing::SizeIs(4));
}

TEST_F(Windows, ALinuxProgramThatIsNamedExeRunsAsItIs) {
  Script(fmt::format("cp {} ENGINE.EXE", BuiltPath("pbrain-leitai").string()));
  EXPECT_EQ(Play("./ENGINE.EXE")["engines"][0]["wine"], false);
}

}  // namespace

}  // namespace leitai::test
