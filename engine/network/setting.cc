#include "engine/network/setting.h"

#include <cstdlib>
#include <utility>

#include "base/files.h"
#include "base/text.h"

namespace leitai::network {
namespace {

enum Source : uint8_t { kShipped, kUntrained, kFromFile };

SettingSpec NetworkSpec() {
  return SettingSpec::File(std::string(kSetting), {"shipped", "untrained"},
                           "the network; an untrained one corrects nothing");
}

}  // namespace

EngineType WithNetwork(EngineType type, const Design& (*design)()) {
  type.name = "neural";
  type.summary = "`modern` with a small network that corrects its evaluation";
  type.settings.push_back(NetworkSpec());
  type.network = design;
  type.describe_moves = nullptr;
  return type;
}

bool NamesFile(std::string_view value) {
  return NetworkSpec().Parse(value).value_or(0) == kFromFile;
}

bool IsUntrained(const Settings& settings) { return settings.Get(kSetting) == kUntrained; }

absl::StatusOr<std::shared_ptr<const std::string>> ReadNetworkFile(
    const EngineType& type, const std::filesystem::path& path, std::string_view name) {
  ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxFileBytes));
  if (const absl::Status parsed = Network::Parse(type.network(), bytes).status(); !parsed.ok())
    return BadInput("{} {}", name, MessageOf(parsed));
  return std::make_shared<const std::string>(std::move(bytes));
}

std::optional<Network> NetworkOf(const Design& design, const Settings& settings) {
  const int source = settings.Get(kSetting);
  if (source == kUntrained) return std::nullopt;
  // To play on with another network would give wrong results.
  if (source == kFromFile && settings.file_content() == nullptr) std::abort();
  return Network::Parse(design, source == kShipped ? design.shipped : *settings.file_content())
      .value();
}

std::string StandInForSignature(const Design& design, Settings& settings) {
  const int source = settings.Get(kSetting);
  if (source == kFromFile) {
    settings.set_file_content(
        std::make_shared<const std::string>(Network::Noise(design, design.widths[0], 1).Bytes()));
  }
  if (source != kShipped) return "";
  return std::string(design.shipped.substr(design.shipped.size() - kChecksumBytes));
}

}  // namespace leitai::network
