#include "job/spec/travelling_files.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>

#include "base/status.h"
#include "base/system/archive.h"
#include "proto/wire/tokens.h"

namespace leitai {

absl::Status CheckMayTravel(const std::filesystem::path& file) {
  std::error_code missing;
  const uintmax_t bytes = std::filesystem::file_size(file, missing);
  if (missing || bytes <= kMaxArchiveBytes) return absl::OkStatus();
  return BadInput(
      "needs {0}, which is larger than the limit of {1} GiB for a file that travels; put it on "
      "each machine, and add run.provided={0}",
      file.string(), kMaxArchiveBytes >> 30);
}

std::string FirstBytes(const std::filesystem::path& file) {
  std::string bytes(256, '\0');
  bytes.resize(std::ifstream(file).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

absl::Status CheckIsNoLfsPointer(const std::filesystem::path& file, const std::string& name) {
  if (!FirstBytes(file).starts_with("version https://git-lfs.")) return absl::OkStatus();
  return BadInput(
      "needs {}, which is a Git LFS pointer and not the file itself; run `git lfs install` and "
      "`git lfs pull` in its repository",
      name);
}

bool MayBeEngineFile(const std::filesystem::path& path) {
  const auto is_data_folder = [](const std::filesystem::path& folder) {
    std::error_code missing;
    return std::filesystem::exists(folder / kAdminTokenFile, missing);
  };
  const std::string name = path.filename();
  // An engine's folder may itself serve as a data folder.
  const bool is_ours = name.ends_with(".token") || name.starts_with("leitai.db") ||
                       name.starts_with("coordinator.") || name == "files" || name == "cache" ||
                       name == "locks";
  return name != ".git" && name != "__pycache__" &&
         !(is_ours && is_data_folder(path.parent_path()));
}

bool MayGoWithEngine(const std::filesystem::path& path) {
  return MayBeEngineFile(path) && !HoldsToken(path);
}

bool LooksSecret(const std::filesystem::path& path, const std::filesystem::path& name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({".envrc", ".netrc", ".git-credentials", ".npmrc", ".pypirc",
                                       ".pgpass", ".ssh", ".gnupg", ".aws", ".kube", ".docker"});
  const auto keeps_passwords = [&](const std::string& part) {
    return part.ends_with(".env") || part.starts_with(".env.") ||
           std::ranges::count(kNames, part) > 0;
  };
  if (std::ranges::any_of(name, keeps_passwords)) return true;
  if (std::error_code missing; !is_regular_file(symlink_status(path, missing))) return false;
  const std::string start = FirstBytes(path);
  return start.starts_with("-----BEGIN ") && start.find("PRIVATE KEY") != std::string::npos;
}

}  // namespace leitai
