#include "base/system/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/files.h"
#include "base/text.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

// Every file gets this one time, so that no build tool finds one source newer than another.
constexpr time_t kArchiveTime = 946'684'800;

absl::Status ArchiveFailure(archive* handle) {
  const char* message = archive_error_string(handle);
  return Broken("{}", message == nullptr ? "the archive is damaged" : message);
}

absl::Status CheckArchiveSize(uint64_t entries, uint64_t bytes) {
  if (entries <= kMaxArchiveEntries && bytes <= kMaxArchiveBytes) return absl::OkStatus();
  return BadInput("it holds more than the limit of {} files or {} GiB", kMaxArchiveEntries,
                  kMaxArchiveBytes >> 30);
}

absl::Status PackEntry(archive* writer, const fs::path& path, const fs::path& name) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return BadInput("{}: {}", path.string(), ErrnoText());
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(
      entry.get(), (status.st_mode & S_IFMT) | ((status.st_mode & S_IXUSR) != 0 ? 0755 : 0644));
  archive_entry_set_size(entry.get(), S_ISREG(status.st_mode) ? status.st_size : 0);
  std::error_code ignored;
  if (S_ISLNK(status.st_mode))
    archive_entry_set_symlink(entry.get(), fs::read_symlink(path, ignored).c_str());
  if (archive_write_header(writer, entry.get()) < ARCHIVE_WARN) return ArchiveFailure(writer);
  if (!S_ISREG(status.st_mode)) return absl::OkStatus();
  return ReadChunks(path, [&](std::string_view chunk) {
    return archive_write_data(writer, chunk.data(), chunk.size()) < 0 ? ArchiveFailure(writer)
                                                                      : absl::OkStatus();
  });
}

absl::Status UnpackFile(archive* reader, const fs::path& path, bool executable) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, executable ? 0755 : 0644));
  if (!file.valid()) return Broken("{}", ErrnoText());
  if (archive_read_data_into_fd(reader, file.get()) != ARCHIVE_OK) return ArchiveFailure(reader);
  const std::array<timespec, 2> times = {{{kArchiveTime, 0}, {kArchiveTime, 0}}};
  futimens(file.get(), times.data());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<fs::path>> ListTree(const fs::path& folder, const PathFilter& wanted) {
  std::vector<fs::path> paths;
  uint64_t bytes = 0;
  std::pair<uint64_t, fs::path> largest;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    const fs::file_type type = entry->symlink_status(error).type();
    if (entry->path().filename() == ".git" || (wanted && !wanted(*entry))) {
      entry.disable_recursion_pending();
    } else if (type == fs::file_type::regular || type == fs::file_type::directory ||
               type == fs::file_type::symlink) {
      paths.push_back(entry->path());
      const uint64_t size = type == fs::file_type::regular ? entry->file_size(error) : 0;
      bytes += size;
      if (size > largest.first) largest = {size, entry->path().lexically_relative(folder)};
      if (const absl::Status fits = CheckArchiveSize(paths.size(), bytes); !fits.ok()) {
        return absl::OutOfRangeError(fmt::format("{}, and its largest file is {}", MessageOf(fits),
                                                 largest.second.string()));
      }
    }
  }
  if (error) return BadInput("{}", error.message());
  std::ranges::sort(paths);
  return paths;
}

absl::Status PackFolder(const fs::path& folder, const fs::path& archive, const PathFilter& wanted) {
  ASSIGN_OR_RETURN(const std::vector<fs::path> paths, ListTree(folder, wanted));
  const Archive writer(archive_write_new(), archive_write_free);
  archive_write_set_format_gnutar(writer.get());
  if (archive_write_open_filename(writer.get(), archive.c_str()) != ARCHIVE_OK)
    return ArchiveFailure(writer.get());
  for (const fs::path& path : paths)
    RETURN_IF_ERROR(PackEntry(writer.get(), path, path.lexically_relative(folder)));
  return archive_write_close(writer.get()) == ARCHIVE_OK ? absl::OkStatus()
                                                         : ArchiveFailure(writer.get());
}

absl::Status UnpackArchive(const fs::path& archive, const fs::path& folder) {
  const Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(reader.get());
  if (archive_read_open_filename(reader.get(), archive.c_str(), 64 * kKibibyte) != ARCHIVE_OK) {
    return ArchiveFailure(reader.get());
  }
  // Links are made last, in folders that are known to be real, so nothing is written through one.
  std::vector<std::pair<fs::path, std::string>> links;
  archive_entry* entry = nullptr;
  for (uint64_t entries = 1, bytes = 0;; ++entries) {
    const int read = archive_read_next_header(reader.get(), &entry);
    if (read == ARCHIVE_EOF) break;
    if (read < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr)
      return ArchiveFailure(reader.get());
    const fs::path name = archive_entry_pathname(entry);
    const std::string place = "the archive's entry " + Quoted(name.string());
    const mode_t type = archive_entry_filetype(entry);
    if (!StaysInside(name)) return Broken("{} is outside its folder", place);
    bytes += std::min<uint64_t>(archive_entry_size(entry), kMaxArchiveBytes + 1);
    RETURN_IF_ERROR(CheckArchiveSize(entries, bytes));
    RETURN_IF_ERROR(
        CreateFolders(type == AE_IFDIR ? folder / name : (folder / name).parent_path()));
    if (type == AE_IFLNK && archive_entry_symlink(entry) != nullptr) {
      links.emplace_back(name, archive_entry_symlink(entry));
    } else if (type == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
      RETURN_IF_ERROR(At(place, UnpackFile(reader.get(), folder / name,
                                           (archive_entry_perm(entry) & S_IXUSR) != 0)));
    } else if (type != AE_IFDIR) {
      return Broken("{} is not a file, a folder or a symbolic link", place);
    }
  }
  for (const auto& [name, target] : links) {
    if (symlink(target.c_str(), (folder / name).c_str()) != 0) {
      return Broken("the archive's entry {}: {}", Quoted(name.string()), ErrnoText());
    }
  }
  return absl::OkStatus();
}

}  // namespace leitai
