#include "proto/wire/tokens.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/files.h"
#include "base/system/sha256.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr std::string_view kBeforeFingerprint = ".tls-";

}  // namespace

TokenParts TokenParts::Of(std::string_view token) {
  const size_t mark = token.rfind(kBeforeFingerprint);
  if (mark == std::string_view::npos || !IsSha256(token.substr(mark + kBeforeFingerprint.size())))
    return {std::string(token)};
  return {std::string(token.substr(0, mark)),
          std::string(token.substr(mark + kBeforeFingerprint.size()))};
}

std::string TokenParts::Text() const {
  return fingerprint.empty() ? secret
                             : fmt::format("{}{}{}", secret, kBeforeFingerprint, fingerprint);
}

std::string RoleName(v1::Role role) { return EnumWord(v1::Role_Name(role), "ROLE_"); }

absl::StatusOr<std::string> ParseToken(std::string_view text) {
  const std::string_view token = Trim(text);
  if (token.empty() || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput("a token is one word of printable ASCII, and this is not");
  }
  return std::string(token);
}

absl::StatusOr<std::string> ReadToken(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(file, kKibibyte));
  return At(file.string(), ParseToken(text));
}

bool HoldsToken(const std::filesystem::path& file) {
  std::error_code not_regular;
  const uintmax_t bytes = std::filesystem::file_size(file, not_regular);
  // Those in /proc say that they are empty, and a read of one may block.
  if (not_regular || bytes == 0 || bytes > kKibibyte) return false;
  const absl::StatusOr<std::string> token = ReadToken(file);
  return token.ok() &&
         (file.extension() == ".token" || !TokenParts::Of(*token).fingerprint.empty());
}

}  // namespace leitai
