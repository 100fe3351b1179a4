#include "job/versions/network_text.h"

#include "base/files.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/network/setting.h"
#include "job/spec/network_file.h"

namespace leitai {

bool NamesNetwork(const GameType& game, std::string_view engine, const EnginePair& pair) {
  const absl::StatusOr<const EngineType*> type = game.FindEngine(engine);
  return type.ok() && (*type)->network != nullptr &&
         EqualsIgnoreCase(pair.key, network::kSetting) && network::NamesFile(pair.value);
}

std::string LocateNetwork(const std::string& value, const std::filesystem::path& folder) {
  return IsSha256(value) ? value : ResolvePath(value, folder).string();
}

absl::Status PinNetwork(const GameType& game, const std::filesystem::path& folder,
                        ProgramSources& sources, v1::Engine& engine) {
  for (v1::Setting& setting : *engine.mutable_settings()) {
    if (!NamesNetwork(game, engine.builtin().name(), {setting.name(), setting.value()}) ||
        IsSha256(setting.value()))
      continue;
    const std::string value = LocateNetwork(setting.value(), folder);
    const size_t sign = value.rfind('@');
    const bool has_hash = sign != std::string::npos && IsSha256(value.substr(sign + 1));
    v1::PinnedFile file;
    file.set_path(value.substr(0, has_hash ? sign : value.size()));
    const absl::Status pinned = sources.Pin(file);
    if (!has_hash) {
      RETURN_IF_ERROR(pinned);
      RETURN_IF_ERROR(network::ReadNetworkFile(**game.FindEngine(engine.builtin().name()),
                                               file.path(), file.path())
                          .status());
    }
    setting.set_value(has_hash ? value.substr(sign + 1) : std::string(file.sha256()));
    engine.mutable_builtin()->set_network_path(file.path());
  }
  return absl::OkStatus();
}

std::string NetworkText(const v1::Engine& engine) {
  const std::string& path = engine.builtin().network_path();
  return (path.empty() ? "" : path + "@") + NetworkHash(engine);
}

}  // namespace leitai
