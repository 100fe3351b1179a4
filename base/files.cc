#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace leitai {
namespace {

absl::Status ReadFailure(const std::filesystem::path& path, int error = errno) {
  const bool may_pass =
      error == EMFILE || error == ENFILE || error == ENOMEM || error == EIO || error == ESTALE;
  return may_pass ? Shortage("{}: {}", path.string(), ErrnoText(error))
                  : BadInput("{}: {}", path.string(), ErrnoText(error));
}

// `publish` gives the draft's content the file's name, and returns false if it cannot.
absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view content,
                              const std::function<bool(const char* draft)>& publish) {
  std::string draft = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.valid()) return Broken("cannot create {}: {}", path.string(), ErrnoText());
  // As SQLite does, so that a command under sudo leaves a service's folder of use to the service.
  if (struct stat folder{}; geteuid() == 0 && stat(path.parent_path().c_str(), &folder) == 0)
    std::ignore = fchown(file.get(), folder.st_uid, folder.st_gid);
  absl::Status status = At(path.string(), WriteAll(file.get(), content));
  if (status.ok() && (fsync(file.get()) != 0 || !publish(draft.c_str())))
    status = Broken("cannot create {}: {}", path.string(), ErrnoText());
  unlink(draft.c_str());
  return status;
}

}  // namespace

void Descriptor::Close() {
  if (valid()) close(std::exchange(fd_, -1));
}

absl::Status ReadChunks(const std::filesystem::path& path, const ChunkSink& consume) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return ReadFailure(path);
  std::string buffer(64 * kKibibyte, '\0');
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
    if (count < 0) return ReadFailure(path);
    if (count == 0) return absl::OkStatus();
    RETURN_IF_ERROR(consume(std::string_view(buffer).substr(0, count)));
  }
}

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t most_bytes) {
  std::error_code unknown;
  const uintmax_t size = std::filesystem::file_size(path, unknown);
  std::string content;
  RETURN_IF_ERROR(ReadChunks(path, [&](std::string_view chunk) {
    if (content.size() + chunk.size() > most_bytes || (!unknown && size > most_bytes)) {
      return BadInput("{}: the file is larger than the limit of {}", path.string(),
                      most_bytes < kMebibyte ? fmt::format("{} bytes", most_bytes)
                                             : fmt::format("{} MiB", most_bytes / kMebibyte));
    }
    content += chunk;
    return absl::OkStatus();
  }));
  return content;
}

absl::Status WriteAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count < 0) return Broken("cannot write: {}", ErrnoText());
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status CreatePrivateFileOnce(const std::filesystem::path& path, std::string_view content) {
  if (access(path.c_str(), F_OK) == 0) return absl::OkStatus();
  // Unlike rename, link leaves alone the file of another process that got there first.
  return WritePrivateFile(path, content, [&](const char* draft) {
    return link(draft, path.c_str()) == 0 || errno == EEXIST;
  });
}

absl::Status ReplacePrivateFile(const std::filesystem::path& path, std::string_view content) {
  return WritePrivateFile(path, content,
                          [&](const char* draft) { return rename(draft, path.c_str()) == 0; });
}

absl::Status CreateFolders(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return BadInput("cannot create the folder {}: {}", path.string(), error.message());
  return absl::OkStatus();
}

absl::Status MakePrivate(const std::filesystem::path& path) {
  constexpr mode_t kOthers = S_IRWXG | S_IRWXO;
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || (file.st_mode & kOthers) == 0 ||
      chmod(path.c_str(), file.st_mode & ~kOthers & ALLPERMS) == 0 || errno == ENOENT) {
    return absl::OkStatus();
  }
  return Broken("cannot close {} to other users: {}", path.string(), ErrnoText());
}

absl::Status MakeEntriesPrivate(const std::filesystem::path& folder,
                                const std::function<bool(std::string_view)>& is_ours) {
  RETURN_IF_ERROR(CreateFolders(folder));
  bool is_all_ours = true;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (is_ours(entry->path().filename().native())) {
      RETURN_IF_ERROR(MakePrivate(*entry));
    } else {
      is_all_ours = false;
    }
  }
  if (error) return ReadFailure(folder, error.value());
  // The top of a container's volume belongs to root, and /tmp and its like to everyone.
  if (struct stat top{};
      is_all_ours && stat(folder.c_str(), &top) == 0 && (top.st_mode & S_ISVTX) == 0)
    MakePrivate(folder).IgnoreError();
  return absl::OkStatus();
}

std::filesystem::path ResolvePath(std::string_view path, const std::filesystem::path& folder) {
  std::string expanded(path);
  if (path == "~" || path.starts_with("~/")) expanded.replace(0, 1, EnvironmentValue("HOME"));
  std::error_code ignored;
  std::filesystem::path resolved;
  // ".." stays: after a symbolic link it does not undo the step before it.
  for (const auto& part : std::filesystem::absolute(folder / expanded, ignored)) {
    if (part != "." && !part.empty()) resolved /= part;
  }
  return resolved;
}

bool StaysInside(const std::filesystem::path& path) {
  return path.is_relative() && std::find(path.begin(), path.end(), "..") == path.end();
}

bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::string& text = path.native();
  const std::string& start = folder.native();
  return !start.empty() && text.starts_with(start) &&
         (text.size() == start.size() || start.back() == '/' || text[start.size()] == '/');
}

std::filesystem::path FollowLinks(const std::filesystem::path& path, const LinkReader& read_link) {
  constexpr int kMaxLinks = 40;
  // The next part is the last.
  std::vector<std::string> parts;
  const auto prepend = [&](const std::filesystem::path& more) {
    std::vector<std::string_view> words = Words(more.native(), "/");
    std::erase(words, ".");
    parts.insert(parts.end(), words.rbegin(), words.rend());
  };
  prepend(path);
  std::string reached;
  for (int links = 0; !parts.empty();) {
    const std::string part = std::move(parts.back());
    parts.pop_back();
    if (part == "..") {
      reached.erase(std::min(reached.rfind('/'), reached.size()));
      continue;
    }
    std::string step = fmt::format("{}/{}", reached, part);
    const std::filesystem::path target = read_link ? read_link(step, parts.empty()) : "";
    if (target.empty()) {
      reached = std::move(step);
      continue;
    }
    if (++links > kMaxLinks) return {};
    if (target.is_absolute()) reached.clear();
    prepend(target);
  }
  return reached.empty() ? "/" : reached;
}

absl::StatusOr<std::unique_ptr<TemporaryFolder>> TemporaryFolder::Create(
    const std::filesystem::path& parent) {
  std::error_code ignored;
  std::string name = ResolvePath(
      "leitai-XXXXXX", parent.empty() ? std::filesystem::temp_directory_path(ignored) : parent);
  if (mkdtemp(name.data()) == nullptr) return Broken("cannot create {}: {}", name, ErrnoText());
  return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(name));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path UserFolder(const std::string& variable, std::string_view under_home) {
  const std::string xdg = EnvironmentValue(variable);
  return ResolvePath(xdg.starts_with('/') ? xdg : under_home, EnvironmentValue("HOME")) / "leitai";
}

std::filesystem::path FindOnPath(std::string_view name, std::string_view also) {
  const std::string folders = fmt::format("{}:{}", EnvironmentValue("PATH"), also);
  for (const std::string_view folder : Words(folders, ":")) {
    std::filesystem::path path = ResolvePath(folder) / name;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0)
      return path;
  }
  return {};
}

std::string EnvironmentValue(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

}  // namespace leitai
