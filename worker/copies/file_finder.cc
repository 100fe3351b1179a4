#include "worker/copies/file_finder.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <memory>

#include "base/encoding.h"
#include "base/files.h"
#include "base/mutex.h"
#include "base/status.h"
#include "base/system/archive.h"
#include "base/system/path_tracer.h"
#include "base/system/sha256.h"
#include "base/system/visible_paths.h"
#include "base/text.h"
#include "base/time.h"
#include "job/spec/program_files.h"
#include "job/spec/travelling_files.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/copy_folder.h"
#include "worker/copies/installation.h"
#include "worker/copies/machine_paths.h"
#include "worker/copies/unused_files.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

// Each is an entry of the job's own message, where a folder is one archive.
constexpr size_t kMaxFoundFiles = 1000;

}  // namespace

FileFinder::FileFinder(const v1::Program& program, ProgramCache& cache, CacheHolds& holds)
    : program_(program), cache_(cache), holds_(holds) {
  bundle_folder_ = BundleFolder(program);
  if (!IsFromRepository(program)) {
    NoteLinks(WorkingFolder(program));
    if (program.has_bundle()) bundle_folder_ = NoteLinks(bundle_folder_);
  }
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    if (!IsSystemPath(file->path())) NoteLinks(file->path());
  }
}

absl::StatusOr<std::unique_ptr<Installation>> FileFinder::Install(const v1::Program& program,
                                                                  const std::atomic<bool>* stop) {
  v1::Program so_far = program;
  *so_far.mutable_found() = Found();
  return cache_.InstallWith(this, so_far, stop);
}

fs::path FileFinder::NoteLinks(const fs::path& path) {
  return FollowLinks(path, [&](const fs::path& step, bool /*last*/) {
    mutex_.AssumeHeld();
    std::error_code no_link;
    fs::path target = fs::read_symlink(step, no_link);
    if (!no_link) {
      links_[step].set_path(step);
      links_[step].set_target(target);
    }
    return target;
  });
}

absl::Status FileFinder::Supply(const CopyFolder& copy, const Request& request) {
  const MutexLock lock(mutex_);
  const TimePoint start = Now();
  absl::Status status = Bring(copy, request);
  const fs::path file = copy.Inside(request.step);
  if (request.last && !StampOf(file).empty()) {
    if (request.absolute) absolute_.insert(request.step);
    if (request.use == PathUse::kRead) status.Update(CheckIsNoLfsPointer(file, request.step));
  }
  if (request.last && request.absolute && request.use == PathUse::kEnter)
    absolute_.insert(request.step);
  refusal_.Update(status);
  time_taken_ += Now() - start;
  return status;
}

bool FileFinder::IsWithheld(const Request& request) const {
  const std::shared_ptr<const VisiblePaths>& visible = cache_.confinement().visible;
  const bool is_hidden = request.step.native().find("/.") != std::string::npos;
  return visible && (visible->IsSecret(request.step) || (is_hidden && !request.own));
}

absl::Status FileFinder::Bring(const CopyFolder& copy, const Request& request) {
  const fs::path& path = request.step;
  // A bundle is whole, and a file that a commit lacks must not come from the working tree.
  if (IsWithin(path, bundle_folder_)) return absl::OkStatus();
  std::error_code error;
  const fs::path place = copy.Inside(path);
  if (stand_ins_.erase(place) > 0) fs::remove(place, error);
  const fs::file_type type = fs::symlink_status(path, error).type();
  if (IsWithheld(request) && !fs::exists(fs::symlink_status(place, error))) {
    return type != fs::file_type::regular || request.use == PathUse::kWrite
               ? absl::OkStatus()
               : BadInput("needs {0}, which this worker keeps from programs; send it with file={0}",
                          path.string());
  }
  const bool is_listed =
      type == fs::file_type::directory && request.last && request.use == PathUse::kRead;
  if (fs::exists(fs::symlink_status(place, error))) {
    if (is_listed) AddStandIns(copy, path);
    return absl::OkStatus();
  }
  if (type <= fs::file_type::none || !MayGoWithEngine(path)) return absl::OkStatus();
  if (Printable(path.native()) != path.native()) {
    return BadInput("needs {}, whose name is not plain UTF-8 text; name its folder with dir=",
                    Printable(path.native()));
  }
  if (type == fs::file_type::symlink) {
    const fs::path end = fs::weakly_canonical(path, error);
    const bool is_machines = IsSystemPath(end) && !IsWithin(end, WorkingFolder(program_));
    return AddLink(copy, path, is_machines ? end : fs::read_symlink(path, error), is_machines);
  }
  if (type == fs::file_type::directory && !IsInterpreterEnvironment(path)) {
    folders_.insert(path);
    RETURN_IF_ERROR(copy.AddFolder(path));
    if (is_listed) AddStandIns(copy, path);
    return absl::OkStatus();
  }
  // An interpreter's environment, a pipe or a socket is this machine's.
  if (type != fs::file_type::regular) return AddLink(copy, path, path, true);
  if (request.use == PathUse::kWrite || access(path.c_str(), R_OK) != 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const fs::path cached, Take(path));
  if (!request.own) outside_.insert(path);
  return copy.AddFile(path, cached);
}

absl::Status FileFinder::AddLink(const CopyFolder& copy, const fs::path& path,
                                 const fs::path& target, bool leaves_copy) {
  v1::Link& link = links_[path];
  link.set_path(path);
  link.set_target(target);
  link.set_leaves_copy(leaves_copy);
  return copy.AddLink(path, target, leaves_copy);
}

absl::StatusOr<fs::path> FileFinder::Take(const fs::path& path) {
  if (!files_.contains(path)) {
    if (files_.size() == kMaxFoundFiles) {
      return BadInput(
          "needs more than {} files, such as {}; name their folder with dir= or "
          "run.provided=",
          kMaxFoundFiles, path.string());
    }
    RETURN_IF_ERROR(CheckMayTravel(path));
    ASSIGN_OR_RETURN(std::string hash, At("cannot read a file", Sha256OfFile(path)));
    files_[path] = std::move(hash);
  }
  return At(
      "cannot keep " + path.string(),
      cache_.Keep(
          files_[path], [&](const ChunkSink& sink) { return ReadChunks(path, sink); }, holds_));
}

void FileFinder::AddStandIns(const CopyFolder& copy, const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    std::error_code ignored;
    const fs::path place = copy.Inside(*entry);
    if (fs::exists(fs::symlink_status(place, ignored)) || !MayGoWithEngine(*entry)) continue;
    if (entry->is_directory(ignored) ? fs::create_directory(place, ignored)
                                     : std::ofstream(place).good()) {
      stand_ins_.insert(place);
    }
  }
}

void FileFinder::NoteOutput(const fs::path& path) {
  const MutexLock lock(mutex_);
  outputs_.insert(path);
}

absl::Status FileFinder::TakeMentioned(const v1::Engine& engine) {
  const MutexLock lock(mutex_);
  std::error_code missing;
  std::set<fs::path> named;
  for (const v1::PinnedFile* file : PinnedFiles(program_))
    named.insert(fs::weakly_canonical(file->path(), missing));
  const MachinePaths machine({WorkingFolder(program_)},
                             {program_.provided().begin(), program_.provided().end()});
  for (const std::string& text : TextsGivenTo(engine)) {
    const fs::path path = PathIn(text).empty() ? WorkingFolder(program_) / text : PathIn(text);
    const fs::path real = fs::weakly_canonical(path, missing);
    outside_.erase(real);
    // It will be given the copy's path.
    absolute_.erase(real);
    if (StampOf(path).empty() || outputs_.contains(FollowLinks(path, {})) || named.contains(real) ||
        machine.Contains(path) || machine.Contains(real) || IsWithin(real, bundle_folder_) ||
        access(path.c_str(), R_OK) != 0) {
      continue;
    }
    RETURN_IF_ERROR(CheckIsNoLfsPointer(real, real));
    RETURN_IF_ERROR(Take(NoteLinks(path)).status());
  }
  return absl::OkStatus();
}

v1::FoundFiles FileFinder::Found() const {
  const MutexLock lock(mutex_);
  v1::FoundFiles found;
  for (const auto& [path, hash] : files_) {
    v1::PinnedFile& file = *found.add_files();
    file.set_path(path);
    file.set_sha256(hash);
  }
  for (const fs::path& folder : folders_) found.add_folders(folder);
  for (const auto& [path, link] : links_) *found.add_links() = link;
  for (const fs::path& path : outside_) found.add_unnamed(path);
  found.set_absolute(!absolute_.empty());
  AddEnvironment(found);
  return found;
}

void FileFinder::AddEnvironment(v1::FoundFiles& found) const {
  // The paths by which it may have found its files.
  std::set<fs::path> paths = absolute_;
  for (const auto& [path, link] : links_) {
    std::error_code missing;
    if (absolute_.contains(fs::weakly_canonical(path, missing))) paths.insert(path);
  }
  if (const fs::path home = ResolvePath("~");
      std::ranges::any_of(paths, [&](const fs::path& path) { return IsWithin(path, home); })) {
    found.add_environment("HOME=" + home.string());
  }
  for (const v1::PinnedFile& file : program_.files()) paths.insert(file.path());
  const auto has_any_in = [&](const fs::path& folder, bool directly) {
    return std::ranges::any_of(paths, [&](const fs::path& path) {
      return directly ? path.parent_path() == folder : IsWithin(path, folder);
    });
  };
  for (const std::string_view name : kSearchPaths) {
    const std::string value = EnvironmentValue(std::string(name));
    for (const std::string_view entry : Words(value, ":")) {
      std::error_code missing;
      const fs::path folder = fs::canonical(entry, missing);
      if (entry.starts_with('/') && has_any_in(folder, name != "PYTHONPATH"))
        found.add_environment(fmt::format("{}={}", name, folder.string()));
    }
  }
}

absl::Status FileFinder::refusal() const {
  const MutexLock lock(mutex_);
  return refusal_;
}

Duration FileFinder::time_taken() const {
  const MutexLock lock(mutex_);
  return time_taken_;
}

}  // namespace leitai
