#include "job/spec/windows_program.h"

#include <cstdint>
#include <fstream>

namespace leitai {

int WindowsBitsOf(const std::filesystem::path& file) {
  // The layout is that of Microsoft's "PE Format".
  constexpr int kPlaceOfHeaderOffset = 0x3C;
  constexpr int kMachineAfterSignature = 4;
  constexpr uint32_t kMachineI386 = 0x14C;
  std::ifstream stream(file, std::ios::binary);
  const auto number_at = [&](int64_t place, int bytes) {
    uint32_t number = 0;
    stream.seekg(place);
    for (int i = 0; i < bytes; ++i) number |= static_cast<uint32_t>(stream.get() & 0xFF) << 8 * i;
    return stream ? number : 0;
  };
  if (number_at(0, 2) != ('M' | 'Z' << 8)) return 0;
  const int64_t header = number_at(kPlaceOfHeaderOffset, 4);
  if (number_at(header, 4) != ('P' | 'E' << 8)) return 0;
  return number_at(header + kMachineAfterSignature, 2) == kMachineI386 ? 32 : 64;
}

}  // namespace leitai
