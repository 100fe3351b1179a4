#pragma once

#include <filesystem>
#include <vector>

namespace leitai {

// Whether a path is among the system's own programs, libraries and settings.
bool IsSystemPath(const std::filesystem::path& path);

// Whether a folder is a Python or conda environment, which works only where it was made.
bool IsInterpreterEnvironment(const std::filesystem::path& folder);

// Tells a program's files from those that each machine has for itself: the system's, its
// interpreters', and those that the user said are provided. Paths must be absolute and have no
// "..".
class MachinePaths {
 public:
  MachinePaths(const std::vector<std::filesystem::path>& own_folders,
               std::vector<std::filesystem::path> provided);

  bool Contains(const std::filesystem::path& path) const;

  // Whether the path is in the program's own folder.
  bool IsProgramsOwn(const std::filesystem::path& path) const;

  // Hears that a command is run. If it is an interpreter, its installation is the machine's,
  // wherever that is.
  void NoteCommand(const std::filesystem::path& command);

 private:
  std::vector<std::filesystem::path> own_folders_;
  std::vector<std::filesystem::path> provided_;
  std::vector<std::filesystem::path> installations_;
};

}  // namespace leitai
