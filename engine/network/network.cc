#include "engine/network/network.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include <boost/crc.hpp>

#include "base/random.h"
#include "base/text.h"
#include "engine/game/samples.h"

namespace leitai::network {
namespace {

constexpr std::string_view kMagic = "LEITAINN";
constexpr size_t kNameBytes = 22;
constexpr size_t kHeaderBytes = kMagic.size() + kNameBytes + 2;

uint32_t Checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

uint16_t TwoBytesAt(std::string_view bytes, size_t at) {
  return static_cast<uint8_t>(bytes[at]) | static_cast<uint8_t>(bytes[at + 1]) << 8;
}

bool IsIntact(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes + kChecksumBytes) return false;
  std::string expected;
  AppendLittleEndian(Checksum(bytes.substr(0, bytes.size() - kChecksumBytes)), kChecksumBytes,
                     expected);
  return bytes.ends_with(expected);
}

bool MayOverflow(const Network& network) {
  return std::ranges::any_of(kSides, [&](Side mover) {
    const Layout::Head head = network.layout.head(mover);
    return std::ranges::any_of(
        std::span(network.weights).subspan(head.rows, head.biases - head.rows),
        [most = network.layout.max_head_weight()](int weight) { return std::abs(weight) > most; });
  });
}

}  // namespace

Layout::Head Layout::head(Side mover) const {
  const size_t units = design->head_units;
  const size_t row_size = 2 * static_cast<size_t>(width);
  const size_t own_size = (units + 1) * (row_size + 1) + units + row_size;
  Head head{.rows = biases() + width + (design->has_head_per_side ? mover * own_size : 0)};
  head.biases = head.rows + (units + 1) * row_size;
  head.outputs = head.biases + units + 1;
  head.promises = head.outputs + units;
  head.end = head.promises + row_size;
  return head;
}

int Layout::max_head_weight() const {
  const int most_pooled = (kUnit >> design->pool_shift) * design->max_groups;
  return std::min(INT32_MAX / (2 * width * most_pooled), INT16_MAX);
}

absl::StatusOr<Network> Network::Parse(const Design& design, std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return BadInput("is not a network that Leitai made");
  if (!IsIntact(bytes)) return BadInput("is damaged or cut short: its checksum does not match");
  std::string_view name = bytes.substr(kMagic.size(), kNameBytes);
  name = name.substr(0, name.find('\0'));
  if (name != design.name) {
    return BadInput("is a network of the design {}, and this engine's is {}", Quoted(name),
                    Quoted(design.name));
  }
  Network network{{&design, TwoBytesAt(bytes, kHeaderBytes - 2)}};
  if (std::ranges::count(design.widths, network.layout.width) == 0 ||
      bytes.size() != kHeaderBytes + 2 * network.layout.size() + kChecksumBytes)
    return BadInput("is damaged: it has not the size of its design");
  network.weights.resize(network.layout.size());
  for (size_t i = 0; i < network.weights.size(); ++i)
    network.weights[i] = static_cast<int16_t>(TwoBytesAt(bytes, kHeaderBytes + 2 * i));
  if (MayOverflow(network)) return BadInput("is damaged: it has weights that are too large");
  return network;
}

Network Network::Noise(const Design& design, int width, uint64_t seed) {
  Network network{{&design, width}};
  Random random(seed);
  network.weights.resize(network.layout.size());
  for (int16_t& weight : network.weights) weight = random.Between(-kUnit / 8, kUnit / 8);
  // A group with no input must add nothing.
  std::fill_n(network.weights.data() + network.layout.biases(), width, 0);
  return network;
}

std::string Network::Bytes() const {
  std::string bytes = std::string(kMagic) + layout.design->name;
  bytes.resize(kMagic.size() + kNameBytes);
  AppendLittleEndian(layout.width, 2, bytes);
  for (const int16_t weight : weights) AppendLittleEndian(static_cast<uint16_t>(weight), 2, bytes);
  AppendLittleEndian(Checksum(bytes), kChecksumBytes, bytes);
  return bytes;
}

}  // namespace leitai::network
