#include "worker/copies/program_cache.h"

#include <fstream>

#include "base/system/sha256.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

namespace fs = std::filesystem;

class ProgramCacheTest : public testing::Test {
 protected:
  // A program that exists only at the coordinator.
  v1::Program Remote(char letter) {
    const std::string content(1000, letter);
    files_[Sha256(content)] = content;
    v1::Program program;
    program.mutable_file()->set_path("/home/author/engine");
    program.mutable_file()->set_sha256(Sha256(content));
    return program;
  }

  CacheHolds Prepare(const v1::Program& program) {
    CacheHolds holds;
    Must(cache_.Prepare(program, holds, nullptr));
    return holds;
  }

  std::string InCopy(const v1::Program& program) {
    const auto installation = Must(cache_.Install(program, nullptr));
    return Must(ReadFile(installation->copy().Inside(program.file().path()), kMebibyte));
  }

  // The one file of 1,000 bytes in the cache.
  fs::path Cached() const {
    for (const auto& entry : fs::recursive_directory_iterator(scratch_.Path("cache"))) {
      if (entry.is_regular_file() && entry.file_size() == 1000) return entry;
    }
    throw std::runtime_error("the file is not in the cache");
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

TEST_F(ProgramCacheTest, EvictsWhatHasBeenIdleLongestAndNothingThatIsHeld) {
  const CacheHolds held = Prepare(Remote('a'));
  for (const char letter : {'b', 'c', 'c', 'd'}) Prepare(Remote(letter));
  EXPECT_EQ(fetches_, 4);
  for (const char letter : {'a', 'd'}) InCopy(Remote(letter));
  EXPECT_EQ(fetches_, 4);
  InCopy(Remote('b'));
  EXPECT_EQ(fetches_, 5);
}

TEST_F(ProgramCacheTest, RefusesADamagedDownloadAndKeepsNothingOfIt) {
  const v1::Program program = Remote('a');
  files_.begin()->second += "!";
  EXPECT_THAT(ErrorOf(cache_.Install(program, nullptr)), HasSubstr("damaged"));
  EXPECT_EQ(InCopy(Remote('a')).size(), 1000);
}

TEST_F(ProgramCacheTest, AFileThatIsDamagedWhileAJobHoldsItIsFetchedAgain) {
  const v1::Program program = Remote('a');
  const CacheHolds held = Prepare(program);
  const std::vector<std::function<void()>> damages = {
      [&] { fs::resize_file(Cached(), 10); }, [&] { fs::remove(Cached()); },
      [&] { std::fstream(Cached()) << 'x'; }, [&] { fs::remove_all(scratch_.Path("cache")); }};
  for (const auto& damage : damages) {
    damage();
    EXPECT_EQ(InCopy(program), std::string(1000, 'a'));
  }
  EXPECT_EQ(fetches_, 5);
}

TEST_F(ProgramCacheTest, DamageThatKeepsAFilesSizeAndTimeIsFoundBeforeTheNextJob) {
  const v1::Program program = Remote('a');
  Prepare(program);
  const auto time = fs::last_write_time(Cached());
  std::fstream(Cached()) << 'x';
  fs::last_write_time(Cached(), time);
  Prepare(program);
  EXPECT_EQ(InCopy(program), std::string(1000, 'a'));
}

TEST_F(ProgramCacheTest, NoPathOrLinkOfAJobLeadsAWriteOutOfTheCopy) {
  for (const std::string path : {"/../../escaped", "/a/../../../escaped", "/up/escaped"}) {
    v1::Program program = Remote('a');
    program.mutable_file()->set_path(path);
    v1::Link& link = *program.mutable_found()->add_links();
    link.set_path("/up");
    link.set_target("../../..");
    const auto installation = Must(cache_.Install(program, nullptr));
    EXPECT_TRUE(exists(installation->copy().root() / "escaped")) << path;
  }
  v1::Program program = Remote('a');
  v1::Link& link = *program.mutable_found()->add_links();
  link.set_path("/home/author");
  link.set_target(scratch_.Path(""));
  link.set_leaves_copy(true);
  EXPECT_THAT(ErrorOf(cache_.Install(program, nullptr)), HasSubstr("leads out of the copy"));
  EXPECT_FALSE(fs::exists(scratch_.Path("engine")));
}

TEST_F(ProgramCacheTest, CopiesThatADeadWorkerLeftAreRemovedAndALiveOnesStay) {
  const auto live = Must(cache_.Install(Remote('a'), nullptr));
  const std::string left = scratch_.Write("cache/running/leitai-dead/copy/engine", "");
  ProgramCache other(scratch_.Path("cache"), 2500, nullptr);
  Must(other.Install(Remote('a'), nullptr));
  EXPECT_FALSE(fs::exists(left));
  EXPECT_TRUE(exists(live->copy().Inside("/home/author/engine")));
}

}  // namespace
}  // namespace leitai::test
