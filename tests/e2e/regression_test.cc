// Tests of strength and of speed, and engines that come from commits.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Regression : public EndToEnd {
 protected:
  std::string Shell(const std::string& script) const {
    Command command(scratch_, "sh -ec " + ShellWord(script));
    EXPECT_EQ(command.Wait(), 0) << script << command.err();
    return command.out();
  }

  // A repository whose engine is built from a source in a submodule. Its last commit weakens it.
  void MakeRepository() const {
    scratch_.Write("lib/values", "horse_value=350\n");
    scratch_.Write("repo/.gitattributes", "src/build.sh export-ignore\n");
    scratch_.Write("repo/src/flags", "threats=on\n");
    scratch_.Write("repo/src/build.sh",
                   fmt::format("echo built >>{}\n"
                               "printf '#!/bin/sh\\nexec leitai-xiangqi classic %s %s' $(cat flags "
                               "../lib/values) >engine\n"
                               "chmod +x engine\n",
                               scratch_.Path("builds")));
    Shell(R"(git config --global user.email t@example.org; git config --global user.name test
             git config --global protocol.file.allow always; git config --global init.defaultBranch main
             cd lib; git init -q; git add .; git commit -qm values
             cd ../repo; git init -q; git submodule -q add ../lib; git add .; git commit -qm strong; git tag strong
             echo chariot_value=0 >src/flags; git commit -qam weak)");
  }

  static std::string AtRefs(const std::string& refs, const std::string& repository = "repo") {
    return ShellWord(
        fmt::format("src/engine,git={},ref={},build=cd src && sh build.sh", repository, refs));
  }
};

TEST_F(Regression, ACommitThatWeakensTheEngineFailsAndItsUndoingPasses) {
  MakeRepository();
  const std::string test = " --depth 2 --elo0 0 --elo1 60 --seed 1 --concurrency 2";
  const Json weaker = Ask("sprt " + AtRefs("{HEAD,strong}") + test, 1);
  EXPECT_EQ(weaker["verdict"], "failed");
  EXPECT_EQ(weaker["engines"][0]["name"], "src/engine,ref=HEAD");
  EXPECT_THAT(weaker["warnings"], IsEmpty());
  EXPECT_EQ(
      Ask("sprt " + AtRefs("{strong,HEAD}", "file://" + scratch_.Path("repo")) + test)["verdict"],
      "passed");
  EXPECT_EQ(Must(ReadFile(scratch_.Path("builds"), 100)), "built\nbuilt\n");
  Shell("cd repo; git reset -q --hard strong");
  EXPECT_EQ(Ask(ReproducingLine("1"), 1)["llr"], weaker["llr"]);
}

TEST_F(Regression, CommitsThatMayNotBeWhatWasMeantGetAWarningAndBadOnesAnError) {
  MakeRepository();
  scratch_.Write("repo/src/flags", "edited");
  EXPECT_THAT(Ask("match --depth 1 --games 2 " + AtRefs("{HEAD,main}"))["warnings"].dump(),
              testing::ContainsRegex("uncommitted edits.*'HEAD' and 'main' are the same commit"));
  EXPECT_THAT(Run("match --depth 1 " + AtRefs("{HEAD,nowhere}"), 2),
              HasSubstr("no commit 'nowhere'"));
  EXPECT_THAT(Run("match --depth 1 random ../x,git=repo", 2),
              HasSubstr("its path in the repository"));
  EXPECT_THAT(Run("match --depth 1 random src/engine,git=repo", 4), HasSubstr("build="));
  const Json failed = Ask(
      "match --depth 1 random 'src/engine,git=repo,build=echo x.c:3: error: oops >&2; false'", 4);
  EXPECT_THAT(failed["error"].dump(), HasSubstr(R"(exited with status 1\nx.c:3: error: oops)"));
}

TEST_F(Regression, TheSameSeedGivesTheSameTestOnOneWorkerAndOnFour) {
  const std::string test =
      "sprt classic,threats=on classic --depth 1 --elo1 30 --seed 7 --concurrency ";
  const Json alone = Ask(test + "1");
  const Json together = Ask(test + "4");
  EXPECT_EQ(alone["llr"], together["llr"]);
  EXPECT_EQ(alone["pairs"], together["pairs"]);
  EXPECT_EQ(Games("2").size(), together["games"]);
  EXPECT_GE(Games("2 --all").size(), together["games"]);
  EXPECT_EQ(Ask("stats --elo0 0 --elo1 30 --pentanomial " +
                alone["pairings"][0]["pentanomial"].dump())["llr"],
            alone["llr"]);
  EXPECT_THAT(
      Run("job show"),
      testing::ContainsRegex(
          "^PASSED .* is stronger than .*allowing for the test's stopping.*LLR .*normalized"));
  EXPECT_NEAR(Ask("stats --bounds gain")["expected_games"]["midway"], 41861, 5);
}

TEST_F(Regression, AnExtendedJobHasTheGamesOfOneThatWasLongFromTheStart) {
  const std::string test = "sprt runs patterns --seed 2 --elo1 20 ";
  EXPECT_EQ(Ask(test + "--max-games 10", 3)["verdict"], "inconclusive");
  EXPECT_EQ(Ask("job extend 1 --games 10000")["llr"], Ask(test)["llr"]);
  EXPECT_THAT(Run("job extend 1 --games 10", 2), HasSubstr("has its verdict"));
  const std::string tournament = "tournament patterns runs random --size 9 --seed 2 --games ";
  Run(tournament + "4");
  EXPECT_EQ(Ask("job extend 3 --games 6")["pairings"], Ask(tournament + "10")["pairings"]);
  EXPECT_EQ(ReproducibleGames("3"), ReproducibleGames("4"));
}

TEST_F(Regression, ReportsKeepNamesAsTextAndReproduceTheJob) {
  scratch_.Write("my book", "h2e2 h9g7\nb2e2 b9c7\nc3c4 g6g5\n");
  Run("sprt 'classic,name=<b>|*&\"`,history=off' random --depth 1 --max-games 4 --openings 'my "
      "book' --opening-plies 1 "
      "--chase off --resign-score 900 --bounds non-regression --model logistic",
      3);
  EXPECT_THAT(Run("job report"), HasSubstr(R"(| &lt;b\>\|\*\&"\` |)"));
  scratch_.Write("report.xml", Run("job report --format junit"));
  EXPECT_THAT(Shell("xmllint --xpath 'string(//testcase[skipped]/@name)' report.xml"),
              HasSubstr("<b>|*&\"` against random"));
  Run(ReproducingLine("1"), 3);
  EXPECT_EQ(ReproducibleGames("1"), ReproducibleGames("2"));
  EXPECT_EQ(ReproducingLine("1"), ReproducingLine("2"));
}

TEST_F(Regression, SpeedGivesEachDepthAndSaysWhetherTheSearchChanged) {
  scratch_.Write("start", "startpos\n");
  const Json job = Ask(
      "speed classic leitai-xiangqi,arg=classic classic,history=off --depths 2,3,30 --cutoff 300ms "
      "--budget 200ms "
      "--positions start --max-samples 3");
  EXPECT_EQ(job["depths"][1]["nodes"], Ask("analyze classic --depth 3")["nodes"]);
  EXPECT_EQ(job["depths"][1]["ratio"], 1);
  EXPECT_EQ(job["depths"][2]["cut_off"], true);
  EXPECT_EQ(job["depths"][5]["cut_off"], true);
  EXPECT_EQ(job["summaries"][0]["budget_depth"], 3);
  EXPECT_EQ(job["summaries"][2]["nodes_changed"], true);
  EXPECT_THAT(Run("job report --format csv"), testing::StartsWith("engine,cpu,depth,"));
  EXPECT_THAT(Run(ReproducingLine("1") + " --depths 1 --csv"),
              HasSubstr("\"classic,history=off\","));
  EXPECT_THAT(Run("speed --game gomoku classic --depths 1-2 --max-samples 2"),
              HasSubstr("Branching"));
}

TEST_F(Regression, TheSpeedGateFailsAnEngineThatIsFarSlower) {
  const std::string gate = " --depths 1 --max-slowdown 100% --precision 50%";
  EXPECT_EQ(
      Ask("speed fake_engine fake_engine,arg=work=50" + gate, 1)["summaries"][1]["nodes_changed"],
      false);
  EXPECT_EQ(Ask("speed fake_engine,arg=work=50 fake_engine" + gate)["verdict"], "passed");
  EXPECT_THAT(Run("speed classic --max-slowdown 3", 2), HasSubstr("such as 3%"));
}

TEST_F(Regression, ScaledClocksAreStoredAndGivenToTheEngine) {
  Run(fmt::format("match {} random --tc 100 --scale-clock --games 2 --max-plies 10",
                  Fake("heard=" + scratch_.Path("heard"))));
  const double scale = Games()[0]["clock_scale"];
  EXPECT_THAT(Must(ReadFile(scratch_.Path("heard"), kMebibyte)),
              HasSubstr(fmt::format("go wtime {:.0f} ", 100'000 * scale)));
}

}  // namespace
}  // namespace leitai::test
