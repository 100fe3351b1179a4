#include "base/system/url.h"

#include <charconv>

#include "base/text.h"

namespace leitai {
namespace {

constexpr std::string_view kAfterScheme = "://";

// What stands before "@" in the authority with which the text begins; empty if it has no "@".
std::string_view UserInfoOf(std::string_view text) {
  const std::string_view authority = text.substr(0, text.find_first_of("/ \t\n"));
  const size_t sign = authority.rfind('@');
  return authority.substr(0, sign == std::string_view::npos ? 0 : sign);
}

bool EndsWithWebScheme(std::string_view text) {
  const std::string tail = Lower(text.substr(text.size() - std::min<size_t>(text.size(), 5)));
  return tail.ends_with("http") || tail == "https" || tail.ends_with("ftp") ||
         tail.ends_with("ftps");
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = text.front();
    if (unsigned char escaped = 0;
        byte == '%' && text.size() > 2 &&
        std::from_chars(&text[1], &text[2] + 1, escaped, 16).ptr == &text[2] + 1) {
      byte = escaped;
      text.remove_prefix(2);
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace

std::optional<UrlCredentials> CredentialsIn(std::string_view url) {
  const size_t scheme = url.find(kAfterScheme);
  if (scheme == std::string_view::npos || !EndsWithWebScheme(url.substr(0, scheme)))
    return std::nullopt;
  const size_t start = scheme + kAfterScheme.size();
  const std::string_view info = UserInfoOf(url.substr(start));
  if (info.empty()) return std::nullopt;
  const std::string clean = WithoutCredentials(url);
  const size_t colon = std::min(info.find(':'), info.size());
  return UrlCredentials{clean.substr(0, clean.find('/', start)),
                        PercentDecoded(info.substr(0, colon)),
                        PercentDecoded(info.substr(std::min(colon + 1, info.size())))};
}

std::string WithoutCredentials(std::string_view text) {
  std::string clean;
  for (size_t scheme = 0; (scheme = text.find(kAfterScheme)) != std::string_view::npos;) {
    const bool keeps_user = !EndsWithWebScheme(text.substr(0, scheme));
    clean += text.substr(0, scheme + kAfterScheme.size());
    text.remove_prefix(scheme + kAfterScheme.size());
    const std::string_view info = UserInfoOf(text);
    if (info.empty()) continue;
    text.remove_prefix(info.size() + 1);
    if (keeps_user) clean.append(info.substr(0, info.find(':'))).append("@");
  }
  return clean.append(text);
}

}  // namespace leitai
