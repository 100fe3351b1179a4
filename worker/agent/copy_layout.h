// Where a program and its files lie in `copy`, the folder of a worker's copy of them.
#pragma once

#include <filesystem>

#include "leitai/v1/job.pb.h"

namespace leitai {

// The folder that the program ran in on its author's machine, and its counterpart.
std::filesystem::path HomeOf(const v1::Program& program);
std::filesystem::path HomeInCopy(const v1::Program& program, const std::filesystem::path& copy);

std::filesystem::path PlaceInCopy(const v1::Program& program, const v1::PinnedFile& file,
                                  const std::filesystem::path& copy);

// Links what lies around the original into a copy that has no bundle. Engines look for data near
// themselves, and may quietly play worse without it. Nothing may be written to the copy afterwards.
void LinkSurroundings(const v1::Program& program, const std::filesystem::path& copy);

}  // namespace leitai
