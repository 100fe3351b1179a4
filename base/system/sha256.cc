#include "base/system/sha256.h"

#include <array>
#include <cstdlib>
#include <memory>

#include <absl/strings/escaping.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "base/files.h"

namespace leitai {
namespace {

using Digest = std::array<unsigned char, 32>;

class Hasher {
 public:
  Hasher() {
    // Looking the algorithm up costs more than hashing a game.
    static const EVP_MD* const kAlgorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    if (EVP_DigestInit_ex(context_.get(), kAlgorithm, nullptr) != 1) std::abort();
  }

  Hasher& Add(std::string_view bytes) {
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
    return *this;
  }

  Digest Finish() {
    Digest digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return digest;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::string Hex(const Digest& digest) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

uint64_t LeadingNumber(const Digest& digest) {
  uint64_t number = 0;
  for (size_t i = 0; i < sizeof number; ++i) number = number << 8 | digest[i];
  return number;
}

Digest SecretBytes() {
  Digest bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) std::abort();
  return bytes;
}

}  // namespace

std::string Sha256(std::string_view bytes) { return Hex(Hasher().Add(bytes).Finish()); }

absl::StatusOr<std::string> Sha256OfFile(const std::filesystem::path& path) {
  Hasher hasher;
  RETURN_IF_ERROR(ReadChunks(path, [&](std::string_view chunk) {
    hasher.Add(chunk);
    return absl::OkStatus();
  }));
  return Hex(hasher.Finish());
}

bool IsSha256(std::string_view text) {
  return text.size() == 2 * sizeof(Digest) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

uint64_t Fingerprint(std::string_view bytes) { return LeadingNumber(Hasher().Add(bytes).Finish()); }

uint64_t SecretNumber() { return LeadingNumber(SecretBytes()); }

std::string SecretText() { return Hex(SecretBytes()); }

}  // namespace leitai
