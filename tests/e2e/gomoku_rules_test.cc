// Gomoku's rules, between Leitai and programs.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

using GomokuRules = EndToEnd;

TEST_F(GomokuRules, OurProgramPlaysCaroAndItsRecordsKeepTheRule) {
  for (const std::string rule : {"caro", "caro6"}) {
    const Json job = Ask("match pbrain-leitai runs --depth 3 --games 6 --seed 1 --rule " + rule);
    EXPECT_EQ(job["standings"][0]["name"], "pbrain-leitai");
    const Json first = Games()[0];
    for (const std::string format : {"pgn", "sgf"}) {
      Run("job export --output games." + format);
      EXPECT_EQ(Ask("judge games." + format)["games"][0]["result"], first["result"]) << format;
    }
  }
  // Black makes a five between two of White's stones, and then a six.
  const std::string moves = "d8 c8 e8 i8 f8 a1 g8 a3 h8 a5 b2 a7 c2 a9 d2 a11 f2 a13 g2 a15 e2";
  for (const auto& [rule, result] : std::map<std::string, std::string>{{"8", "1-0"}, {"9", "*"}}) {
    std::string record = "(;GM[4]SZ[15]RU[" + rule + "]";
    for (const std::string_view move : Words(moves)) {
      const bool is_black = std::ranges::count(record, ';') % 2 == 1;
      record += fmt::format(";{}[{}{:c}]", is_black ? 'B' : 'W', move[0],
                            'a' + static_cast<int>(*ToInt(move.substr(1))) - 1);
    }
    EXPECT_EQ(Ask("judge " + scratch_.Write("one.sgf", record + ")"))["result"], result);
  }
}

TEST_F(GomokuRules, AnEngineThatPlaysAnotherRuleIsAnErrorWhetherOrNotItComplains) {
  const auto always = [&](const std::string& name, const std::string& number,
                          const std::string& more = "") {
    return scratch_.WriteScript(
        name,
        fmt::format("{}sed -u 's/^INFO rule .*/INFO rule {}/' | pbrain-leitai", more, number));
  };
  const auto play = [&](const std::string& engine, const std::string& rule, int status) {
    return Run(fmt::format("match {} runs --depth 2 --games 2 --rule {}", engine, rule), status);
  };
  const std::string freestyle = always("free", "0");
  for (const char* rule : {"standard", "renju", "caro", "caro6"})
    EXPECT_THAT(play(freestyle, rule, 4), HasSubstr("does not know the rules of this job")) << rule;
  EXPECT_THAT(play(always("exact", "1"), "renju", 4), HasSubstr("forbidden double four"));
  EXPECT_THAT(play(always("exact", "1"), "caro", 4), HasSubstr("blocked at both ends"));
  EXPECT_THAT(play(always("loud", "0", "echo 'ERROR Unknown rule'\n"), "caro", 4),
              HasSubstr("does not know the rule caro"));
  play(freestyle, "freestyle", 0);
  for (const char* rule : {"standard", "renju", "caro", "caro6"})
    play("pbrain-leitai,arg=random", rule, 0);
}

}  // namespace

}  // namespace leitai::test
