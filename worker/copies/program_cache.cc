#include "worker/copies/program_cache.h"

#include <algorithm>

#include "base/backoff.h"
#include "base/system/archive.h"
#include "base/system/machine.h"
#include "base/text.h"
#include "job/spec/program_files.h"
#include "job/spec/windows_program.h"
#include "worker/copies/build.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr Duration kDownloadPatience = std::chrono::minutes(10);
// A single file is a tree that holds it under this name.
constexpr std::string_view kContent = "content";

// `write` makes the file at the path that it is given.
absl::StatusOr<CacheEntry> ObtainContent(CacheFolder& trees, const std::string& sha256,
                                         const CacheFolder::Filler& write, CacheHolds* holds,
                                         const std::atomic<bool>* stop) {
  const auto fill = [&](const fs::path& tree) {
    RETURN_IF_ERROR(write(tree / kContent));
    std::error_code ignored;
    fs::permissions(tree / kContent, fs::perms::owner_all, ignored);
    // Any write then changes its time, however coarse the clock.
    fs::last_write_time(tree / kContent, fs::file_time_type::clock::now() - 10s, ignored);
    return absl::OkStatus();
  };
  return trees.Obtain(sha256, fill, holds, stop);
}

absl::Status AddBundle(const CacheEntry& bundle, const fs::path& top, const CopyFolder& copy) {
  RETURN_IF_ERROR(copy.AddFolder(top));
  for (const CachedFile& file : bundle.files) {
    const fs::path path = top / file.name;
    if (file.type == fs::file_type::directory) RETURN_IF_ERROR(copy.AddFolder(path));
    if (file.type == fs::file_type::regular)
      RETURN_IF_ERROR(copy.AddFile(path, bundle.folder / file.name));
    if (file.type != fs::file_type::symlink) continue;
    fs::path target = file.content;
    if (IsWithin(target, bundle.folder)) target = top / target.lexically_relative(bundle.folder);
    const bool is_machines = IsSystemPath(target) || IsLauncher(target);
    RETURN_IF_ERROR(copy.AddLink(path, target, is_machines && !IsWithin(target, top)));
  }
  return absl::OkStatus();
}

// A file that the sender named, and that is not in the program's folder, goes into it as well.
bool GoesBesideProgram(const v1::Program& program, const v1::PinnedFile& file,
                       const CopyFolder& copy) {
  const fs::path home = WorkingFolder(program);
  const auto is_it = [&](const v1::PinnedFile& named) { return &named == &file; };
  const fs::path place = home / fs::path(file.path()).filename();
  std::error_code missing;
  return file.option().empty() && std::ranges::any_of(program.files(), is_it) &&
         !IsWithin(copy.Resolve(file.path()), copy.Resolve(home)) && place != MainFile(program) &&
         (program.has_bundle() || !fs::exists(copy.Inside(place), missing));
}

MachinePaths MachinePathsOf(const v1::Program& program, const CopyFolder& copy) {
  std::vector<fs::path> own = {copy.Resolve(WorkingFolder(program)), BundleFolder(program)};
  if (!MainFile(program).empty()) own.push_back(copy.Resolve(MainFile(program)).parent_path());
  std::vector<fs::path> provided(program.provided().begin(), program.provided().end());
  if (!program.via().empty()) {
    const fs::path launcher = program.via(0);
    provided.push_back(launcher.is_absolute() ? launcher : FindOnPath(launcher.native()));
  }
  for (const fs::path& path : std::vector(provided)) {
    std::error_code missing;
    provided.push_back(fs::canonical(path, missing));
  }
  return {own, std::move(provided)};
}

}  // namespace

absl::Status ProgramCache::Prepare(const v1::Program& program, CacheHolds& holds,
                                   const std::atomic<bool>* stop) {
  if (program.has_bundle()) RETURN_IF_ERROR(ObtainBundle(program, &holds, stop).status());
  for (const v1::PinnedFile* file : PinnedFiles(program))
    RETURN_IF_ERROR(ObtainFile(program, *file, &holds, stop).status());
  trees_.Evict();
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Installation>> ProgramCache::InstallWith(
    FileSupplier* supplier, const v1::Program& program, const std::atomic<bool>* stop) {
  ASSIGN_OR_RETURN(const fs::path parent, trees_.PrivateFolder());
  ASSIGN_OR_RETURN(std::unique_ptr<TemporaryFolder> folder, TemporaryFolder::Create(parent));
  // The guard unshares a file before it is written, but a hostile program could get round that.
  CopyFolder copy(std::move(folder), CanTracePaths() && !confinement_.hides_files());
  ASSIGN_OR_RETURN(fs::path build_folder, FillCopy(program, copy, stop));
  ASSIGN_OR_RETURN(std::vector<uint64_t> unused, ReadUnused(program, stop));
  PathGuard::Terms terms{.machine = MachinePathsOf(program, copy),
                         .unused = std::move(unused),
                         .unused_are_here = program.found().files_stay(),
                         .sandboxed = !confinement_.sandbox.empty(),
                         .confined = confinement_.visible != nullptr,
                         .build_folder = std::move(build_folder),
                         .source_folder = BundleFolder(program),
                         .supplier = supplier};
  if (const int bits = program.via().empty() ? WindowsBitsOf(copy.Inside(MainFile(program))) : 0) {
    terms.wine.emplace(copy.root(), bits);
    RETURN_IF_ERROR(terms.wine->Create());
  }
  return std::make_unique<Installation>(program, std::move(copy), std::move(terms), confinement_);
}

absl::StatusOr<fs::path> ProgramCache::FillCopy(const v1::Program& program, const CopyFolder& copy,
                                                const std::atomic<bool>* stop) {
  for (const v1::Link& link : program.found().links())
    RETURN_IF_ERROR(copy.AddLink(link.path(), link.target(), link.leaves_copy()));
  fs::path build_folder;
  if (program.has_bundle()) {
    ASSIGN_OR_RETURN(const CacheEntry bundle, ObtainBundle(program, nullptr, stop));
    RETURN_IF_ERROR(AddBundle(bundle, BundleFolder(program), copy));
    build_folder = bundle.folder;
  }
  RETURN_IF_ERROR(copy.AddFolder(WorkingFolder(program)));
  for (const std::string& folder : program.found().folders())
    RETURN_IF_ERROR(copy.AddFolder(folder));
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    ASSIGN_OR_RETURN(const CacheEntry entry, ObtainFile(program, *file, nullptr, stop));
    RETURN_IF_ERROR(copy.AddFile(file->path(), entry.folder / kContent));
    if (!GoesBesideProgram(program, *file, copy)) continue;
    RETURN_IF_ERROR(copy.AddFile(WorkingFolder(program) / fs::path(file->path()).filename(),
                                 entry.folder / kContent));
  }
  for (const fs::path path : program.provided()) {
    RETURN_IF_ERROR(copy.AddLink(path, path, true));
    const fs::path repository = program.bundle().repository();
    if (!IsWithin(path, repository) || path == repository) continue;
    RETURN_IF_ERROR(
        copy.AddLink(BundleFolder(program) / path.lexically_relative(repository), path, true));
  }
  return build_folder;
}

absl::StatusOr<std::vector<uint64_t>> ProgramCache::ReadUnused(const v1::Program& program,
                                                               const std::atomic<bool>* stop) {
  v1::PinnedFile list;
  list.set_sha256(program.found().unused_sha256());
  if (list.sha256().empty()) return std::vector<uint64_t>();
  ASSIGN_OR_RETURN(const CacheEntry entry, ObtainFile(program, list, nullptr, stop));
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(entry.folder / kContent, kMebibyte));
  std::vector<uint64_t> keys(bytes.size() / sizeof(uint64_t));
  bytes.copy(reinterpret_cast<char*>(keys.data()), keys.size() * sizeof(uint64_t));
  return keys;
}

absl::StatusOr<fs::path> ProgramCache::Keep(const std::string& sha256, const ChunkSource& source,
                                            CacheHolds& holds) {
  const auto write = [&](const fs::path& path) { return WriteCheckedFile(path, sha256, source); };
  ASSIGN_OR_RETURN(const CacheEntry entry, ObtainContent(trees_, sha256, write, &holds, nullptr));
  return entry.folder / kContent;
}

absl::StatusOr<fs::path> ProgramCache::Fetch(const std::string& sha256, CacheHolds& holds,
                                             const std::atomic<bool>* stop) {
  const auto write = [&](const fs::path& path) { return Download(sha256, path, stop); };
  ASSIGN_OR_RETURN(const CacheEntry entry, ObtainContent(trees_, sha256, write, &holds, stop));
  trees_.Evict();
  return entry.folder / kContent;
}

absl::StatusOr<CacheEntry> ProgramCache::ObtainFile(const v1::Program& program,
                                                    const v1::PinnedFile& file, CacheHolds* holds,
                                                    const std::atomic<bool>* stop) {
  const auto write = [&](const fs::path& path) {
    const auto is_it = [&](const v1::PinnedFile& found) { return &found == &file; };
    if (!program.found().files_stay() || std::ranges::none_of(program.found().files(), is_it))
      return Download(file.sha256(), path, stop);
    const auto read = [&](const ChunkSink& sink) { return ReadChunks(file.path(), sink); };
    const bool is_secret = confinement_.visible && confinement_.visible->IsSecret(file.path());
    if (!StampOf(file.path()).empty() && !is_secret &&
        WriteCheckedFile(path, file.sha256(), read).ok())
      return absl::OkStatus();
    return absl::FailedPreconditionError(fmt::format(
        "it reads {}, which was not sent with the job, and this machine's is missing or differs",
        file.path()));
  };
  return ObtainContent(trees_, file.sha256(), write, holds, stop);
}

absl::StatusOr<CacheEntry> ProgramCache::ObtainBundle(const v1::Program& program, CacheHolds* holds,
                                                      const std::atomic<bool>* stop) {
  const v1::Bundle& bundle = program.bundle();
  // A build may be for this processor alone, and a home folder may be shared between machines.
  std::string identity = fmt::format("{}\n{}\n{}\n{}", bundle.sha256(), bundle.program(),
                                     bundle.build().empty() ? "" : CpuModel(), bundle.build());
  // The files that were named are there for the build too.
  std::vector<const v1::PinnedFile*> inputs;
  for (const v1::PinnedFile& file : program.files()) {
    if (bundle.build().empty() || !file.option().empty()) continue;
    inputs.push_back(&file);
    identity += fmt::format("\n{} {}", file.sha256(), fs::path(file.path()).filename().string());
  }
  const auto fill = [&](const fs::path& tree) {
    const fs::path archive = tree.string() + ".tar";
    RETURN_IF_ERROR(Download(bundle.sha256(), archive, stop));
    const absl::Status unpacked = UnpackArchive(archive, tree);
    std::error_code ignored;
    fs::remove(archive, ignored);
    RETURN_IF_ERROR(unpacked);
    const fs::path home = fs::weakly_canonical((tree / bundle.program()).parent_path(), ignored);
    for (const v1::PinnedFile* file : inputs) {
      // The bundle may hold links, which must not lead a write out of it.
      if (!IsWithin(home, tree))
        return Broken("{} would be written outside its folder", file->path());
      RETURN_IF_ERROR(Download(file->sha256(), home / fs::path(file->path()).filename(), stop));
    }
    return BuildProgram(program, tree, confinement_, stop);
  };
  return trees_.Obtain(identity, fill, holds, stop);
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

}  // namespace leitai
