#include "base/system/certificate.h"

#include <unistd.h>

#include <algorithm>
#include <memory>

#include <absl/strings/ascii.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/files.h"
#include "base/system/machine.h"
#include "base/system/sha256.h"
#include "base/system/text_file.h"

namespace leitai {
namespace {

absl::StatusOr<std::string> ReadPem(const std::filesystem::path& file) {
  return ReadTextFile(file, 4 * kMebibyte);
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

// `write` puts PEM into its argument, and returns 1 if it could.
absl::Status CreatePemOnce(const std::filesystem::path& file,
                           const std::function<int(BIO*)>& write) {
  if (access(file.c_str(), F_OK) == 0) return absl::OkStatus();
  const std::unique_ptr<BIO, decltype(&BIO_free)> sink(BIO_new(BIO_s_mem()), BIO_free);
  if (write(sink.get()) != 1) return Broken("cannot make {}: OpenSSL failed", file.string());
  std::string pem(BIO_ctrl_pending(sink.get()), '\0');
  BIO_read(sink.get(), pem.data(), static_cast<int>(pem.size()));
  return CreatePrivateFileOnce(file, pem);
}

int WriteSelfSigned(EVP_PKEY* key, BIO* sink) {
  const std::unique_ptr<X509, decltype(&X509_free)> made(X509_new(), X509_free);
  X509_set_version(made.get(), X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(made.get()), SecretNumber() >> 1);
  // A worker's clock may be behind, and RFC 5280 has this end for a certificate that has none.
  ASN1_TIME_set_string_X509(X509_getm_notBefore(made.get()), "20200101000000Z");
  ASN1_TIME_set_string_X509(X509_getm_notAfter(made.get()), "99991231235959Z");
  X509_NAME* name = X509_get_subject_name(made.get());
  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(kOwnCertificateName), -1, -1,
                             0);
  X509_set_issuer_name(made.get(), name);
  X509_set_pubkey(made.get(), key);
  std::string host = HostName();
  std::erase_if(host, [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '.'; });
  const std::string names = fmt::format("DNS:{},DNS:localhost,IP:127.0.0.1,IP:::1{}{}",
                                        kOwnCertificateName, host.empty() ? "" : ",DNS:", host);
  const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, names.c_str()),
      X509_EXTENSION_free);
  if (key == nullptr || !extension || X509_add_ext(made.get(), extension.get(), -1) != 1 ||
      X509_sign(made.get(), key, EVP_sha256()) == 0) {
    return 0;
  }
  return PEM_write_bio_X509(sink, made.get());
}

}  // namespace

absl::Status Certificate::CreateOnce(const std::filesystem::path& chain_file,
                                     const std::filesystem::path& key_file) {
  RETURN_IF_ERROR(CreatePemOnce(key_file, [](BIO* sink) {
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
        EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    return PEM_write_bio_PrivateKey(sink, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  }));
  // From the file, since another process may have made the key first.
  return CreatePemOnce(chain_file, [&](BIO* sink) {
    const std::string pem = ReadPem(key_file).value_or("");
    return WriteSelfSigned(FirstInPem(pem, PEM_read_bio_PrivateKey, EVP_PKEY_free).get(), sink);
  });
}

std::string CertificateFingerprint(const std::string& pem) {
  const auto certificate = FirstInPem(pem, PEM_read_bio_X509, X509_free);
  if (!certificate) return "";
  std::string der(std::max(i2d_X509(certificate.get(), nullptr), 0), '\0');
  auto* next = reinterpret_cast<unsigned char*>(der.data());
  i2d_X509(certificate.get(), &next);
  return Sha256(der);
}

bool IsOwnCertificate(const std::string& pem) {
  const auto certificate = FirstInPem(pem, PEM_read_bio_X509, X509_free);
  return certificate && X509_check_host(certificate.get(), kOwnCertificateName, 0, 0, nullptr) == 1;
}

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
