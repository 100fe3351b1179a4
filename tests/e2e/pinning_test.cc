// Programs and their files travel to workers, and a job plays one version of them.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Pinning : public EndToEnd {
 protected:
  // A line of shell that runs `action` the `nth` time that any process comes to it.
  std::string At(int nth, const std::string& action) const {
    return fmt::format("echo >>{0}; if [ $(wc -l <{0}) = {1} ]; then {2}; fi\n",
                       scratch_.Path("count"), nth, action);
  }

  std::string Replace(const std::string& name) const {
    return fmt::format("mv {} {}", scratch_.Path("rebuilt"), scratch_.Path(name));
  }

  // An engine that reads the file `mood` for every move, and replaces it at its 40th.
  void WriteMoodyEngine() const {
    scratch_.Write("mood", "");
    scratch_.Write("rebuilt", "line='bestmove a0a0'\n");
    scratch_.WriteScript("engine",
                         "fake_engine | while read -r line; do case $line in bestmove*)\n" +
                             At(40, Replace("mood")) + ". ./mood; esac; echo \"$line\"; done");
  }
};

TEST_F(Pinning, ProgramsFoldersAndFilesReachAWorkerThatHasNone) {
  StartCoordinator();
  scratch_.Write("src/folder/data/book", "beside the engine");
  scratch_.WriteScript("src/folder/run", "exec fake_engine needs=data/book");
  scratch_.Write("src/lone/extra", "named by file=");
  scratch_.Write("src/net", std::string(5'000'000, 'w'));
  scratch_.WriteScript("src/lone/run",
                       "exec fake_engine needs=extra heard=" + scratch_.Path("heard"));
  Run("match run,dir=src/folder src/lone/run,file=src/lone/extra,file.Net=src/net --depth 2 "
      "--games 2 --detach" +
      There());
  std::filesystem::remove_all(scratch_.Path("src"));
  const Command worker = StartWorker("--allow-programs --cache cache");
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 2);
  EXPECT_EQ(Shell("wc -c <\"$(sed -n 's/^setoption name Net value //p' heard | head -n 1)\""),
            "5000000\n");
}

TEST_F(Pinning, RebuildingAProgramDuringAJobMixesNoVersionsAndStopsAResume) {
  scratch_.WriteScript("engine", "exec fake_engine");
  Command run = Start("match ./engine,restart=on random --depth 1 --games 1000000");
  const int games = AwaitGames();
  scratch_.WriteScript("rebuilt", "exec fake_engine crash");
  std::filesystem::rename(scratch_.Path("rebuilt"), scratch_.Path("engine"));
  AwaitGames(std::max(games, AwaitGames()) + 20);
  run.Signal(SIGINT);
  EXPECT_EQ(run.Wait(), 130);
  EXPECT_THAT(run.out(), HasSubstr("none forfeited"));
  EXPECT_THAT(Run("job resume 1", 4), HasSubstr("engine has changed"));
}

// The first start is a probe, and the sixth a game.
TEST_F(Pinning, AScriptThatIsRebuiltBetweenItsStartAndItsReadingDoesNotPlay) {
  for (const int start : {1, 6}) {
    std::filesystem::remove(scratch_.Path("count"));
    const std::string interpreter = scratch_.WriteScript(
        "interpreter", At(start, "sleep 0.2; " + Replace("engine")) + "exec sh \"$1\"");
    scratch_.WriteScript("engine", "");
    scratch_.Write("engine", fmt::format("#!{}\nexec fake_engine\n", interpreter));
    scratch_.WriteScript("rebuilt", "exec fake_engine crash from=0");
    EXPECT_THAT(Run("match ./engine,restart=on random --depth 1 --games 10 --concurrency 1"),
                HasSubstr("none forfeited"));
    EXPECT_FALSE(std::filesystem::exists(scratch_.Path("rebuilt")));
  }
}

TEST_F(Pinning, AFileThatChangesDuringAGameVoidsIt) {
  WriteMoodyEngine();
  const std::string report =
      Run("match ./engine,file=mood random --depth 1 --games 4 --concurrency 1 --seed 1");
  EXPECT_THAT(report, HasSubstr("none forfeited"));
  EXPECT_THAT(report, HasSubstr("played again: engine was running when " + scratch_.Path("mood") +
                                " changed"));
}

TEST_F(Pinning, ABookKeepsItsJudgeWhenThatIsRebuilt) {
  WriteMoodyEngine();
  Run("openings generate ./engine,file=mood --count 60 --concurrency 1 --output book.txt");
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("rebuilt")));
  EXPECT_THAT(Run("openings check book.txt"), HasSubstr("60 distinct"));
}

TEST_F(Pinning, PathsOfPinnedFilesLeadToTheirCopies) {
  StartCoordinator();
  const std::string book = scratch_.Write("src/book", "named by an argument");
  const std::string net = scratch_.Write("src/net", "named by a setting");
  const std::string script =
      scratch_.Write("src/play.sh", "exec fake_engine \"$1\" heard=" + scratch_.Path("heard"));
  scratch_.Write("src/above", "found by its place");
  scratch_.WriteScript("src/bin/run", "test -f ../above -a -f above && exec sh \"$SCRIPT\" \"$1\"");
  Run(
      fmt::format("match src/bin/run,file=src/above,file={0},arg=needs={0},file={1},Net={1},"
                  "file={2},env=SCRIPT={2} random --depth 2 --games 2 --detach{3}",
                  book, net, script, There()));
  std::filesystem::remove_all(scratch_.Path("src"));
  const Command worker = StartWorker("--allow-programs --cache cache");
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 2);
  EXPECT_EQ(Shell("cat \"$(sed -n 's/^setoption name Net value //p' heard | head -n 1)\""),
            "named by a setting");
}

TEST_F(Pinning, APathIntoAProgramsFolderLeadsToTheCopy) {
  StartCoordinator();
  const std::string script = scratch_.Write("src/play.sh", "exec fake_engine");
  Run(fmt::format("match sh,dir=src,arg={} random --depth 2 --games 2 --detach{}", script,
                  There()));
  scratch_.Write("src/play.sh", "exec fake_engine crash");
  const Command worker = StartWorker("--allow-programs --cache cache");
  EXPECT_THAT(Run("job watch 1" + There()), HasSubstr("none forfeited"));
}

}  // namespace
}  // namespace leitai::test
