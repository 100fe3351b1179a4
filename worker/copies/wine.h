// Runs a Windows program under Wine. Each process has a prefix of its own, in its copy. So it has
// its own Wine server too, which ends with it, and nothing of any user's Wine affects its play.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"

namespace leitai {

class WinePrefix {
 public:
  // `bits` are the program's.
  WinePrefix(const std::filesystem::path& copy_root, int bits)
      : folder_(copy_root / ".wine"), bits_(bits) {}

  // Fails with FailedPrecondition if this machine has none.
  static absl::StatusOr<std::filesystem::path> FindWine();

  // "Z:\home\me\net.bin" for "/home/me/net.bin".
  static std::string WindowsPath(const std::filesystem::path& path);

  absl::Status Create() const;
  std::vector<std::string> Environment() const;

  // What may be lacking if the program does not start; empty if Wine's own words will tell.
  std::string StartAdvice() const;

  // The file that Wine means by a path that leads through the drive Z:. Other paths stay.
  std::filesystem::path WithoutDrive(const std::filesystem::path& path) const;
  // For a path of Wine's own: where it is in the prefix. Nothing for any other.
  std::optional<std::filesystem::path> OwnPlace(const std::filesystem::path& path) const;

 private:
  std::filesystem::path folder_;
  int bits_;
};

}  // namespace leitai
