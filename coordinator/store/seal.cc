#include "coordinator/store/seal.h"

#include <zlib.h>

namespace leitai {
namespace {

constexpr size_t kSealBytes = 4;

// The lowest byte first.
std::string Checksum(std::string_view bytes) {
  uint64_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  std::string text;
  for (; text.size() < kSealBytes; sum >>= 8) text.push_back(static_cast<char>(sum));
  return text;
}

}  // namespace

std::string Seal(std::string bytes) {
  bytes += Checksum(bytes);
  return bytes;
}

std::optional<std::string_view> Unseal(std::string_view sealed) {
  if (sealed.size() < kSealBytes) return std::nullopt;
  const std::string_view bytes = sealed.substr(0, sealed.size() - kSealBytes);
  return sealed.ends_with(Checksum(bytes)) ? std::optional(bytes) : std::nullopt;
}

bool Unseal(std::string_view sealed, google::protobuf::MessageLite& message) {
  const std::optional<std::string_view> bytes = Unseal(sealed);
  return bytes && message.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()));
}

}  // namespace leitai
