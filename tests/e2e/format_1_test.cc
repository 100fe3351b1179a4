// Jobs with programs that were begun before versions existed go on. Their data folder was made with
// the engine in /mnt/engine, and lacks only the copy of Python that the third job stored.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class Format1 : public VersionsTest {
 protected:
  Format1() {
    std::filesystem::copy(SourcePath("tests/data/begun-in-format-1"), scratch_.Path("data"),
                          std::filesystem::copy_options::recursive);
    const std::string script = Ask("job show 1")["engines"][0]["sha256"];
    Script(
        fmt::format("mkdir -p mnt/engine; install data/files/{} mnt/engine/tiny.py; "
                    "printf sharp >mnt/engine/style.txt",
                    script));
  }

  Json AskWithMount(const std::string& arguments, int status = 0) const {
    Command command(scratch_,
                    "unshare -rm sh -c " +
                        ShellWord("mount --bind mnt /mnt && exec leitai " + arguments + " --json"));
    EXPECT_EQ(command.Wait(), status) << command.err();
    return Json::parse(command.out());
  }
};

TEST_F(Format1, AJobWithAProgramResumesWithTheGamesOfAnUnbrokenOne) {
  const Json whole = Play("mnt/engine/tiny.py,restart=on", " --games 60");
  for (const std::string id : {"1", "2", "3", "4"}) {
    ASSERT_EQ(Ask("job show " + id)["state"], "interrupted");
    EXPECT_EQ(Moves(AskWithMount("job resume " + id)), Moves(whole)) << id;
  }
  EXPECT_EQ(VersionOf(Ask("job show 1")), VersionOf(whole));
}

TEST_F(Format1, SuchAJobResumesOnAConfinedWorkerThatHasItsFiles) {
  const Json whole = Play("mnt/engine/tiny.py,restart=on", " --games 60");
  StartCoordinator();
  const Command worker(scratch_,
                       "unshare -rm sh -c 'mount --bind mnt /mnt && exec leitai worker "
                       "--allow-programs" +
                           There() + "'");
  for (const std::string id : {"1", "2", "3", "4"})
    EXPECT_EQ(Moves(Ask("job resume " + id + There())), Moves(whole)) << id;
}

TEST_F(Format1, AFileThatTheJobDidNotStoreIsHeldToWhatItWasWhenTheJobResumed) {
  scratch_.Write("mnt/engine/tiny.py", "rebuilt");
  EXPECT_EQ(AskWithMount("job resume 1")["games"], 60);
  scratch_.Write("mnt/engine/style.txt", "edited");
  std::filesystem::remove_all(scratch_.Path("data/cache"));
  EXPECT_THAT(AskWithMount("job extend 1 --games 2", 4)["error"].dump(),
              HasSubstr("/mnt/engine/style.txt, which was not sent with the job"));
}

}  // namespace
}  // namespace leitai::test
