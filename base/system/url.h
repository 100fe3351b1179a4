// The secrets that a URL can hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace leitai {

struct UrlCredentials {
  // "https://host:8443".
  std::string origin;
  // With their percent escapes undone.
  std::string user;
  std::string password;
};

// Those of an HTTP or FTP URL that has any.
std::optional<UrlCredentials> CredentialsIn(std::string_view url);

// Takes the password out of each URL in the text. An HTTP URL loses its user too, since hosts take
// a token in that place.
std::string WithoutCredentials(std::string_view text);

}  // namespace leitai
