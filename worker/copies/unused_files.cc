#include "worker/copies/unused_files.h"

#include <deque>
#include <set>

#include "base/files.h"
#include "job/spec/program_files.h"
#include "job/spec/travelling_files.h"
#include "proto/wire/tokens.h"
#include "worker/copies/machine_paths.h"
#include "worker/copies/path_guard.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxListedEntries = 10'000;
// How far above its folder a program may look: from build/release to the project's top.
constexpr int kLevelsAbove = 2;

// The nearest first.
std::vector<fs::path> FoldersNear(const v1::Engine& engine) {
  const v1::Program& program = engine.program();
  std::vector<fs::path> near = {WorkingFolder(program)};
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    std::error_code missing;
    near.push_back(fs::weakly_canonical(file->path(), missing).parent_path());
  }
  for (const std::string& text : TextsGivenTo(engine)) near.emplace_back(PathIn(text));
  fs::path above = WorkingFolder(program);
  for (int level = 0; level < kLevelsAbove; ++level) near.push_back(above = above.parent_path());
  return near;
}

}  // namespace

std::string ListUnusedFiles(const v1::Engine& engine) {
  const v1::Program& program = engine.program();
  std::set<fs::path> visited(program.provided().begin(), program.provided().end());
  visited.insert({"/", BundleFolder(program)});
  std::set<uint64_t> keys;
  int entries = 0;
  for (const fs::path& top : FoldersNear(engine)) {
    std::error_code error;
    for (std::deque queue = {fs::canonical(top, error)}; !queue.empty(); queue.pop_front()) {
      const fs::path& folder = queue.front();
      if (!visited.insert(folder).second || !MayBeEngineFile(folder) ||
          IsInterpreterEnvironment(folder) ||
          (IsSystemPath(folder) && !IsWithin(folder, WorkingFolder(program)))) {
        continue;
      }
      for (fs::directory_iterator entry(folder, error);
           !error && entry != end(entry) && ++entries <= kMaxListedEntries;
           entry.increment(error)) {
        std::error_code missing;
        if (entry->is_regular_file(missing) && MayBeEngineFile(*entry))
          keys.insert(UnusedFileKey(*entry));
        if (entry->is_directory(missing) && !entry->is_symlink(missing)) queue.push_back(*entry);
      }
    }
  }
  for (const v1::PinnedFile* file : PinnedFiles(program)) keys.erase(UnusedFileKey(file->path()));
  std::string bytes;
  for (const uint64_t& key : keys) bytes.append(reinterpret_cast<const char*>(&key), sizeof key);
  return bytes;
}

}  // namespace leitai
