// Training `neural`, and playing with the files that this makes.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Networks : public EndToEnd {
 protected:
  // Job 1 has the games, and job 2 has made net.bin of them.
  Json TrainOne(const std::string& game = "gomoku") const {
    Run("selfplay modern --depth 2 --games 60 --max-plies 150 --seed 1 --game " + game);
    return Ask("fit --engine neural,network=untrained --held-out 20% --output net.bin");
  }
  static std::string Match(const std::string& engine) {
    return fmt::format("match --game gomoku {},name=a modern --depth 3 --games 6 --seed 1", engine);
  }
};

TEST_F(Networks, AFittedOneIsAVersionWhoseFileTravelsAndIsKept) {
  const Json fit = TrainOne();
  EXPECT_EQ(fit["engine"], "neural,network=net.bin");
  EXPECT_LT(fit["training"]["loss_after"], fit["training"]["loss_before"]);
  EXPECT_GT(fit["held_out"]["positions"], 0);
  Run("job report 2 --output again.bin");
  EXPECT_EQ(Shell("cmp net.bin again.bin"), "");

  const auto version = [](const Json& job) { return job["engines"][0]["version"]; };
  const Json local = Ask(Match("neural,network=net.bin"));
  const std::vector<Json> games = ReproducibleGames("3");
  EXPECT_EQ(version(Ask(Match("neural,network=again.bin"))), version(local));
  EXPECT_NE(version(Ask(Match("neural"))), version(local));
  EXPECT_NE(ReproducibleGames("5")[0]["scores"], games[0]["scores"]);
  scratch_.Write("settings.toml", "network = \"net.bin\"\n");
  EXPECT_EQ(version(Ask(Match("neural,run.settings=settings.toml"))), version(local));

  // The file that was played is the one that is played again, whatever is at its path by then.
  Run("job delete 2");
  Run("job delete 4");
  Shell("sh -c 'echo other >net.bin; rm again.bin'");
  StartCoordinator();
  const Command worker(scratch_,
                       "env LEITAI_CPU=portable leitai worker --slots 1 --cache elsewhere "
                       "--token-file data/worker.token" +
                           There());
  for (const std::string& again : {ReproducingLine("3"), std::string("job rerun 3")})
    EXPECT_EQ(ReproducibleGames(Ask(again + There())["id"].dump()), games) << again;
  EXPECT_THAT(Run(ReproducingLine("3") + " --data empty", 2),
              HasSubstr("no job here has stored it"));
}

TEST_F(Networks, ADamagedOrForeignFileIsRefusedByName) {
  TrainOne("xiangqi");
  Shell("sh -c 'head -c 5000 net.bin >cut.bin; echo hello >text.bin'");
  const auto refusal = [&](const std::string& file) {
    return Run(Match("neural,network=" + file), 2);
  };
  EXPECT_THAT(refusal("net.bin"), HasSubstr("net.bin is a network of the design 'xiangqi-1'"));
  EXPECT_THAT(refusal("cut.bin"), HasSubstr("cut.bin is damaged or cut short"));
  EXPECT_THAT(refusal("text.bin"), HasSubstr("text.bin is not a network"));
  EXPECT_THAT(refusal("none.bin"), HasSubstr("none.bin: No such file"));
  // Named by its hash, it is first opened by a worker.
  EXPECT_THAT(Run(Match("neural,network=" + Shell("sha256sum net.bin").substr(0, 64)), 4),
              HasSubstr("is a network of the design 'xiangqi-1'"));
  EXPECT_THAT(Shell("leitai-xiangqi network=cut.bin"), HasSubstr("cut.bin is damaged"));
  EXPECT_THAT(Shell("pbrain-leitai network=net.bin"),
              HasSubstr("net.bin is a network of the design"));
}

TEST_F(Networks, AnalysisAndTheStandaloneProgramPlayWithAFileAsAJobDoes) {
  TrainOne("xiangqi");
  const auto analyzed = [&](const std::string& engine) {
    const Json analysis = Ask("analyze --game xiangqi --depth 5 " + engine);
    return std::pair(analysis["score"], analysis["nodes"]);
  };
  const auto built_in = analyzed("neural,network=net.bin");
  EXPECT_EQ(analyzed("leitai-xiangqi,file.network=net.bin"), built_in);
  EXPECT_NE(analyzed("leitai-xiangqi"), built_in);
  const Json still = Ask("analyze --game xiangqi --depth 0 --moves h2e2 neural");
  double sum = 0;
  for (const Json& term : still["terms"]) sum += term.get<double>();
  EXPECT_TRUE(still["terms"].contains("network"));
  EXPECT_NEAR(sum, still["score"], 5);
}

TEST_F(Networks, EvolveStartsFromGivenGamesAndExportsItsChampion) {
  Run("selfplay modern --game gomoku --depth 2 --games 60 --max-plies 100 --seed 1");
  // Bounds that any sound candidate passes.
  const Json job =
      Ask("evolve neural,network=untrained --game gomoku --depth 2 --max-plies 100 --first-games 1 "
          "--generations 2 --positions 1000 --hidden-units 32 --model logistic --elo0 -400 --elo1 "
          "-200 --match-games 4 "
          "--seed 1 --output champion.bin");
  ASSERT_EQ(job["champion"], 2);
  const Json& generations = job["generations"];
  EXPECT_EQ(generations[0]["selfplay_job"], nullptr);
  const auto shown = [&](const Json& id) { return Ask("job show " + id.dump()); };
  EXPECT_EQ(shown(generations[1]["selfplay_job"])["engines"][0]["version"],
            generations[0]["version"]);
  const auto games_learnt = [&](int generation) {
    const Json fit = shown(generations[generation]["training_job"]);
    return fit["training"]["games"].get<int>() + fit["held_out"]["games"].get<int>();
  };
  EXPECT_EQ(games_learnt(0), 60);
  EXPECT_EQ(games_learnt(1), shown(generations[1]["selfplay_job"])["games"]);
  EXPECT_EQ(Ask(Match("neural,network=champion.bin"))["engines"][0]["version"],
            job["champion_version"]);
  EXPECT_THAT(ReproducingLine("2"), HasSubstr("--first-games 1"));
}

TEST_F(Networks, FitTakesOnlyTheFlagsOfItsMethod) {
  Run("selfplay modern --game gomoku --depth 2 --games 40 --max-plies 100 --seed 1");
  EXPECT_THAT(Run("fit --epochs 2", 2), HasSubstr("are for --engine neural"));
  EXPECT_THAT(Run("fit --engine neural --prior 5", 2), HasSubstr("--prior is for weights"));
  EXPECT_THAT(Run("fit --engine neural --hidden-units 32", 2), HasSubstr("network=untrained"));
  EXPECT_THAT(Run("fit --engine neural --move-order", 2), HasSubstr("neural has no such weights"));
  const Json order = Ask("fit --move-order --output order.toml");
  EXPECT_LT(order["training"]["loss_after"], order["training"]["loss_before"]);
  EXPECT_THAT(Shell("cat order.toml"), AllOf(HasSubstr("\nattack_"), Not(HasSubstr("\nown_"))));
  Run(Match("modern,run.settings=order.toml"));
}

}  // namespace
}  // namespace leitai::test
