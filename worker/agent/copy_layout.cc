#include "worker/agent/copy_layout.h"

#include "base/files.h"
#include "proto/wire/pins.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// How far above a program's folder its copy can see: from build/release to the project's top.
constexpr int kLinkedLevels = 2;

// A copy that has no bundle holds each file at the whole of its path, so that "../net" means in the
// copy what it does at home.
fs::path Mirrored(const fs::path& path) {
  return (fs::path("/") / path).lexically_normal().relative_path();
}

// A file keeps its place beside or below the program. One from elsewhere goes beside it.
fs::path PlaceAtHome(const v1::Program& program, const v1::PinnedFile& file) {
  const fs::path relative = fs::path(file.path())
                                .lexically_normal()
                                .lexically_relative(HomeOf(program).lexically_normal());
  return !relative.empty() && StaysInside(relative) ? relative : fs::path(file.path()).filename();
}

void LinkNeighbours(const fs::path& original, const fs::path& copy) {
  std::error_code error;
  for (fs::directory_iterator entry(original, error); !error && entry != end(entry);
       entry.increment(error)) {
    const fs::path link = copy / entry->path().filename();
    std::error_code taken;
    fs::create_symlink(entry->path(), link, taken);
    if (taken && fs::is_directory(fs::symlink_status(link, taken)))
      LinkNeighbours(entry->path(), link);
  }
}

}  // namespace

fs::path HomeOf(const v1::Program& program) {
  return program.folder().empty() ? fs::path(program.file().path()).parent_path()
                                  : fs::path(program.folder());
}

fs::path HomeInCopy(const v1::Program& program, const fs::path& copy) {
  if (!program.has_bundle()) return copy / Mirrored(HomeOf(program));
  const v1::Bundle& bundle = program.bundle();
  return bundle.commit().empty() ? copy : (copy / bundle.program()).parent_path();
}

fs::path PlaceInCopy(const v1::Program& program, const v1::PinnedFile& file, const fs::path& copy) {
  return program.has_bundle() ? HomeInCopy(program, copy) / PlaceAtHome(program, file)
                              : copy / Mirrored(file.path());
}

void LinkSurroundings(const v1::Program& program, const fs::path& copy) {
  const fs::path home = HomeInCopy(program, copy);
  std::error_code taken;
  fs::create_directories(home, taken);
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    if (file->option().empty()) {
      fs::create_symlink(PlaceInCopy(program, *file, copy), home / PlaceAtHome(program, *file),
                         taken);
    }
  }
  fs::path top = Mirrored(HomeOf(program));
  for (int level = 0; level < kLinkedLevels && top.has_parent_path(); ++level)
    top = top.parent_path();
  LinkNeighbours("/" / top, copy / top);
}

}  // namespace leitai
