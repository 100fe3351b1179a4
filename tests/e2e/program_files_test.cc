// All that a program reads is found with no flag, is part of its version, and reaches every worker.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class ProgramFiles : public VersionsTest {
 protected:
  void BuildJar(const std::string& folder) const {
    scratch_.Write(folder + "/start.txt", "40");
    Script(fmt::format("javac -d classes {}; jar cfe {}/e.jar Tiny -C classes .",
                       SourcePath("tests/fakes/Tiny.java").string(), folder));
  }

  // The tiny engine, behind a script that reads one more file.
  std::string WriteReader(const std::string& file) const {
    WriteTiny("own", "");
    scratch_.WriteScript("own/run", fmt::format("cat {} >style.txt; exec ./tiny.py", file));
    return "own/run";
  }
};

TEST_F(ProgramFiles, AFileBesideTheProgramReachesAWorkerThatCannotSeeItsFolder) {
  WriteTiny("src/named", "sharp");
  WriteTiny("src/unnamed", "sharp");
  WriteTiny("src/bare", "");
  const std::vector<std::string> with_file = Moves(Play("src/named/tiny.py,dir=src/named"));
  ASSERT_NE(Moves(Play("src/bare/tiny.py")), with_file);
  StartCoordinator();
  const Command worker = StartBlindWorker("src");
  const Json job = Play("src/unnamed/tiny.py", There());
  EXPECT_EQ(Moves(job), with_file);
  EXPECT_EQ(VersionOf(job), VersionOf(Ask("job show 1")));
  EXPECT_THAT(Run("job show"), HasSubstr("Files of tiny.py: style.txt"));
}

TEST_F(ProgramFiles, AScriptThatIsEditedAfterItsInterpreterWasNamedStillPlaysAsItWas) {
  const std::string engine = "/usr/bin/python3,arg=" + WriteTiny("src", "sharp");
  const Json whole = Play(engine, " --games 8");
  const Json half = Play(engine);
  Script("sed -i s/plain/edited/ src/tiny.py");
  EXPECT_EQ(Moves(Ask("job extend 2 --games 4")), Moves(whole));
  EXPECT_THAT(FileNames(half), ElementsAre("tiny.py", "style.txt"));
  EXPECT_NE(VersionOf(Play(engine)), VersionOf(half));
}

TEST_F(ProgramFiles, ScriptJarAndWrapperEnginesPlayInASandboxAsTheyDoAtHome) {
  const std::string tiny = WriteTiny("src/py", "sharp");
  BuildJar("src/jar");
  scratch_.WriteScript("src/py/relative", "exec \"$(dirname \"$0\")/tiny.py\"");
  scratch_.WriteScript("src/py/absolute", "exec python3 " + tiny);
  scratch_.WriteScript("src/py/entering", "cd ~/src/py && exec ./tiny.py");
  scratch_.WriteScript("src/on_path", "exec pbrain-leitai patterns");
  const std::vector<std::string> engines = {
      "src/py/tiny.py",
      "python3,arg=src/py/tiny.py",
      "src/py/tiny.py,run.via=python3 -u",
      "java,arg=-jar,arg=e.jar,dir=src/jar",
      "src/jar/e.jar,run.via=java -jar",
      "src/py/relative",
      "src/py/absolute",
      "src/py/entering",
      "src/on_path,file=" + BuiltPath("pbrain-leitai").string()};
  std::vector<Json> local;
  for (const std::string& engine : engines) local.push_back(Play(engine, " --concurrency 1"));
  EXPECT_EQ(VersionOf(local[3]), VersionOf(local[4]));
  StartCoordinator();
  std::vector<Json> sent;
  for (const std::string& engine : engines) sent.push_back(Play(engine, " --detach" + There()));
  std::filesystem::remove_all(scratch_.Path("src"));
  const Command worker(scratch_, fmt::format("env PATH=/usr/bin:/bin {} worker --sandbox --slots 1 "
                                             "--allow-programs --cache sandbox-cache{}",
                                             BuiltPath("leitai").string(), There()));
  for (size_t i = 0; i < engines.size(); ++i) {
    const Json job = Ask("job watch " + sent[i]["id"].dump() + There());
    EXPECT_EQ(Moves(job), Moves(local[i])) << engines[i];
    EXPECT_EQ(VersionOf(job), VersionOf(local[i])) << engines[i];
  }
}

TEST_F(ProgramFiles, ItsOwnLibrariesTravelAndTheSystemsDoNot) {
  WriteTiny("src", "");
  scratch_.Write("style.cc", "const char* Style() { return \"linked\"; }");
  scratch_.Write("main.cc", R"(#include <cstdio>
#include <unistd.h>
const char* Style();
int main() {
  FILE* file = fopen("style.txt", "w");
  fputs(Style(), file);
  fclose(file);
  return execl("./tiny.py", "tiny.py", nullptr);
})");
  // As CMake links it: by the library's absolute folder, and through a link.
  Script(
      R"(mkdir src/lib; g++ -shared -fPIC style.cc -Wl,-soname,libstyle.so.1 -o src/lib/libstyle.so.1.2
            ln -s libstyle.so.1.2 src/lib/libstyle.so.1
            g++ main.cc src/lib/libstyle.so.1 -Wl,-rpath,$PWD/src/lib -o src/engine)");
  const Json local = Play("src/engine");
  EXPECT_THAT(FileNames(local), ElementsAre("engine", "libstyle.so.1.2", "tiny.py"));
  StartCoordinator();
  const Command worker = StartBlindWorker("src");
  EXPECT_EQ(Moves(Play("src/engine", There())), Moves(local));
}

TEST_F(ProgramFiles, ModulesAreFoundAndNeitherTheirCacheNorTheirEnvironmentIs) {
  WriteTiny("src/package", "sharp");
  scratch_.Write("src/package/unused.py", "");
  scratch_.Write("src/main.py", "import library\nimport package.tiny\n");
  Script(R"(python3 -m venv --without-pip src/env
            touch "$(echo src/env/lib/python*/site-packages)/library.py")");
  scratch_.WriteScript("src/run", ". env/bin/activate; exec python3 main.py");
  const Json first = Play("src/run");
  EXPECT_THAT(FileNames(first), ElementsAre("run", "main.py", "style.txt", "tiny.py"));
  Script("cd src; ./run </dev/null; test -d package/__pycache__");
  EXPECT_EQ(VersionOf(Play("src/run")), VersionOf(first));
}

TEST_F(ProgramFiles, AProgramThatIsALinkFindsTheFilesBesideItsTarget) {
  WriteTiny("project", "sharp");
  scratch_.WriteScript("project/run", "exec \"$(dirname \"$(readlink -f \"$0\")\")/tiny.py\"");
  Script("mkdir bin; ln -s ../project/run bin/engine");
  const Json direct = Play("project/run");
  StartCoordinator();
  const Command worker = StartBlindWorker("project");
  EXPECT_EQ(Moves(Play("bin/engine", There())), Moves(direct));
}

TEST_F(ProgramFiles, AFileFromOutsideItsFolderLeavesTheMachineOnlyIfItIsNamed) {
  const std::string secret = scratch_.Write("private/key", "a secret");
  Script("mkdir own; ln -s ../private/key own/link");
  StartCoordinator();
  for (const std::string& path : {secret, std::string("../private/key"), std::string("link")}) {
    EXPECT_THAT(Run("match " + WriteReader(path) + kTerms + There(), 2),
                HasSubstr("Add file=" + secret + " "));
  }
  EXPECT_EQ(Shell("grep -rl 'a secret' data"), "");
  const Json local = Play(WriteReader(secret), " --data local");
  EXPECT_THAT(FileNames(local), testing::Contains("key"));
  const Command worker = StartBlindWorker("private");
  const Json sent = Play("own/run,file=private/key", There());
  EXPECT_EQ(Moves(sent), Moves(local, " --data local"));
  EXPECT_EQ(VersionOf(sent), VersionOf(local));
}

TEST_F(ProgramFiles, AnUnnamedFileOfALocalJobDoesNotReachAFleetOnTheSameDataFolder) {
  const std::string secret = scratch_.Write("private/key", "a secret");
  const Json local = Play(WriteReader(secret));
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  const std::string again = ReproducingLine("1");
  for (const std::string& command : {std::string("job extend 1 --games 2"), again})
    EXPECT_THAT(Run(command + There(), 2), HasSubstr("Add file=" + secret));
  std::filesystem::remove(secret);
  EXPECT_EQ(
      Moves(Play(fmt::format("own/run,run.version={},file={}", VersionOf(local), secret), There())),
      Moves(local));
}

TEST_F(ProgramFiles, AFileWhoseNameIsNotTextTravelsInItsFolder) {
  scratch_.Write("own/\xC6\xE5", "sharp");
  EXPECT_THAT(Run("match " + WriteReader("\xC6\xE5") + kTerms, 2), HasSubstr("dir="));
  EXPECT_EQ(Play("run,dir=own")["games"], 4);
}

TEST_F(ProgramFiles, AProgramInTheHomeFolderDoesNotOwnTheHiddenFilesThere) {
  WriteTiny(".", "");
  scratch_.Write(".ssh/id", "a secret");
  scratch_.WriteScript("run", "cat ~/.ssh/id >style.txt; exec ./tiny.py");
  StartCoordinator();
  EXPECT_THAT(Run(std::string("match ./run") + kTerms + There(), 2), HasSubstr(".ssh/id"));
}

TEST_F(ProgramFiles, AFolderTravelsWithoutTheDataFolderInIt) {
  WriteTiny("src", "sharp");
  const Json first = Play("tiny.py,dir=src", " --data src/results");
  const Json second = Play("tiny.py,dir=src", " --data src/results");
  EXPECT_THAT(FileNames(second), ElementsAre("tiny.py", "style.txt"));
  EXPECT_EQ(VersionOf(second), VersionOf(first));
}

TEST_F(ProgramFiles, PathsInArgumentsVariablesAndSettingsLeadToTheCopy) {
  const std::string book = scratch_.Write("src/elsewhere/book", "named by an argument");
  const std::string net = scratch_.Write("src/elsewhere/net", "named by a setting, and not read");
  const std::string script = scratch_.Write("src/elsewhere/play.sh", "exec fake_engine \"$@\"");
  scratch_.Write("src/above", "found by its place, and beside the program");
  scratch_.WriteScript("src/bin/run", "test -f ../above -a -f above && exec sh \"$SCRIPT\" \"$@\"");
  const std::string heard = scratch_.Write("heard", "a log that it only writes\n");
  StartCoordinator();
  const Command worker = StartBlindWorker("src", "--unconfined");  // It writes `heard`.
  const Json job = Ask(fmt::format(
      "match src/bin/run,file=src/above,arg=needs={},arg=heard={},Net={},env=SCRIPT={}{} random "
      "--depth 2 --games 2{}",
      book, heard, net, script, WithFakeEngine(), There()));
  EXPECT_EQ(job["games"], 2);
  EXPECT_THAT(FileNames(job), testing::UnorderedElementsAre("run", "above", "book", "net",
                                                            "play.sh", "fake_engine"));
  EXPECT_THAT(Must(ReadFile(heard, kMebibyte)),
              testing::ContainsRegex("value /[^\n]*blind-cache[^\n]*/net\n"));
}

TEST_F(ProgramFiles, AFileThatItWantsOnlyLaterInAGameFailsTheJobByName) {
  const std::string table = scratch_.Write("src/tables/late", "");
  WriteTiny("src", "");
  Script(
      R"(sed -i 's|^            free = |            style += "x" * (len(stones) > 8 and pathlib.Path("tables/late").exists())\n&|' src/tiny.py)");
  const Json job = Ask(std::string("match src/tiny.py") + kTerms, 4);
  EXPECT_THAT(job["error"].dump(), HasSubstr("file=" + table));
  EXPECT_EQ(job["games"], 0);
  EXPECT_EQ(Play("src/tiny.py,file=" + table)["games"], 4);
}

TEST_F(ProgramFiles, AFileThatCannotTravelIsAnErrorWithTheWayOut) {
  WriteTiny("src", "");
  scratch_.WriteScript("src/run", "head -c 5 net >style.txt; exec ./tiny.py");
  const std::string net = scratch_.Write("src/net", "version https://git-lfs.github.com/spec/v1\n");
  for (const std::string engine : {"src/run", "src/run,dir=src", "src/tiny.py,file.Net=src/net"}) {
    EXPECT_THAT(Run("match " + engine + kTerms, 2),
                testing::ContainsRegex("src/net, which is a Git LFS pointer.*git lfs pull"));
  }
  scratch_.Write("src/net", "sharp");
  std::filesystem::resize_file(net, uint64_t{5} << 30);
  for (const std::string engine : {"src/run", "src/run,dir=src", "src/tiny.py,file.Net=src/net"}) {
    EXPECT_THAT(Run("match " + engine + kTerms, 2), testing::ContainsRegex("net.*run.provided="));
  }
  WriteTiny("plain", "sharp");
  const std::vector<std::string> expected = Moves(Play("plain/tiny.py"));
  EXPECT_EQ(Moves(Play("src/run,run.provided=src/net")), expected);
  EXPECT_EQ(Moves(Play("src/run,dir=src,run.provided=src/net")), expected);
}

TEST_F(ProgramFiles, WhereTracingIsForbiddenAFolderMustBeNamedAndThenPlays) {
  WriteTiny("src", "sharp");
  // A process that is traced already cannot be traced by Leitai.
  const std::string traced = "strace -f -o /dev/null -e trace=none leitai match ";
  EXPECT_THAT(Shell(traced + "src/tiny.py" + kTerms), HasSubstr("name its folder with dir="));
  Shell(traced + "tiny.py,dir=src" + kTerms);
  EXPECT_EQ(Moves(Ask("job show 1")), Moves(Play("src/tiny.py")));
}

}  // namespace
}  // namespace leitai::test
