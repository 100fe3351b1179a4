// Tokens are secrets that say what a caller may do. They live in files or the environment, and
// never on a command line.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

inline constexpr std::string_view kAdminTokenFile = "admin.token";
inline constexpr std::string_view kWorkerTokenFile = "worker.token";

// The call's metadata holds kTokenScheme and the token under this key.
inline constexpr std::string_view kTokenKey = "authorization";
inline constexpr std::string_view kTokenScheme = "Bearer ";

// "admin", "reader" or "worker"; empty for any other.
std::string RoleName(v1::Role role);

// Trims the text, and checks that it could be a token. Errors do not show it.
absl::StatusOr<std::string> ParseToken(std::string_view text);

// A token is a secret, which may be followed by the fingerprint of its coordinator's certificate.
struct TokenParts {
  static TokenParts Of(std::string_view token);
  std::string Text() const;

  std::string secret;
  // Empty if it has none.
  std::string fingerprint;
};

absl::StatusOr<std::string> ReadToken(const std::filesystem::path& file);

// Whether the file holds a token: one with a fingerprint under any name, or any in a file whose
// name ends in ".token".
bool HoldsToken(const std::filesystem::path& file);

}  // namespace leitai
