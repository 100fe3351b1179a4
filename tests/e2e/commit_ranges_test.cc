// `history` and `bisect`, on a real repository.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class CommitRanges : public VersionsTest {
 protected:
  void Commit(const std::string& subjects) const {
    Script(SourcePath("tests/fakes/graded_repository.sh").string() + " repo " + subjects);
  }

  void CommitAll() const {
    Commit("Start Rename Document Weaken Rename Break Rename Slow Rename");
    Script("git -C repo tag v1 main~8; git -C repo tag v2 main~4");
  }

  std::string HashOf(const std::string& subject) const {
    return std::string(Trim(Script("git -C repo log -1 --format=%H --grep " + subject)));
  }

  static std::string Range(const std::string& ref = "v1..main") {
    return " 'eng,git=repo,ref=" + ref + ",build=sh build.sh' --game gomoku";
  }

  static constexpr const char* kTimed = " --depths 4 --max-time 300ms --max-slowdown 40%";

  int StoredGames() const {
    const Json list = Ask("job list --kind tournament");
    int games = 0;
    for (const Json& job : list["jobs"]) games += job["games"].get<int>();
    return games;
  }
};

TEST_F(CommitRanges, BisectNamesTheWeakeningCommitAndTheSlowingOne) {
  CommitAll();
  const Json weaker = Ask("bisect" + Range() + " --depth 1 --seed 1");
  EXPECT_EQ(weaker["commit"], HashOf("Weaken"));
  EXPECT_GE(weaker["confidence"], 0.95);
  EXPECT_EQ(weaker["suspects"], Json::array({HashOf("Weaken")}));
  EXPECT_LT(weaker["builds"], 9);
  EXPECT_EQ(Games().size(), weaker["games"]);
  EXPECT_THAT(Run("job show"),
              testing::ContainsRegex("^FINISHED +[0-9a-f]{7} \"Weaken\" made the engine weaker"));

  const Json slower = Ask("bisect --by speed" + Range() + kTimed);
  EXPECT_EQ(slower["commit"], HashOf("Slow"));
  EXPECT_EQ(slower["games"], 0);

  // Both are made again without the repository.
  const std::string line = ReproducingLine(weaker["id"].dump());
  Script("mv repo gone");
  EXPECT_EQ(Ask(line)["games"], weaker["games"]);
  EXPECT_EQ(Ask("job rerun --seed 2 " + weaker["id"].dump())["commit"], weaker["commit"]);
}

TEST_F(CommitRanges, BisectSaysWhenTheEndsDoNotDifferOrABrokenCommitHidesTheLoss) {
  Commit("Start Document Rename Break Weaken");
  const Json same = Ask("bisect" + Range("main~4..main~3") + " --depth 1");
  EXPECT_EQ(same["finding"], "no_loss");
  EXPECT_EQ(same["games"], 0);
  const Json equal = Ask("bisect" + Range("main~4..main~2") + " --depth 1");
  EXPECT_EQ(equal["finding"], "no_loss");
  EXPECT_EQ(equal["commit"], nullptr);

  const Json hidden = Ask("bisect" + Range("main~4..main") + " --depth 1 --seed 1", 3);
  EXPECT_EQ(hidden["commit"], nullptr);
  EXPECT_EQ(hidden["suspects"], Json({HashOf("Break"), HashOf("Weaken")}));
  EXPECT_THAT(hidden["skipped"][0]["error"].get<std::string>(), HasSubstr("no such header"));
}

TEST_F(CommitRanges, BisectGivesEachBatchItsOwnOpeningsAndCanBeExtendedWhenTheyRunOut) {
  CommitAll();
  Run("openings generate --game gomoku --count 40 --seed 1 --output book.txt");
  const Json capped = Ask("bisect" + Range() + " --depth 1 --openings book.txt --seed 1", 3);
  EXPECT_EQ(capped["games"], 80);
  std::set<std::string> openings;
  for (const Json& game : Games())
    openings.insert(Json(std::vector(game["moves"].begin(),
                                     game["moves"].begin() + game["opening_plies"].get<int>()))
                        .dump());
  EXPECT_EQ(openings.size(), 40);
  EXPECT_EQ(Ask("job extend --games 2 --reuse-openings " + capped["id"].dump())["commit"],
            HashOf("Weaken"));
}

TEST_F(CommitRanges, HistoryMarksBothAndRunAgainPlaysOnlyWhatIsNew) {
  CommitAll();
  const std::string command = "history" + Range() + kTimed + " --depth 1 --games 60";
  Command first_run = Start(command + " --json");
  EXPECT_EQ(first_run.Wait(), 1);
  // Its games wait for its own timing, which is no other command's doing.
  EXPECT_THAT(first_run.err(), Not(HasSubstr("take turns")));
  const Json first = Json::parse(first_run.out());
  ASSERT_EQ(first["commits"].size(), 9);
  ASSERT_EQ(first["changes"].size(), 2) << Run("job show");
  EXPECT_EQ(first["changes"][0]["commit"], HashOf("Weaken"));
  EXPECT_EQ(first["changes"][0]["what"], "strength");
  EXPECT_LT(first["changes"][0]["size"], -100);
  EXPECT_EQ(first["changes"][1]["commit"], HashOf("Slow"));
  EXPECT_EQ(first["changes"][1]["what"], "speed");
  EXPECT_GT(first["commits"][8]["time_ratio"], 1.5);
  EXPECT_EQ(first["commits"][0]["elo"], 0);
  EXPECT_EQ(first["commits"][2]["same_program"], true);
  EXPECT_THAT(first["commits"][5]["error"].get<std::string>(), HasSubstr("no such header"));
  EXPECT_EQ(first["commits"][5]["elo"], nullptr);
  // Six commits against their parents, and the fourth program against the first.
  EXPECT_EQ(StoredGames(), 7 * 60);

  Commit("Strengthen");
  const Json second = Ask(command, 1);
  EXPECT_EQ(StoredGames(), 8 * 60);
  EXPECT_EQ(second["commits"][3]["elo"], first["commits"][3]["elo"]);
  EXPECT_EQ(second["changes"][0]["is_regression"], false);
  EXPECT_EQ(Ask(command + " --by strength")["games"], 0);

  // The later history keeps the games that it borrowed.
  Run("job delete " + first["id"].dump());
  EXPECT_EQ(StoredGames(), 8 * 60);
  const Json kept = Ask("job show " + second["id"].dump());
  EXPECT_EQ(kept["changes"], second["changes"]);

  const Json tags = Ask("history --tags --by strength --depth 1 --games 40" + Range());
  ASSERT_EQ(tags["commits"].size(), 3);
  EXPECT_EQ(tags["commits"][1]["tag"], "v2");
  EXPECT_EQ(Ask("history --by strength --depth 1 --games 40" + Range("{v1,v2}"), 1)["games"], 0);
}

TEST_F(CommitRanges, HistoryChoosesADepthAndFollowsFirstParents) {
  Commit("Start");
  Script("git -C repo tag v1; git -C repo checkout -qb side");
  Commit("Rename Slow");
  Script("git -C repo checkout -q main");
  Commit("Document");
  Script("git -C repo -c user.name=t -c user.email=t@localhost merge -q -m Merge side");
  const Json history = Ask("history --by speed --max-time 100ms" + Range(), 1);
  ASSERT_EQ(history["commits"].size(), 3);
  EXPECT_EQ(history["changes"][0]["commit"], HashOf("Merge"));
  EXPECT_GT(history["depth"], 3);
  // A range that begins on the side branch has no commit that lacks its start.
  EXPECT_EQ(
      Ask("history --by speed --depths 4 --max-time 100ms" + Range("side~1..main"), 1)["commits"]
          .size(),
      2);
}

TEST_F(CommitRanges, BothOutliveTheirCoordinatorWithTheResultsOfACalmRun) {
  CommitAll();
  const std::string bisect = "bisect --depth 1 --seed 1" + Range();
  const std::string history = "history --by strength --depth 1 --games 60" + Range();
  StartCoordinator("--unfit-wait 100ms");
  const Command worker = StartWorker("--allow-programs --cache cache");
  const std::string bisection = Ask(bisect + " --detach" + There())["id"].dump();
  const std::string line = Ask(history + " --detach" + There())["id"].dump();
  for (const int games : {0, 150}) {
    ASSERT_TRUE(Eventually([&] { return StoredGames() > games; }));
    coordinator_->Signal(SIGKILL);
    coordinator_->Wait();
    StartCoordinator("--unfit-wait 100ms");
  }
  const Json found = Ask("job watch " + bisection + There());
  EXPECT_EQ(found["commit"], HashOf("Weaken"));
  EXPECT_EQ(found["games"], Ask(bisect + " --data calm")["games"]);
  EXPECT_EQ(Ask("job watch " + line + There(), 1)["changes"],
            Ask(history + " --data calm", 1)["changes"]);
}

TEST_F(CommitRanges, AHistoryThatIsPausedAgainAndAgainStillEnds) {
  CommitAll();
  StartCoordinator("--unfit-wait 100ms");
  const Command worker = StartWorker("--allow-programs --cache cache");
  Ask("history --detach --depth 1 --games 60" + Range() + kTimed + There());
  for (size_t jobs = 3; jobs < 16; jobs += 2) {
    ASSERT_TRUE(Eventually([&] { return Ask("job list")["jobs"].size() > jobs; }))
        << Run("job list --all");
    EXPECT_EQ(Ask("job pause 1" + There())["state"], "paused");
    Run("job resume 1 --detach" + There());
  }
  AwaitText("verdict", "failed");
}

TEST_F(CommitRanges, ACoordinatorFollowsABranchByItselfAndTellsOfEachCommit) {
  Commit("Start");
  const std::string flags = "--on-finish 'cat >>told.jsonl'";
  StartCoordinator(flags);
  const Command worker = StartWorker("--allow-programs --cache cache");
  Ask("history --follow --detach --by strength --depth 1 --games 60" + Range("main") + There());
  AwaitText("waiting", "new commit on main");
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  Commit("Rename");
  StartCoordinator(flags);
  Commit("Weaken");
  AwaitText("changes", HashOf("Weaken"));
  EXPECT_EQ(Ask("job show 1")["state"], "running");
  EXPECT_TRUE(Eventually(
      [&] { return Shell("jq -r '.changes[].commit' told.jsonl") == HashOf("Weaken") + "\n"; }));

  Script("mv repo gone");
  AwaitText("warnings", "new commits cannot be read");
  EXPECT_EQ(Ask("job cancel 1" + There())["commits"].size(), 3);
}

TEST_F(CommitRanges, WhatCannotWorkIsRefusedWithItsCause) {
  CommitAll();
  const std::string limit = " --depth 1";
  EXPECT_THAT(Run("history" + Range("main..v1") + limit, 2), HasSubstr("older commit first"));
  EXPECT_THAT(Run("bisect" + Range("main") + limit, 2), HasSubstr("ref=A..B"));
  EXPECT_THAT(Run("bisect" + Range("v9..main") + limit, 2), HasSubstr("no commit 'v9'"));
  EXPECT_THAT(Run("bisect" + Range(), 2), HasSubstr("--by speed"));
  EXPECT_THAT(Run("bisect classic" + limit, 2), HasSubstr("git="));
  EXPECT_THAT(Run("match runs" + Range() + limit, 2), HasSubstr("`history` and `bisect`"));
  EXPECT_THAT(Run("history --rule '{renju,caro}'" + Range() + limit, 2), HasSubstr("no sweep"));
  EXPECT_THAT(Ask("job list")["jobs"], IsEmpty());
  EXPECT_THAT(Run("history --game gomoku 'eng,git=repo,ref=v1..v2,build=false'" + limit, 4),
              HasSubstr("cannot build"));

  // The sender must have all that the coordinator could read there.
  StartCoordinator();
  EXPECT_THAT(Run("history --follow" + Range("v1..v2") + limit + There(), 2),
              HasSubstr("the coordinator does not find"));
}

}  // namespace
}  // namespace leitai::test
