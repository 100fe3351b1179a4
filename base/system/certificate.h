// The files of TLS. They are checked here because gRPC would only say that it cannot connect.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"

namespace leitai {

// A name in each certificate that Leitai makes. Whoever trusts that very certificate checks it by
// this name, and so reaches its coordinator at any address.
inline constexpr const char* kOwnCertificateName = "coordinator.leitai.invalid";

// A server's certificate chain and private key, as PEM.
struct Certificate {
  // Fails unless the two belong together, and the certificate is still valid.
  static absl::StatusOr<Certificate> Read(const std::filesystem::path& chain_file,
                                          const std::filesystem::path& key_file);

  // Makes a key and a certificate for it that is signed by itself and never expires, unless the
  // files exist. It names this host, loopback, and kOwnCertificateName.
  static absl::Status CreateOnce(const std::filesystem::path& chain_file,
                                 const std::filesystem::path& key_file);

  std::filesystem::path chain_file;
  std::filesystem::path key_file;
  std::string chain;
  std::string key;
};

// The PEM text of a file of one certificate or more.
absl::StatusOr<std::string> ReadCertificates(const std::filesystem::path& file);

// The SHA-256 of the first certificate in PEM text; empty if there is none.
std::string CertificateFingerprint(const std::string& pem);

// Whether the first certificate in PEM text is one that Leitai made.
bool IsOwnCertificate(const std::string& pem);

}  // namespace leitai
