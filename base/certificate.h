// The files of TLS. They are checked here because gRPC would only say that it cannot connect.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"

namespace leitai {

// A server's certificate chain and private key, as PEM.
struct Certificate {
  // Fails unless the two belong together, and the certificate is still valid.
  static absl::StatusOr<Certificate> Read(const std::filesystem::path& chain_file,
                                          const std::filesystem::path& key_file);

  std::filesystem::path chain_file;
  std::filesystem::path key_file;
  std::string chain;
  std::string key;
};

// The PEM text of a file of one certificate or more.
absl::StatusOr<std::string> ReadCertificates(const std::filesystem::path& file);

}  // namespace leitai
