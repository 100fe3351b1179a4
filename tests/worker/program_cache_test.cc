#include "worker/agent/program_cache.h"

#include "base/sha256.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

class ProgramCacheTest : public testing::Test {
 protected:
  // A program that exists only at the coordinator.
  v1::Program Remote(char letter) {
    const std::string content(1000, letter);
    files_[Sha256(content)] = content;
    v1::Program program;
    program.mutable_file()->set_path(scratch_.Path("home/engine"));
    program.mutable_file()->set_sha256(Sha256(content));
    return program;
  }

  absl::StatusOr<Installation> Install(const v1::Program& program) {
    return cache_.Install(program, true, nullptr);
  }

  Scratch scratch_;
  std::map<std::string, std::string> files_;
  int fetches_ = 0;
  ProgramCache cache_{scratch_.Path("cache"), 2500,
                      [this](const std::string& hash, const ChunkSink& sink, auto) {
                        ++fetches_;
                        return sink(files_.at(hash));
                      }};
};

TEST_F(ProgramCacheTest, EvictsWhatHasBeenIdleLongestAndNothingInUse) {
  const Installation held = Must(Install(Remote('a')));
  const std::filesystem::path idle = Must(Install(Remote('b'))).program;
  Must(Install(Remote('c')));
  Must(Install(Remote('c')));
  EXPECT_EQ(fetches_, 3);
  const std::filesystem::path newest = Must(Install(Remote('d'))).program;
  EXPECT_TRUE(exists(held.program));
  EXPECT_TRUE(exists(newest));
  EXPECT_FALSE(exists(idle));
}

TEST_F(ProgramCacheTest, RefusesADamagedDownloadAndKeepsNothingOfIt) {
  const v1::Program program = Remote('a');
  files_.begin()->second += "!";
  EXPECT_THAT(ErrorOf(Install(program)), HasSubstr("damaged"));
  EXPECT_EQ(Must(ReadFile(Must(Install(Remote('a'))).program, kMebibyte)).size(), 1000);
}

TEST_F(ProgramCacheTest, RunsTheOriginalUntilItChangesAndThenACopyWithItsNeighbours) {
  const v1::Program program = Remote('a');
  scratch_.Write("home/config", "settings");
  const std::string original = scratch_.Write("home/engine", std::string(1000, 'a'));
  EXPECT_EQ(Must(Install(program)).program, original);
  scratch_.Write("home/engine", "rebuilt");
  const Installation copy = Must(Install(program));
  EXPECT_EQ(Must(Sha256OfFile(copy.program)), program.file().sha256());
  EXPECT_EQ(Must(ReadFile(copy.folder / "config", 100)), "settings");
}

TEST_F(ProgramCacheTest, ACopyFindsWhatIsAboveTheOriginalAndPinnedFilesStayPinned) {
  v1::Program program = Remote('a');
  program.mutable_file()->set_path(scratch_.Path("repo/build/release/engine"));
  *program.add_files() = Remote('b').file();
  program.mutable_files(0)->set_path(scratch_.Write("repo/nets/pinned", "retrained"));
  scratch_.Write("repo/nets/other", "as it is");
  scratch_.Write("repo/build/lib/shared", "a library");
  const Installation copy = Must(Install(program));
  EXPECT_EQ(Must(ReadFile(copy.folder / "../lib/shared", 100)), "a library");
  EXPECT_EQ(Must(ReadFile(copy.folder / "../../nets/other", 100)), "as it is");
  EXPECT_EQ(Must(ReadFile(copy.folder / "../../nets/pinned", 1000)), std::string(1000, 'b'));
}

TEST_F(ProgramCacheTest, NoPathOfAJobLeadsAWriteOutOfTheCopy) {
  for (const std::string path : {"../../escaped", "/../../escaped", "/a/../../../escaped"}) {
    v1::Program program = Remote('a');
    program.mutable_file()->set_path(path);
    const Installation copy = Must(Install(program));
    EXPECT_EQ(canonical(copy.program), canonical(copy.copies[0]) / "escaped");
  }
}

}  // namespace
}  // namespace leitai::test
