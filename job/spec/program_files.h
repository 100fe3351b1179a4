// The files that make up a program, and where they lie. Paths are those of the sender's machine,
// and a worker's copy keeps each file at the whole of its path.
#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "leitai/v1/job.pb.h"

namespace leitai {

// The variables that list folders in which a program may find files of its own.
inline constexpr std::array<std::string_view, 3> kSearchPaths = {"PATH", "LD_LIBRARY_PATH",
                                                                 "PYTHONPATH"};

// Whether a command only runs the program that its arguments name, as python3 and java do.
bool IsLauncher(const std::filesystem::path& command);

// Whether the program comes from a git repository.
bool IsFromRepository(const v1::Program& program);

// Where the program's bundle is unpacked; empty if it has none.
std::filesystem::path BundleFolder(const v1::Program& program);

// The executable, script or jar; empty if `via` finds it by itself.
std::filesystem::path MainFile(const v1::Program& program);

std::filesystem::path WorkingFolder(const v1::Program& program);

// The main file if it is not in the bundle, then the files that were named, and then those found.
std::vector<const v1::PinnedFile*> PinnedFiles(const v1::Program& program);

// The path with the version's own symbolic links followed.
std::filesystem::path RealPathIn(const v1::Program& program, const std::filesystem::path& path);

// The hashes of all that a worker may have to download, and of what the job has made.
std::set<std::string> TravellingFiles(const v1::JobSpec& spec);

// The end of an argument, variable or setting that is an absolute path, as in "/nets/a" and
// "--net=/nets/a"; empty if it has none.
std::string_view PathIn(std::string_view text);

// The arguments, those of `via` too, the variables, and the settings' values.
std::vector<std::string> TextsGivenTo(const v1::Engine& engine);

}  // namespace leitai
