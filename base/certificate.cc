#include "base/certificate.h"

#include <memory>

#include <openssl/pem.h>

#include "base/files.h"

namespace leitai {
namespace {

absl::StatusOr<std::string> ReadPem(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::vector<std::string> readings, ReadTextFile(file, 4 * kMebibyte));
  return readings.front();
}

// Null if there is none. It never asks for a passphrase.
template <typename T>
auto FirstInPem(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
                void (*release)(T*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  return std::unique_ptr<T, void (*)(T*)>(read(source.get(), nullptr, no_passphrase, nullptr),
                                          release);
}

}  // namespace

absl::StatusOr<std::string> ReadCertificates(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(std::string pem, ReadPem(file));
  if (FirstInPem(pem, PEM_read_bio_X509, X509_free)) return pem;
  return BadInput("{}: there is no PEM certificate in it", file.string());
}

absl::StatusOr<Certificate> Certificate::Read(const std::filesystem::path& chain_file,
                                              const std::filesystem::path& key_file) {
  Certificate read{chain_file, key_file};
  ASSIGN_OR_RETURN(read.chain, ReadCertificates(chain_file));
  ASSIGN_OR_RETURN(read.key, ReadPem(key_file));
  const auto certificate = FirstInPem(read.chain, PEM_read_bio_X509, X509_free);
  const auto key = FirstInPem(read.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key)
    return BadInput("{}: there is no PEM key without a passphrase in it", key_file.string());
  if (X509_check_private_key(certificate.get(), key.get()) != 1)
    return BadInput("{} is not the key of {}", key_file.string(), chain_file.string());
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0)
    return BadInput("{}: the certificate has expired", chain_file.string());
  return read;
}

}  // namespace leitai
