#include "worker/copies/path_guard.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/travelling_files.h"
#include "worker/copies/cache_folder.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// Each of a guard's sets holds no more, whatever the process does.
constexpr size_t kMaxRemembered = 20'000;

fs::file_type TypeOf(const fs::path& path) {
  std::error_code missing;
  return fs::status(path, missing).type();
}

bool IsRegular(const fs::path& path) { return TypeOf(path) == fs::file_type::regular; }
bool IsFolder(const fs::path& path) { return TypeOf(path) == fs::file_type::directory; }
bool Exists(const fs::path& path) { return TypeOf(path) > fs::file_type::none; }

bool NeedsContent(PathUse use) {
  return use == PathUse::kRead || use == PathUse::kRun || use == PathUse::kUpdate;
}

// Python checks what it keeps there by its source's size and time alone, so two versions must never
// share one, and it is no part of either.
bool IsPythonCache(const fs::path& path) {
  return path.native().find("/__pycache__") != std::string::npos;
}

fs::path Rebased(const fs::path& path, const fs::path& from, const fs::path& to) {
  return to.native() + path.native().substr(from.native().size());
}

void Remember(std::set<fs::path>& paths, const fs::path& path) {
  if (paths.size() < kMaxRemembered) paths.insert(path);
}

absl::Status NotInVersion(const fs::path& path) {
  return absl::NotFoundError(fmt::format(
      "needs {0}, which is no part of its version; start a new job with file={0}{1}", path.string(),
      MayGoWithEngine(path) ? ", or with dir= or run.provided= for its folder" : ""));
}

}  // namespace

fs::path InterpreterOf(const fs::path& file) {
  const std::string start = IsRegular(file) ? FirstBytes(file) : "";
  std::string_view line = start;
  if (!line.starts_with("#!")) return {};
  line.remove_prefix(2);
  return TakeWord(line);
}

uint64_t UnusedFileKey(const fs::path& path) { return Fingerprint(path.native()); }

fs::path PathGuard::Handle(const fs::path& given, PathUse use) {
  const MutexLock lock(mutex_);
  if (use == PathUse::kRun) ++commands_run_;
  // The first command is bubblewrap, which is still making the sandbox.
  if (terms_.sandboxed && commands_run_ < 2) return {};
  const fs::path path = terms_.wine ? terms_.wine->WithoutDrive(given) : given;
  if (const auto place = terms_.wine ? terms_.wine->OwnPlace(path) : std::nullopt)
    return *place == given ? fs::path() : *place;
  if (IsWithin(path, copy_.root())) return HandleInside(Rebased(path, copy_.root(), "/"), use);
  if (!IsWithin(path, terms_.build_folder)) return HandleOutside(path, use);
  const fs::path original = Rebased(path, terms_.build_folder, terms_.source_folder);
  fs::path other = HandleInside(original, use);
  return other.empty() ? copy_.Inside(original) : other;
}

fs::path PathGuard::HandleInside(const fs::path& original, PathUse use) {
  fs::path place = Reach(original, use, false);
  if (place.empty()) return {};
  if (use != PathUse::kWrite && !Exists(copy_.Inside(place)) && terms_.machine.Contains(place))
    return place;
  Admit(place, use);
  return {};
}

fs::path PathGuard::HandleOutside(const fs::path& path, PathUse use) {
  const fs::path plain = FollowLinks(path, {});
  MachinePaths& machine = terms_.machine;
  if (use == PathUse::kRun) NoteRun(plain);
  if (plain == "/" || (machine.Contains(plain) && !IsRegular(copy_.Inside(plain)))) return {};
  fs::path inside = copy_.Inside(path);
  if (!Exists(inside)) {
    std::error_code missing;
    if (written_.contains(plain) || machine.Contains(fs::weakly_canonical(path, missing)))
      return {};
  }
  if (terms_.confined) return HandleConfined(path, use);
  // What it only writes, such as a log, goes where it was told. What it reads back is its own.
  const bool is_private =
      missed_.contains(plain) || IsPythonCache(plain) || (use == PathUse::kUpdate && !Exists(path));
  if (use == PathUse::kWrite && !is_private && !IsRegular(inside) &&
      (IsFolder(path.parent_path()) || !IsFolder(inside.parent_path()))) {
    if (IsFolder(path)) return {};
    Remember(written_, plain);
    if (terms_.supplier != nullptr) terms_.supplier->NoteOutput(plain);
    return {};
  }
  const bool may_supply = Exists(path) && (use != PathUse::kLook || machine.IsProgramsOwn(plain));
  const fs::path place = may_supply ? Reach(path, use, true) : copy_.Resolve(path);
  if (place.empty() || (use == PathUse::kLook && IsFolder(path))) return {};
  if (is_private) Fail(copy_.AddFolder(place.parent_path()));
  if (is_private || use == PathUse::kWrite || Exists(copy_.Inside(place))) {
    Admit(place, use);
    return inside;
  }
  if (NeedsContent(use) && (IsUnused(place) || (!terms_.sandboxed && IsRegular(path) &&
                                                access(path.c_str(), R_OK) == 0))) {
    Fail(NotInVersion(place));
  }
  if ((Exists(path) && !terms_.sandboxed) || !(NeedsContent(use) || machine.IsProgramsOwn(plain)))
    return {};
  Remember(missed_, plain);
  if (seen_.size() < kMaxRemembered) seen_.emplace(place, "");
  return {};
}

fs::path PathGuard::HandleConfined(const fs::path& path, PathUse use) {
  const bool only_looks =
      use == PathUse::kLook && !terms_.machine.IsProgramsOwn(FollowLinks(path, {}));
  const fs::path place = only_looks ? copy_.Resolve(path) : Reach(path, use, true);
  const bool is_copied = !place.empty() && Exists(copy_.Inside(place));
  if (place.empty() || (IsFolder(path) && (use == PathUse::kLook || !is_copied))) return {};
  if ((use == PathUse::kWrite || use == PathUse::kUpdate) && IsFolder(path.parent_path()))
    Fail(copy_.AddFolder(place.parent_path()));
  if (is_copied || !only_looks) Admit(place, use);
  return copy_.Inside(path);
}

fs::path PathGuard::Reach(const fs::path& original, PathUse use, bool absolute) {
  if (terms_.supplier == nullptr) return copy_.Resolve(original);
  return copy_.Resolve(original, [&](const fs::path& step, bool last) {
    mutex_.AssumeHeld();
    if (written_.contains(step) || IsPythonCache(step) ||
        (terms_.machine.Contains(step) && !IsRegular(copy_.Inside(step)))) {
      return;
    }
    Fail(terms_.supplier->Supply(copy_,
                                 {step, last, use, absolute, terms_.machine.IsProgramsOwn(step)}));
  });
}

void PathGuard::Admit(const fs::path& place, PathUse use) {
  if (IsPythonCache(place) || written_.contains(place)) return;
  const fs::path file = copy_.Inside(place);
  if (use != PathUse::kWrite) {
    const std::string stamp = StampOf(file);
    if (stamp.empty() && IsFolder(file)) return;
    if (stamp.empty() && IsUnused(place)) Fail(NotInVersion(place));
    if (!stamp.empty() && NeedsContent(use)) Fail(CheckIsNoLfsPointer(file, place));
    if (!stamp.empty() && use == PathUse::kRun) NoteRun(file);
    if (seen_.size() < kMaxRemembered) seen_.emplace(place, stamp);
  }
  if (use == PathUse::kWrite || use == PathUse::kUpdate) Fail(copy_.Unshare(place));
  if (use == PathUse::kWrite && !IsFolder(file)) Remember(written_, place);
}

bool PathGuard::IsUnused(const fs::path& place) const {
  return std::ranges::binary_search(terms_.unused, UnusedFileKey(place)) ||
         (terms_.unused_are_here && !terms_.sandboxed && IsRegular(place));
}

void PathGuard::NoteRun(const fs::path& command) {
  terms_.machine.NoteCommand(command);
  // The kernel starts a script's interpreter with no call of the process's.
  terms_.machine.NoteCommand(InterpreterOf(command));
}

void PathGuard::Fail(const absl::Status& status) {
  fault_.Update(status);
  has_fault_ = !fault_.ok();
}

absl::Status PathGuard::fault() const {
  if (!has_fault_) return absl::OkStatus();
  const MutexLock lock(mutex_);
  return fault_;
}

bool PathGuard::HasChangedFiles() const {
  const MutexLock lock(mutex_);
  return std::ranges::any_of(
      seen_, [&](const auto& file) { return StampOf(copy_.Inside(file.first)) != file.second; });
}

std::optional<std::set<fs::path>> PathGuard::UsedFiles() const {
  const MutexLock lock(mutex_);
  if (seen_.size() == kMaxRemembered) return std::nullopt;
  std::set<fs::path> used;
  for (const auto& [path, stamp] : seen_) used.insert(path);
  return used;
}

}  // namespace leitai
