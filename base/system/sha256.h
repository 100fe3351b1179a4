// Hashes and secrets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/status.h"

namespace leitai {

// In lower-case hexadecimal.
std::string Sha256(std::string_view bytes);
absl::StatusOr<std::string> Sha256OfFile(const std::filesystem::path& path);

// Whether the text has the form of one, and so is safe as a file's name.
bool IsSha256(std::string_view text);

// The first eight bytes of the SHA-256.
uint64_t Fingerprint(std::string_view bytes);

// Numbers and hexadecimal text that no one can predict.
uint64_t SecretNumber();
std::string SecretText();

}  // namespace leitai
