#include "worker/agent/program_cache.h"

#include <unistd.h>

#include <algorithm>

#include "base/archive.h"
#include "base/backoff.h"
#include "base/command.h"
#include "base/content_store.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/sha256.h"
#include "base/text.h"
#include "proto/wire/pins.h"
#include "worker/agent/copy_layout.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr Duration kLongestBuild = std::chrono::hours(1);
constexpr Duration kDownloadPatience = std::chrono::minutes(10);
constexpr size_t kKeptOfBuildOutput = 6000;

// An entry is the folder NAME, its lock NAME.lock, and once it is whole NAME.ready, which holds its
// size and was last touched when it was used.
fs::path Beside(const fs::path& entry, std::string_view ending) {
  return entry.string().append(ending);
}

uint64_t TreeSize(const fs::path& folder) {
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (!entry->is_symlink(error) && entry->is_regular_file(error))
      bytes += entry->file_size(error);
  }
  return bytes;
}

void RemoveEntry(const fs::path& entry) {
  std::error_code ignored;
  fs::remove(Beside(entry, ".ready"), ignored);
  fs::remove_all(entry, ignored);
}

absl::Status Build(const v1::Bundle& bundle, const fs::path& folder, const Confinement& confinement,
                   const std::atomic<bool>* stop) {
  if (bundle.build().empty()) return absl::OkStatus();
  LogInfo({"building"}, "building {} at {:.12}", bundle.program(), bundle.commit());
  const std::string place =
      fmt::format("cannot build commit {:.12} with {}", bundle.commit(), Quoted(bundle.build()));
  const ProcessOptions shell =
      confinement.Apply({.program = "/bin/sh",
                         .arguments = {"sh", "-c", "exec 2>&1\n" + bundle.build()},
                         .folder = folder},
                        {}, folder);
  ASSIGN_OR_RETURN(const CommandResult result,
                   At(place, RunCommand(shell, kLongestBuild, kKeptOfBuildOutput, stop)));
  if (result.succeeded) return absl::OkStatus();
  return Broken("{}: it {}\n{}", place, result.ending, Trim(result.output + result.errors));
}

// All that decides what a copy holds.
std::string IdentityOf(const v1::Program& program) {
  const v1::Bundle& bundle = program.bundle();
  // A build may be for this processor alone, and a home folder may be shared between machines.
  std::string identity = bundle.build().empty() ? "" : CpuModel();
  identity += fmt::format("\n{}\n{}\n{}\n{}", bundle.sha256(), bundle.build(), bundle.program(),
                          program.has_bundle() ? "" : HomeOf(program).string());
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    if (file->option().empty())
      identity += fmt::format("\n{} {}", file->sha256(), PlaceInCopy(program, *file, "").string());
  }
  return identity;
}

}  // namespace

absl::StatusOr<Installation> ProgramCache::Install(const v1::Program& program,
                                                   bool may_use_original,
                                                   const std::atomic<bool>* stop) {
  Installation installation;
  const v1::Bundle& bundle = program.bundle();
  if (confinement_.memory_bytes > 0 && program.memory_bytes() >= confinement_.memory_bytes) {
    return absl::FailedPreconditionError("it needs more memory than the worker's --memory-limit");
  }
  // Many programs work only where they are, such as an interpreter or one with libraries nearby.
  // But a job must not choose which of our folders a sandbox sees.
  installation.is_original = may_use_original && confinement_.sandbox.empty() &&
                             bundle.program().empty() && ChangedOriginal(program) == nullptr;
  installation.folder = HomeOf(program);
  fs::path copy;
  if (!installation.is_original || program.has_bundle()) {
    ASSIGN_OR_RETURN(
        copy, Obtain(
                  IdentityOf(program),
                  [&](const fs::path& folder) { return FillCopy(program, folder, stop); }, stop,
                  installation));
    installation.folder = HomeInCopy(program, copy);
  }
  const auto place = [&](const v1::PinnedFile& file) {
    return installation.is_original ? fs::path(file.path()) : PlaceInCopy(program, file, copy);
  };
  installation.program = bundle.program().empty() ? place(program.file()) : copy / bundle.program();
  // A file that is named by an option may be read at any time, so it is always a copy.
  for (const v1::PinnedFile& file : program.files()) {
    fs::path& path = installation.files.emplace_back(place(file));
    if (file.option().empty()) continue;
    const fs::path name = fs::path(file.path()).filename();
    ASSIGN_OR_RETURN(path, Obtain(
                               file.sha256() + name.string(),
                               [&](const fs::path& folder) {
                                 return Download(file.sha256(), folder / name, stop);
                               },
                               stop, installation));
    path /= name;
  }
  return installation;
}

absl::Status ProgramCache::FillCopy(const v1::Program& program, const fs::path& folder,
                                    const std::atomic<bool>* stop) const {
  const v1::Bundle& bundle = program.bundle();
  std::error_code error;
  if (program.has_bundle()) {
    const fs::path archive = Beside(folder, ".tar");
    RETURN_IF_ERROR(Download(bundle.sha256(), archive, stop));
    const absl::Status unpacked = UnpackArchive(archive, folder);
    fs::remove(archive, error);
    RETURN_IF_ERROR(unpacked);
  }
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    const bool executable = file == &program.file();
    if (!file->option().empty() || (executable && !bundle.program().empty())) continue;
    const fs::path path = PlaceInCopy(program, *file, folder);
    // The bundle may hold links, which must not lead a write out of it.
    if (!StaysInside(fs::weakly_canonical(path.parent_path(), error)
                         .lexically_relative(fs::canonical(folder, error)))) {
      return Broken("{} would be written outside its folder", file->path());
    }
    RETURN_IF_ERROR(Download(file->sha256(), path, stop));
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add, error);
  }
  if (!program.has_bundle()) LinkSurroundings(program, folder);
  RETURN_IF_ERROR(Build(bundle, folder, confinement_, stop));
  if (!bundle.program().empty() && access((folder / bundle.program()).c_str(), X_OK) != 0) {
    return Broken(
        "cannot find an executable {} in {}", Quoted(bundle.program()),
        bundle.build().empty() ? "its files; does it need build=?" : "what the build made");
  }
  return absl::OkStatus();
}

absl::Status ProgramCache::Download(const std::string& sha256, const fs::path& path,
                                    const std::atomic<bool>* stop) const {
  // A whole fleet may be asking at once.
  Backoff backoff;
  for (const TimePoint deadline = Now() + kDownloadPatience;; backoff.Wait(stop)) {
    absl::Status status = WriteCheckedFile(
        path, sha256, [&](const ChunkSink& sink) { return fetch_(sha256, sink, stop); });
    if (!absl::IsUnavailable(status)) return At("cannot fetch its files", status);
    if (stop != nullptr && *stop) return absl::CancelledError();
    if (Now() > deadline) return absl::AbortedError("cannot fetch its files: " + MessageOf(status));
  }
}

absl::StatusOr<fs::path> ProgramCache::Obtain(const std::string& identity, const Filler& fill,
                                              const std::atomic<bool>* stop,
                                              Installation& installation) const {
  // Another worker may have a disk that works.
  if (const absl::Status made = CreateFolders(folder_); !made.ok())
    return absl::FailedPreconditionError(made.message());
  fs::path entry = folder_ / Sha256(identity).substr(0, 32);
  bool filled = false;
  for (const TimePoint deadline = Now() + kLongestBuild + kDownloadPatience; Now() < deadline;) {
    if (stop != nullptr && *stop) return absl::CancelledError();
    for (const FileLock::Mode mode : {FileLock::Mode::kShared, FileLock::Mode::kExclusive}) {
      ASSIGN_OR_RETURN(std::optional<FileLock> lock,
                       FileLock::Acquire(Beside(entry, ".lock"), mode, 20ms));
      if (!lock) break;
      std::error_code missing;
      fs::last_write_time(Beside(entry, ".ready"), fs::file_time_type::clock::now(), missing);
      if (mode == FileLock::Mode::kShared && !missing) {
        installation.holds.push_back(std::make_shared<FileLock>(*std::move(lock)));
        installation.copies.push_back(entry);
        if (filled) Evict();
        return entry;
      }
      if (mode == FileLock::Mode::kShared || !missing) continue;
      // It is made in place, because a build may remember its own path.
      RemoveEntry(entry);
      absl::Status status = CreateFolders(entry);
      if (status.ok()) status = fill(entry);
      if (status.ok())
        status = CreatePrivateFileOnce(Beside(entry, ".ready"), std::to_string(TreeSize(entry)));
      if (!status.ok()) RemoveEntry(entry);
      RETURN_IF_ERROR(status);
      filled = true;
    }
  }
  return absl::AbortedError(
      fmt::format("cannot use {}, which another worker has locked", entry.string()));
}

void ProgramCache::Evict() const {
  // The newest first. One that was never finished has the oldest time of all.
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator found(folder_, error); !error && found != end(found);
       found.increment(error)) {
    std::error_code missing;
    if (found->is_directory(missing) && fs::exists(Beside(*found, ".lock"), missing)) {
      entries.emplace_back(fs::last_write_time(Beside(*found, ".ready"), missing), *found);
    }
  }
  std::ranges::sort(entries, std::greater());
  uint64_t bytes = 0;
  for (const auto& [used, entry] : entries) {
    const std::optional<int64_t> size =
        ToInt(ReadFile(Beside(entry, ".ready"), kKibibyte).value_or(""));
    bytes += size.value_or(0);
    if (size && bytes <= most_bytes_) continue;
    const auto lock = FileLock::Acquire(Beside(entry, ".lock"), FileLock::Mode::kExclusive);
    if (lock.ok() && lock->has_value() && (size || !fs::exists(Beside(entry, ".ready"), error)))
      RemoveEntry(entry);
  }
}

}  // namespace leitai
