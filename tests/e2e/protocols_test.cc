// The corners of the protocols, and what engines' reports mean.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

class Protocols : public EndToEnd {
 protected:
  // The scripted engine with these quirks, as one word of shell.
  static std::string Scripted(const std::string& protocol, const std::vector<std::string>& quirks,
                              const std::string& pairs = "") {
    std::string text = fmt::format("{},name=scripted,proto={},arg={},arg=inner={}",
                                   SourcePath("tests/fakes/scripted_engine.py").string(), protocol,
                                   protocol, BuiltPath("leitai-xiangqi").string());
    for (const std::string& quirk : quirks) text += ",arg=" + quirk;
    return ShellWord(text + pairs);
  }

  // Plays two short games without a forfeit, and gives their PGN. Some seeds would end in a mate.
  std::string Play(const std::string& engine, const std::string& flags) const {
    const Json job = Ask("match " + engine + " random --games 2 --max-plies 12 --seed 1 " + flags);
    EXPECT_EQ(job["endings"], Json({{"max_plies", 2}})) << job["warnings"];
    return Run("job export");
  }
};

TEST_F(Protocols, LimitsThatAnEngineDoesNotKeepTogetherAreRefused) {
  const std::string engine = Scripted("ucci", {"first_limit", "info=info depth 1 nodes 9"});
  Play(engine, "--depth 3 --tc 60 --startup-timeout 2s");
  EXPECT_THAT(Run("job show"), HasSubstr("ended a trial search well within it"));
  for (const std::string other : {"--tc 2+0.02", "--nodes 20000"}) {
    EXPECT_THAT(
        Run(fmt::format("match {} classic --depth 20 --startup-timeout 2s {}", engine, other), 4),
        HasSubstr("alone, but not beside its others"));
  }
}

TEST_F(Protocols, ABoundIsAScoreOnlyIfThereIsNoOther) {
  EXPECT_THAT(
      Play(Scripted("uci", {"info=info depth 1 score cp 25|info depth 2 score mate 10 lowerbound"}),
           "--depth 2"),
      testing::AllOf(HasSubstr("{+0.25/1 "), Not(HasSubstr("M19"))));
  EXPECT_THAT(Play(Scripted("uci", {"info=info depth 2 score cp 70 upperbound"}), "--depth 2"),
              HasSubstr("{+0.70/2 "));
}

TEST_F(Protocols, APlainNumberNearAnEnginesWinIsAMate) {
  for (const auto& [score, comment] : std::map<std::string, std::string>{{"9995", "+M5"},
                                                                         {"-9996", "-M4"},
                                                                         {"15999", "+M1"},
                                                                         {"7999", "+M1"},
                                                                         {"9000", "+90.00"}}) {
    EXPECT_THAT(Play(Scripted("ucci", {"info=info depth 2 score " + score}), "--depth 2"),
                HasSubstr("{" + comment + "/2 "));
  }
}

TEST_F(Protocols, ALeagueEngineThatKnowsOnlyGoTimePlaysOnAnIncrementAlone) {
  EXPECT_THAT(Play(Scripted("ucci", {"league"}), "--tc 0+0.5 --margin 5s"), HasSubstr("0.5+0.5"));
}

TEST_F(Protocols, XboardKeepsToReuseAndCountsNodesAsTime) {
  const std::string pgn = Play(Scripted("xboard", {}), "--nodes 777 --concurrency 1");
  EXPECT_THAT(pgn, testing::AllOf(HasSubstr("{+0.25/1 "), Not(HasSubstr("+9.00"))));
  EXPECT_THAT(Games()[0]["nodes"].dump(), HasSubstr("777"));
  Play("sjaakii,proto=xboard", "--nodes 20000");
  EXPECT_THAT(Run("match sjaakii,proto=xboard random --nodes 2000 --tc 1", 4), HasSubstr("both"));
}

TEST_F(Protocols, AnEngineThatRunsPastANodeLimitNeedNotStopAtTheSameNodeEachTime) {
  // The change comes at each step of the examination in turn.
  for (int starts = 0; starts < 5; ++starts) {
    const std::string file = scratch_.Write("starts", std::string(starts, '.'));
    Play(Scripted("xboard", {"late=" + file}), "--nodes 20000");
  }
}

TEST_F(Protocols, AnEnginesOwnRulesAreSetToTheJobsUnlessTheUserSetThem) {
  const std::string heard = scratch_.Path("heard");
  const std::vector<std::string> quirks = {
      "heard=" + heard,
      "options=option name Repetition Rule type combo default ChineseRule var AsianRule var "
      "ChineseRule var AllowChase|option name Rule60MaxPly type spin default 120 min 1 max 150"};
  const auto last = [&](const std::string& option) {
    const std::string text = Must(ReadFile(heard, kMebibyte));
    const std::string rest = text.substr(text.rfind(option + " value ") + option.size() + 7);
    return rest.substr(0, rest.find('\n'));
  };
  Play(Scripted("uci", quirks), "--depth 1 --no-capture-plies 100");
  EXPECT_EQ(last("Repetition Rule"), "AsianRule");
  EXPECT_EQ(last("Rule60MaxPly"), "100");
  Play(Scripted("uci", quirks, ",Rule60MaxPly=80"), "--depth 1 --chase off");
  EXPECT_EQ(last("Repetition Rule"), "AllowChase");
  EXPECT_EQ(last("Rule60MaxPly"), "80");
}

TEST_F(Protocols, ASettingThatTheEngineComplainsOfFailsTheJob) {
  const std::string engine = Fake("complains", ",thread_num=1");
  EXPECT_THAT(Run("tune " + Fake("complains") + " --game gomoku --depth 1 --param bogus=1..9", 4),
              HasSubstr("does not take its setting 'bogus': it said 'MESSAGE Unknown Info"));
  Run("match " + engine + " random --game gomoku --depth 1 --games 2");
}

TEST_F(Protocols, ATuningStartsFromTheAnnouncedDefaultAndSaysIfNothingMadeADifference) {
  const Json job =
      Ask("tune " + Scripted("uci", {"options=option name Aim type spin default 17 min 0 max 99"}) +
          " --depth 1 --games 8 --max-plies 12 --param aim=0..99");
  EXPECT_EQ(job["parameters"][0]["start"], 17);
  EXPECT_THAT(job["warnings"].dump(),
              testing::AllOf(HasSubstr("made no difference"), Not(HasSubstr("middle"))));
}

}  // namespace
}  // namespace leitai::test
