#include "worker/copies/wine.h"

#include <algorithm>

#include "base/files.h"
#include "base/system/command.h"

namespace leitai {

namespace fs = std::filesystem;

absl::StatusOr<fs::path> WinePrefix::FindWine() {
  for (const char* name : {"wine", "wine64"}) {
    if (fs::path found = FindOnPath(name); !found.empty()) return found;
  }
  return absl::FailedPreconditionError(
      "it is a Windows program, and wine is not on the PATH; install Wine, as with `sudo apt "
      "install wine`");
}

std::string WinePrefix::WindowsPath(const fs::path& path) {
  std::string text = "Z:" + path.native();
  std::ranges::replace(text, '/', '\\');
  return text;
}

absl::Status WinePrefix::Create() const {
  std::error_code error;
  for (const char* name : {"drive_c/windows/temp", "dosdevices", "tmp"}) {
    if (!error) fs::create_directories(folder_ / name, error);
  }
  if (!error) fs::create_symlink("../drive_c", folder_ / "dosdevices/c:", error);
  if (!error) fs::create_symlink("/", folder_ / "dosdevices/z:", error);
  if (!error) return absl::OkStatus();
  return absl::FailedPreconditionError("cannot make its Wine prefix: " + error.message());
}

std::vector<std::string> WinePrefix::Environment() const {
  return {"WINEPREFIX=" + folder_.native(), "HOME=" + folder_.native(),
          // Debian 13's Wine aborts if this has any value.
          "TMPDIR",
          // Wine then takes its libraries from where it is installed. To fill a prefix with them
          // would take 10 s and 700 MB.
          "WINEBOOTSTRAPMODE=1",
          // No services, installers or debugger: a crash must end the process.
          "WINEDLLOVERRIDES=wineboot.exe,winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d",
          // It names a library that is missing, and says nothing else.
          "WINEDEBUG=-all,err+module", "WINETEMP=C:\\windows\\temp", "WINETMP=C:\\windows\\temp"};
}

std::string WinePrefix::StartAdvice() const {
  return bits_ == 32 ? "A 32-bit program needs Wine's 32-bit part, such as Debian's wine32:i386.\n"
                     : "";
}

fs::path WinePrefix::WithoutDrive(const fs::path& path) const {
  const fs::path drive = folder_ / "dosdevices/z:";
  if (!path.native().starts_with(drive.native() + "/")) return path;
  return path.native().substr(drive.native().size());
}

std::optional<fs::path> WinePrefix::OwnPlace(const fs::path& path) const {
  if (IsWithin(path, folder_)) return path;
  // Builds of Wine differ in where they put their server's socket.
  for (const char* start : {"/tmp/.wine-", "/tmp/wine-", "/run/user/"}) {
    if (path.native().starts_with(start)) return folder_ / path.relative_path();
  }
  return std::nullopt;
}

}  // namespace leitai
