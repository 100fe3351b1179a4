// The loop of self-play, training and promotion.
#include <csignal>

#include "tests/e2e/harness.h"
#include "tests/e2e/namespaces.h"

namespace leitai::test {
namespace {

class Evolve : public EndToEnd {
 protected:
  // The trainer makes the first candidate stronger, and the second weaker.
  Evolve() {
    Shell(fmt::format("sh -c 'mkdir eng; cp {} eng/engine.py; echo 50 >eng/net.txt'",
                      SourcePath("tests/fakes/trained_engine.py").string()));
    scratch_.Write("train.sh", R"sh(
      echo "epoch 1: loss 9"; echo "val_loss=0.$(cat "$LEITAI_WEIGHTS") in $(wc -l <"$LEITAI_SAMPLES")"
      while [ -e hold ]; do sleep 0.05; done
      if [ -e fail ]; then echo "out of memory" >&2; exit 3; fi
      if [ "$(cat "$LEITAI_WEIGHTS")" = 50 ]; then echo 10; else echo 90; fi >"$LEITAI_OUTPUT")sh");
  }

  static std::string Loop(const std::string& flags = "", const std::string& pairs = "") {
    return fmt::format(
        "evolve eng/engine.py{} --game gomoku --depth 1 --trainer 'sh train.sh' --weights net.txt "
        "--generations 2 --positions 300 --elo1 100 --match-games 40 --seed 1 {}",
        pairs, flags);
  }

  static std::vector<std::string> Fates(const Json& job) {
    std::vector<std::string> fates;
    for (const Json& generation : job["generations"]) fates.push_back(generation["fate"]);
    return fates;
  }

  void ExpectPromotionThenRefusal(const Json& job, const std::string& where = "") const {
    ASSERT_THAT(Fates(job), ElementsAre("promoted", "refused"));
    const Json& first = job["generations"][0];
    EXPECT_EQ(first["promoted"], true);
    EXPECT_GT(first["elo"], 200);
    EXPECT_EQ(job["champion_version"], first["version"]);
    EXPECT_NE(job["champion_version"], job["engines"][0]["version"]);
    EXPECT_EQ(job["generations"][1]["elo"], nullptr);
    EXPECT_EQ(Run(fmt::format("job report {} --format weights{}", job["id"].dump(), where)),
              "10\n");
  }
};

TEST_F(Evolve, AStrongerCandidateIsPromotedAndAWeakerOneIsNot) {
  const Json job = Ask(Loop("--output best.txt"));
  ExpectPromotionThenRefusal(job);
  EXPECT_EQ(Shell("cat best.txt eng/net.txt"), "10\n50\n");
  const Json& first = job["generations"][0];
  const Json& second = job["generations"][1];
  EXPECT_EQ(first["loss"], 0.5);
  EXPECT_EQ(second["loss"], 0.1);
  const auto shown = [&](const Json& id) { return Ask("job show " + id.dump()); };
  EXPECT_EQ(shown(second["selfplay_job"])["engines"][0]["version"], first["version"]);
  EXPECT_EQ(shown(second["training_job"])["samples"],
            first["positions"].get<int>() + second["positions"].get<int>());
  EXPECT_EQ(shown(first["match_job"])["games"], 40);
  Run("job report " + second["training_job"].dump() + " --output refused.txt");
  EXPECT_EQ(Shell("cat refused.txt"), "90\n");
  EXPECT_THAT(ReproducingLine("1"), AllOf(HasSubstr("--trainer "), HasSubstr("net.txt")));

  // A champion plays again when the author's own files have gone, and in a backup too.
  Run("backup copy");
  Shell("rm -r eng");
  const std::string match = ReproducingLine(first["match_job"].dump());
  EXPECT_EQ(Ask(match + " --data copy")["pairings"][0]["elo"], first["elo"]);
  EXPECT_THAT(Fates(Ask("job extend 1 --generations 1")),
              ElementsAre("promoted", "refused", "refused"));
  Run("job delete 1");
  EXPECT_EQ(Shell("ls data/files"), "");
}

TEST_F(Evolve, WeightsInAFolderOrARepositoryAreReplacedToo) {
  ExpectPromotionThenRefusal(Ask(Loop("", ",dir=eng")));
  Shell(
      "sh -c 'cd eng; git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a'");
  std::string of_commit = Loop("", ",git=eng");
  of_commit.erase(of_commit.find("eng/"), 4);
  ExpectPromotionThenRefusal(Ask(of_commit));
}

TEST_F(Evolve, ATrainerThatFailsOrHangsStopsItWithItsOutputAndNothingIsPlayedTwice) {
  Shell("touch hold fail");
  const Json hung = Ask(Loop("--trainer-timeout 3s"), 4);
  EXPECT_THAT(hung["error"], testing::ContainsRegex("did not finish within 3.*\nepoch 1"));
  Shell("rm hold");
  const std::string failed = Run("job resume 1", 4);
  EXPECT_THAT(failed, AllOf(HasSubstr("status 3"), HasSubstr("out of memory"),
                            HasSubstr("leitai job resume 1")));
  Shell("rm fail");
  const Json job = Ask("job resume 1");
  ExpectPromotionThenRefusal(job);
  EXPECT_EQ(job["jobs"].size(), 7);
  EXPECT_EQ(Ask("job show 2")["games"], hung["games"]);
}

TEST_F(Evolve, ACandidateThatIsNoChangeOrCannotPlayIsPassedOver) {
  const Json same = Ask(
      Loop(R"(--trainer 'awk "{print \$1,\$2}" /dev/null; cp $LEITAI_WEIGHTS $LEITAI_OUTPUT')"));
  EXPECT_THAT(Fates(same), ElementsAre("unchanged", "unchanged"));
  const Json broken = Ask(Loop("--generations 1 --trainer 'echo nan >$LEITAI_OUTPUT'"));
  EXPECT_THAT(Fates(broken), ElementsAre("unplayable"));
  EXPECT_EQ(broken["champion"], 0);
  EXPECT_THAT(broken["warnings"].dump(), HasSubstr("generation-1 could not be tested"));
  EXPECT_THAT(Run(Loop("--trainer 'ln -s /etc/passwd $LEITAI_OUTPUT'"), 4),
              HasSubstr("wrote no file"));
}

TEST_F(Evolve, WhatCannotWorkIsRefusedBeforeAnyGame) {
  EXPECT_THAT(Run(Loop("--weights train.sh"), 2),
              testing::ContainsRegex("not read.*reads.*net.txt"));
  EXPECT_THAT(Run(Loop("--sample-format fairy"), 2), HasSubstr("are for xiangqi"));
  EXPECT_THAT(Run(Loop("--prior 5"), 2), HasSubstr("--prior"));
  EXPECT_THAT(Run(Loop("--elo1 -5"), 2), HasSubstr("elo1"));
  EXPECT_THAT(Run("evolve eng/engine.py --game gomoku --depth 1", 2), HasSubstr("--trainer"));
  EXPECT_THAT(Run("evolve classic --depth 1 --trainer true", 2), HasSubstr("for a program"));
  EXPECT_THAT(Run("evolve patterns", 2), HasSubstr("patterns"));
  EXPECT_THAT(Ask("job list")["jobs"], IsEmpty());
}

TEST_F(Evolve, ItOutlivesItsCoordinatorInEachStepAndTrainsOnlyWhereItIsTold) {
  const Json calm = Ask(Loop("--data calm"));
  const auto restart = [&] {
    coordinator_->Signal(SIGKILL);
    coordinator_->Wait();
    StartCoordinator();
  };
  const auto await_jobs = [&](size_t count) {
    ASSERT_TRUE(Eventually([&] { return Ask("job show 1" + There())["jobs"].size() >= count; }));
  };
  StartCoordinator();
  Shell("touch hold");
  Ask(Loop("--trainer-require gpu --detach" + There()));
  const Command player = StartWorker("--allow-programs --name player");
  AwaitGames(0, "1" + There());
  restart();
  await_jobs(2);
  Run("job set 1 --priority 2" + There());
  AwaitText("waiting", "gpu");
  const Command trainer = StartWorker("--allow-programs --name trainer --label gpu");
  ASSERT_TRUE(Eventually([&] { return trainer.err().find("training on") != std::string::npos; }));
  restart();
  Shell("rm hold");
  for (const size_t jobs : {3, 4, 6, 7}) {
    await_jobs(jobs);
    restart();
  }
  const Json job = Ask("job watch 1" + There());
  ExpectPromotionThenRefusal(job, There());
  EXPECT_EQ(job["generations"], calm["generations"]);
  EXPECT_THAT(player.err(), Not(HasSubstr("training on")));
}

TEST_F(Evolve, TrainedWeightsWaitForRoomOnTheCoordinatorsDisk) {
  const Namespaces disk = Namespaces::WithDisk(scratch_, "small", "16m");
  AwaitCoordinator(disk.Start("leitai coordinator --data small --listen " + address_));
  disk.Run("sh -c 'mkdir -p data; cp small/*.token data'");
  Shell("touch hold");
  Ask(Loop("--generations 1 --detach" + There()));
  const Command worker = StartWorker("--allow-programs");
  ASSERT_TRUE(Eventually([&] { return worker.err().find("training on") != std::string::npos; }));
  disk.Fill("small");
  Shell("rm hold");
  ASSERT_TRUE(Eventually([&] { return worker.err().find("No space") != std::string::npos; }));
  disk.Run("rm small/filler");
  EXPECT_THAT(Fates(Ask("job watch 1" + There())), ElementsAre("promoted"));
}

TEST_F(Evolve, ABuiltInEngineIsFittedAndNoOpeningServesTwoEnds) {
  Run("openings generate --count 600 --seed 1 --output book.txt");
  const Json job =
      Ask("evolve classic,chariot_value=100 --depth 2 --generations 1 --positions 15000 "
          "--only chariot_value --elo1 60 --match-games 100 --openings book.txt --seed 1 "
          "--output champion.toml");
  ASSERT_THAT(Fates(job), ElementsAre("promoted"));
  const Json& first = job["generations"][0];
  EXPECT_GT(first["elo"], first["elo_error"]);
  EXPECT_EQ(Ask("match classic,run.settings=champion.toml random --depth 1 --games 2")["engines"][0]
                                                                                      ["version"],
            first["version"]);
  std::set<std::string> openings;
  for (const char* step : {"selfplay_job", "test_job", "match_job"}) {
    const std::string book = Run("job export --book " + first[step].dump());
    for (const std::string_view line : Words(book, "\n"))
      EXPECT_TRUE(openings.emplace(line).second);
  }
  EXPECT_EQ(openings.size(), 600);
  EXPECT_EQ(Ask(ReproducingLine("2"))["champion_version"], job["champion_version"]);
}

TEST_F(Evolve, WithNoPromotionTheOutputIsTheFirstChampion) {
  const Json job =
      Ask("evolve classic --depth 1 --generations 1 --positions 3000 --max-games 2 --seed 1 "
          "--output champion.toml");
  ASSERT_EQ(job["champion"], 0);
  const Json match = Ask("match classic,run.settings=champion.toml random --depth 1 --games 2");
  EXPECT_EQ(match["engines"][0]["version"], job["engines"][0]["version"]);
}

}  // namespace
}  // namespace leitai::test
