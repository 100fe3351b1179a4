#include "base/system/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/system/content_store.h"
#include "base/system/sha256.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

namespace fs = std::filesystem;

struct ArchiveEntry {
  std::string name;
  std::string symlink;
  std::string hardlink;
};

void WriteArchive(const std::string& path, const std::vector<ArchiveEntry>& entries) {
  archive* writer = archive_write_new();
  archive_write_set_format_gnutar(writer);
  archive_write_open_filename(writer, path.c_str());
  for (const auto& [name, symlink, hardlink] : entries) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (symlink.empty() ? AE_IFREG : AE_IFLNK) | 0644);
    if (!symlink.empty()) archive_entry_set_symlink(entry, symlink.c_str());
    if (!hardlink.empty()) archive_entry_set_hardlink(entry, hardlink.c_str());
    archive_write_header(writer, entry);
    archive_entry_free(entry);
  }
  archive_write_free(writer);
}

TEST(Archive, KeepsATreeAndGivesEqualBytesForEqualTrees) {
  const Scratch scratch;
  scratch.WriteScript("tree/bin/引擎", "true");
  scratch.Write("tree/data", "weights");
  scratch.Write("tree/.git/config", "secret");
  fs::create_symlink("../data", scratch.Path("tree/bin/link"));
  Must(PackFolder(scratch.Path("tree"), scratch.Path("a.tar")));
  Must(UnpackArchive(scratch.Path("a.tar"), scratch.Path("copy")));
  EXPECT_EQ(Must(ReadFile(scratch.Path("copy/bin/link"), 100)), "weights");
  EXPECT_EQ(access(scratch.Path("copy/bin/引擎").c_str(), X_OK), 0);
  EXPECT_FALSE(fs::exists(scratch.Path("copy/.git")));
  Must(PackFolder(scratch.Path("copy"), scratch.Path("b.tar")));
  EXPECT_EQ(Must(Sha256OfFile(scratch.Path("a.tar"))), Must(Sha256OfFile(scratch.Path("b.tar"))));
}

TEST(Archive, WritesNothingOutsideItsFolder) {
  const Scratch scratch;
  const std::string outside = scratch.Path("outside");
  const std::string victim = scratch.Write("outside/victim", "intact");
  for (const std::vector<ArchiveEntry>& entries :
       std::vector<std::vector<ArchiveEntry>>{{{"../outside/new"}},
                                              {{outside + "/new"}},
                                              {{"link", outside}, {"link/new"}},
                                              {{"link", outside}, {"link/new", "anywhere"}},
                                              {{"link", victim}, {"link"}},
                                              {{"hard", "", victim}}}) {
    fs::remove_all(scratch.Path("inside"));
    WriteArchive(scratch.Path("bad.tar"), entries);
    EXPECT_THAT(ErrorOf(UnpackArchive(scratch.Path("bad.tar"), scratch.Path("inside"))),
                HasSubstr("the archive's entry"));
    EXPECT_EQ(std::distance(fs::directory_iterator(outside), {}), 1);
    EXPECT_EQ(Must(ReadFile(victim, 100)), "intact");
  }
}

TEST(ContentStore, KeepsAFileOnlyUnderItsTrueHash) {
  const Scratch scratch;
  const ContentStore store(scratch.Path("files"));
  const ChunkSource source = [](const ChunkSink& sink) { return sink("abc"); };
  EXPECT_THAT(ErrorOf(store.Add(Sha256("abd"), source)), HasSubstr("damaged"));
  EXPECT_THAT(ErrorOf(store.Add("../escape", source)), HasSubstr("not a SHA-256"));
  EXPECT_TRUE(fs::is_empty(scratch.Path("files")));
  Must(store.Add(Sha256("abc"), source));
  EXPECT_TRUE(store.Has(Sha256("abc")));
}

}  // namespace
}  // namespace leitai::test
