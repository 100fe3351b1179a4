// What is done with jobs once they are stored: finding, labelling, rating and running them again;
// and sweeps in a job's own flags.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class StoredJobs : public VersionsTest {
 protected:
  std::vector<int> Listed(const std::string& flags) const {
    const Json list = Ask("job list " + flags);
    std::vector<int> ids;
    for (const Json& job : list["jobs"]) ids.push_back(job["id"]);
    return ids;
  }

  static Json Named(const Json& list, const std::string& name) {
    for (const Json& row : list["standings"]) {
      if (row["name"] == name) return row;
    }
    ADD_FAILURE() << name << " is not in " << list;
    return {};
  }
};

TEST_F(StoredJobs, AJobRunsAgainFromItsStoredVersionsAndBookWithAnyFlagChanged) {
  scratch_.Write("book.txt", "h8i9\nh8h9\ng7i9\n");
  const Json first = Play(WriteTiny("mine", "one"), " --openings book.txt --name trial --note why");
  Script("rm -r mine book.txt");
  const Json same = Ask("job rerun 1");
  EXPECT_EQ(Moves(same), Moves(first));
  EXPECT_EQ(VersionOf(same), VersionOf(first));
  EXPECT_EQ(same["name"], "trial");
  EXPECT_EQ(same["note"], nullptr);

  const Json changed = Ask("job rerun 1 --games 6 --movetime 2s --size 15");
  EXPECT_EQ(changed["games"], 6);
  EXPECT_EQ(changed["engines"][0]["movetime"], 2);
  EXPECT_EQ(changed["engines"][0]["depth"], nullptr);
  EXPECT_EQ(VersionOf(changed), VersionOf(first));
  EXPECT_EQ(Run("job export --book"), Run("job export 1 --book"));
  EXPECT_THAT(Run("job rerun 1 --elo1 3", 2), HasSubstr("a tournament job does not take this"));
  EXPECT_THAT(Run("job rerun 1 --games many", 2), HasSubstr("--games"));
  EXPECT_THAT(Run("job rerun 9", 2), HasSubstr("no job 9"));
}

TEST_F(StoredJobs, EachKindPrintsAJobFileThatMakesItAgain) {
  for (const char* command :
       {"match patterns runs --games 10 --rule '{freestyle,renju}'",
        "sprt patterns runs --bounds non-regression --max-games 4 --then nodes=5",
        "selfplay runs --games 3 --name 'a \"b\"'", "tune runs --param two=1..200 --games 8"}) {
    Start(command).Wait();
    const Json first = Ask("job show");
    scratch_.Write("again.toml", Run("job show --print-job"));
    Start("run again.toml").Wait();
    const Json second = Ask("job show");
    EXPECT_GT(second["id"], first["id"]) << command;
    EXPECT_EQ(second["name"], first["name"]);
    EXPECT_EQ(ReproducibleGames(second["id"].dump()), ReproducibleGames(first["id"].dump()))
        << command;
  }
}

TEST_F(StoredJobs, JobsAreLabelledLaterAndFoundByFilters) {
  Run("match patterns runs --games 10");
  Run("sprt patterns runs --elo1 100 --seed 1", 1);
  Run("sprt --game gomoku modern random --nodes 200 --then nodes=300 --elo1 100 --seed 1");
  const Json set = Ask("job set 1 --name Nightly --note 'before the 50% <b>rewrite</b>'");
  EXPECT_EQ(set["note"], "before the 50% <b>rewrite</b>");
  EXPECT_THAT(Run("job show 1"), HasSubstr("50% <b>rewrite"));
  EXPECT_EQ(Ask("job set 3 --note two")["note"], "two");
  EXPECT_THAT(Run("job set 1 --note 'two\nlines'", 2), HasSubstr("control character"));

  EXPECT_THAT(Listed("--grep '50% <B>'"), ElementsAre(1));
  EXPECT_THAT(Listed("--grep %"), ElementsAre(1));
  EXPECT_THAT(Listed("--kind match"), ElementsAre(1));
  EXPECT_THAT(Listed("--kind sprt --all=false"), ElementsAre(2, 3));
  EXPECT_THAT(Listed("--state failed"), ElementsAre(2));
  EXPECT_THAT(Listed("--engine runs --last 1"), ElementsAre(2));
  EXPECT_THAT(Listed("--engine " + VersionOf(set)), ElementsAre(1, 2));
  EXPECT_THAT(Run("job list --state passd", 2), HasSubstr("'passed'"));
  EXPECT_THAT(Run("job list"), testing::AllOf(HasSubstr("patterns is not 100 Elo stronger"),
                                              HasSubstr("±"), Not(HasSubstr("(of 3)"))));
  EXPECT_THAT(Run("job list --all"), HasSubstr("(of 3)"));
}

TEST_F(StoredJobs, RatingsJoinJobsByVersionAndLimitsAndKeepConditionsApart) {
  EXPECT_THAT(Ask("ratings")["lists"], IsEmpty());
  const Json match = Ask("match patterns,name=old runs --games 200 --seed 1");
  const Json alone = Ask("ratings --anchor runs")["lists"][0];
  EXPECT_NEAR(Named(alone, "old")["elo"], match["pairings"][0]["elo"], 0.01);
  Run("job rerun 1");
  EXPECT_GT(Named(Ask("ratings --anchor runs")["lists"][0], "old")["elo_error"],
            0.95 * Named(alone, "old")["elo_error"].get<double>());

  Run("match patterns runs,two=5 --games 100 --seed 2");
  Run("match --game gomoku classic,depth=1 classic,depth=2 --games 20 --seed 3");
  Run("match patterns runs --rule renju --games 20 --seed 4");
  const Json lists = Ask("ratings")["lists"];
  ASSERT_EQ(lists.size(), 2);
  EXPECT_EQ(lists[1]["conditions"]["rules"]["rule"], "renju");
  ASSERT_EQ(lists[0]["standings"].size(), 5);
  EXPECT_EQ(Named(lists[0], "patterns")["version"], VersionOf(match));
  EXPECT_EQ(Named(lists[0], "patterns")["games"], 500);
  EXPECT_EQ(Named(lists[0], "classic,depth=2")["elo"], nullptr);
  EXPECT_GT(Named(lists[0], "classic,depth=2")["group_elo"], 0);
  EXPECT_EQ(lists[0]["suggestions"][0]["reason"], "connect");
  EXPECT_THAT(Run("ratings"), HasSubstr("To connect the list, play classic,depth="));

  EXPECT_EQ(Ask("ratings 1 3")["lists"][0]["games"], 300);
  EXPECT_THAT(Run("ratings --anchor nobody", 2), HasSubstr("no rated player"));
  EXPECT_THAT(Run("ratings 99", 2), HasSubstr("no job 99"));
  // The saved totals are only a cache.
  Script("sqlite3 data/leitai.db 'DELETE FROM totals'");
  EXPECT_EQ(Ask("ratings")["lists"], lists);
}

TEST_F(StoredJobs, ASweptFlagMakesOneWorkflowWhoseLongTestsWaitForAllShortOnes) {
  const std::string sweep =
      " --rule '{freestyle,renju}' --nodes 300 --then nodes=600 --elo1 100 --seed 1";
  const Json passed = Ask("sprt modern classic" + sweep);
  EXPECT_EQ(passed["verdict"], "passed");
  EXPECT_EQ(passed["variants"][1],
            Json({{"flags", {{"rule", "renju"}}}, {"verdict", "passed"}, {"jobs", {3, 5}}}));
  EXPECT_EQ(Ask("job show 5")["rules"]["rule"], "renju");
  EXPECT_EQ(Ask("job show 5")["engines"][0]["nodes"], 600);
  EXPECT_THAT(Run("job show"),
              HasSubstr("modern is stronger than classic, with rule=freestyle; rule=renju"));
  EXPECT_EQ(Ask(ReproducingLine("1"))["games"], passed["games"]);

  // It is stronger at one limit only.
  const Json failed =
      Ask("sprt --game gomoku modern,nodes=300 modern --nodes '{10,3000}' --elo1 100 --seed 1", 1);
  EXPECT_EQ(failed["variants"][0]["verdict"], "passed");
  EXPECT_THAT(Run("job show"), testing::ContainsRegex("^FAILED .*with nodes=3000\n"));
  EXPECT_EQ(Ask("sprt classic modern" + sweep, 1)["jobs"].size(), 2);
  EXPECT_THAT(Run("sprt modern classic --nodes 9 --rule '{renju,chess}'", 2), HasSubstr("'chess'"));
}

TEST_F(StoredJobs, ASweepOfBooksPlaysEachAndOneVersionHasTheFilesOfEveryRule) {
  scratch_.Write("a.txt", "h8i9\nh8h9\n");
  scratch_.Write("b.txt", "g7i9\n");
  const Json books = Ask("match patterns runs --games 2 --openings '{a.txt,b.txt,none}' --seed 1");
  Script("rm a.txt b.txt");
  const Json again = Ask("job rerun 1");
  EXPECT_EQ(ReproducibleGames(again["id"].dump()), ReproducibleGames("1"));
  EXPECT_EQ(Games("3")[0]["moves"][0], "g7");
  EXPECT_EQ(Games("4")[0]["opening_plies"], 0);

  // It reads a file that is named after the board's size.
  scratch_.Write("mine/14.txt", "");
  scratch_.Write("mine/15.txt", "");
  scratch_.WriteScript("mine/eng",
                       "while read -r line; do case $line in START*) size=${line#START }; cat "
                       "\"${size%%[!0-9]*}.txt\" ;; esac; echo \"$line\"; done | " +
                           BuiltPath("pbrain-leitai").string());
  const Json sizes = Play("mine/eng", " --size '{14,15}'");
  EXPECT_THAT(FileNames(sizes), testing::IsSupersetOf({"14.txt", "15.txt"}));
  EXPECT_EQ(VersionOf(Ask("job show " + sizes["jobs"][1].dump())), VersionOf(sizes));
}

TEST_F(StoredJobs, ACoordinatorRunsItsCommandOnceForEachJobThatEnds) {
  StartCoordinator(
      "--on-finish 'cat >>told.jsonl; echo \"$LEITAI_JOB $LEITAI_OUTCOME\" >>told.txt; exit 1'");
  const Command worker = StartWorker();
  Run("match patterns runs --games 4 --name '$(touch hacked)'" + There());
  Run("sprt --game gomoku random modern --nodes 200 --then nodes=300 --elo1 100" + There(), 1);
  EXPECT_TRUE(Eventually([&] { return Shell("cat told.txt") == "1 finished\n2 failed\n"; }));
  EXPECT_EQ(Shell("jq -r '.name // .verdict' told.jsonl; ls hacked 2>&-"),
            "$(touch hacked)\nfailed\n");
  EXPECT_TRUE(Eventually([&] {
    return coordinator_->err().find("--on-finish failed for job 2") != std::string::npos;
  }));
}

}  // namespace
}  // namespace leitai::test
