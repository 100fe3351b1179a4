#pragma once

#include <filesystem>

namespace leitai {

// 32 or 64 for a Windows program, and 0 for any other file. Its content decides, since programs for
// Linux are sometimes named *.exe too.
int WindowsBitsOf(const std::filesystem::path& file);

}  // namespace leitai
