// Every game is played from a checked copy of the stored version, on a worker that shows it sound.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class Copies : public VersionsTest {
 protected:
  // The job's warnings, once one of them has this text.
  std::string AwaitWarning(const std::string& text) const {
    std::string warnings;
    EXPECT_TRUE(Eventually([&] {
      warnings = Ask("job show" + There())["warnings"].dump();
      return warnings.find(text) != std::string::npos;
    })) << warnings;
    return warnings;
  }

  Command StartWorkerWith(const std::string& variable, const std::string& name) const {
    return {scratch_, fmt::format("env {} leitai worker --slots 1 --allow-programs --name {} "
                                  "--pass-env {}{}",
                                  variable, name, variable.substr(0, variable.find('=')), There())};
  }
};

TEST_F(Copies, WhatAnEngineLearnsReachesNoLaterGameNoCacheAndNotItsOwnFolder) {
  WriteTiny("plain", "sharp");
  const std::vector<std::string> expected = Moves(Play("plain/tiny.py"));
  for (const std::string learnt : {"style.txt", "learnt.txt", "~/learner/learnt.txt"}) {
    const std::string tiny = WriteTiny("learner", "sharp");
    const std::string file = fmt::format("pathlib.Path('{}').expanduser()", learnt);
    std::string text = Must(ReadFile(tiny, kMebibyte));
    const auto add_after = [&](const std::string& line, const std::string& more) {
      text.insert(text.find(line) + line.size(), "\n            " + more);
    };
    add_after("stones.clear()",
              fmt::format("style = read_style() + 'x' * ({0}.exists() and 'z' in {0}.read_text())",
                          file));
    add_after("stones.add(move)", fmt::format("len(stones) > 7 and {}.open('a').write('z')", file));
    scratch_.Write("learner/tiny.py", text);
    for (const std::string engine :
         {"learner/tiny.py", "tiny.py,dir=learner", "tiny.py,dir=learner"})
      EXPECT_EQ(Moves(Play(engine, " --concurrency 1")), expected) << learnt << " " << engine;
    EXPECT_EQ(Script("cd learner; ls; cat style.txt"), "style.txt\ntiny.py\nsharp");
  }
}

TEST_F(Copies, AnEngineThatOnlyWritesALogKeepsItsProcess) {
  const std::string pids = scratch_.Path("pids");
  scratch_.WriteScript("src/run", "exec fake_engine heard=log pids=" + pids);
  const auto starts = [&](int games) {
    std::filesystem::remove(pids);
    Run(fmt::format("match src/run random --depth 1 --concurrency 1 --games {}", games));
    return Command::PidsIn(pids).size();
  };
  EXPECT_EQ(starts(10), starts(2));
}

TEST_F(Copies, ANetworkThatIsDamagedInTheCacheIsFetchedAgain) {
  WriteTiny("src", "a network");
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs --cache cache");
  for (const std::string engine : {"src/tiny.py", "tiny.py,dir=src"}) {
    const std::vector<std::string> expected = Moves(Play(engine, There()));
    for (const std::string damage : {"truncate -s 3", "rm"}) {
      Script("grep -rlx 'a network' cache --exclude-dir running | xargs " + damage);
      EXPECT_EQ(Moves(Play(engine, There())), expected) << engine << " " << damage;
    }
  }
}

TEST_F(Copies, AJobResumesWithItsStoredVersionWhateverBecameOfTheFiles) {
  WriteTiny("src", "sharp");
  Command run = Start(std::string("match src/tiny.py,restart=on") + kTerms + " --games 200");
  AwaitGames();
  Script("sed -i s/plain/rebuilt/ src/tiny.py; echo other >src/style.txt");
  AwaitGames(AwaitGames() + 4);
  run.Signal(SIGINT);
  ASSERT_EQ(run.Wait(), 130);
  std::filesystem::remove_all(scratch_.Path("data/cache"));
  const Json resumed = Ask("job resume 1");
  WriteTiny("src", "sharp");
  EXPECT_EQ(Moves(resumed), Moves(Play("src/tiny.py", " --games 200")));
}

TEST_F(Copies, TheEngineBehindAWrappersAbsolutePathIsTheStoredOne) {
  scratch_.WriteScript("run", "exec " + WriteTiny("far/away", "sharp"));
  const Json whole = Play("./run", " --games 8");
  Play("./run");
  Script("sed -i s/plain/rebuilt/ far/away/tiny.py; rm far/away/style.txt");
  EXPECT_EQ(Moves(Ask("job extend 2 --games 4")), Moves(whole));
}

TEST_F(Copies, AJudgeOfOpeningsFindsItsFiles) {
  scratch_.Write("src/net", "");
  scratch_.WriteScript("src/run", "exec fake_engine needs=net");
  Run("openings generate src/run --count 10 --concurrency 2 --output book.txt");
  EXPECT_THAT(Run("openings check book.txt"), HasSubstr("10 distinct"));
  EXPECT_EQ(Ask("analyze src/run --depth 2")["score"], 17);
  EXPECT_EQ(Ask("engines check src/run")["ok"], true);
}

TEST_F(Copies, TheProtocolIsDetectedOnceAndNotByEachWorker) {
  StartCoordinator();
  const std::string heard = scratch_.Path("heard");
  Run("match random --depth 1 --games 4 --max-plies 20 --detach " +
      Fake("only=ucci heard=" + heard) + There());
  EXPECT_THAT(Must(ReadFile(heard, kMebibyte)), testing::StartsWith("uci\n"));
  std::filesystem::remove(heard);
  const Command worker = StartWorker("--allow-programs --unconfined");  // It writes `heard`.
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 4);
  EXPECT_THAT("\n" + Must(ReadFile(heard, kMebibyte)), Not(HasSubstr("\nuci\n")));
}

TEST_F(Copies, AWorkerOnWhichItStartsOrSearchesOtherwiseDeclinesAndTheReportSaysWhy) {
  WriteTiny("src", "");
  scratch_.WriteScript("src/run",
                       "echo \"MESSAGE loaded ${NET:-net} in $(date +%N) ms\"\n"
                       "echo \"MESSAGE using ${CORES:-1} cores\"\n"
                       "echo $STYLE >style.txt; exec ./tiny.py");
  StartCoordinator();
  Play("src/run", " --detach" + There());
  const Command starts = StartWorkerWith("NET=nothing", "starts");
  // The worker's own variables are given by name, since their values may be secrets.
  EXPECT_THAT(AwaitWarning("worker starts declined"),
              testing::ContainsRegex("says 'loaded \\$NET in [0-9]* ms' and not 'loaded net in"));
  const Command searches = StartWorkerWith("STYLE=odd", "searches");
  EXPECT_THAT(AwaitWarning("worker searches declined"), HasSubstr("in a short search"));
  const Command larger = StartWorkerWith("CORES=64", "larger");
  Run("job watch 1" + There());
  for (const Json& game : Games("1")) EXPECT_EQ(game["worker"], "larger");
}

TEST_F(Copies, AnEngineThatIsNotRepeatablePlaysOnEveryWorker) {
  WriteTiny("src", "");
  scratch_.WriteScript("src/run", "echo MESSAGE seed $$; echo $$ >style.txt; exec ./tiny.py");
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  const Json job = Play("src/run", There());
  EXPECT_EQ(job["games"], 4);
  EXPECT_THAT(job["warnings"].dump(), Not(HasSubstr("declined")));
}

TEST_F(Copies, AProgramThatStartsOnlyOnTheWorkersIsExaminedByTheFirstOfThem) {
  WriteTiny("src", "");
  scratch_.WriteScript("src/run", "echo ${GPU:?} >style.txt; exec ./tiny.py");
  StartCoordinator();
  const Json sent = Play("run,dir=src", " --detach" + There());
  EXPECT_THAT(sent["warnings"].dump(), HasSubstr("left to the workers"));
  {
    const Command first = StartWorkerWith("GPU=one", "first");
    Run("job watch 1" + There());
  }
  coordinator_.reset();
  StartCoordinator();
  const Command second = StartWorkerWith("GPU=other", "second");
  Run("job extend 1 --games 4 --detach" + There());
  EXPECT_THAT(AwaitWarning("worker second declined"), HasSubstr("in a short search"));
}

TEST_F(Copies, WhatEachMachineProvidesMustBeThereAndInASandboxBeAllowed) {
  const std::string table = scratch_.Write("tables/three", "sharp");
  WriteTiny("src", "");
  scratch_.WriteScript("src/run", "cat " + table + " >style.txt; exec ./tiny.py");
  StartCoordinator();
  const Json job = Play("src/run,run.provided=tables/three", " --detach" + There());
  EXPECT_THAT(FileNames(job), ElementsAre("run", "tiny.py"));
  const Command blind = StartBlindWorker("tables", "--name blind");
  EXPECT_THAT(AwaitWarning("worker blind declined"), HasSubstr("must provide " + table));
  const Command closed = StartWorker("--allow-programs --sandbox --name closed");
  EXPECT_THAT(AwaitWarning("worker closed declined"), HasSubstr("--provide " + table));
  const Command open = StartWorker("--allow-programs --sandbox --provide tables");
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 4);
}

}  // namespace
}  // namespace leitai::test
