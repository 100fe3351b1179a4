#include "job/spec/network_file.h"

#include <utility>

#include "base/system/sha256.h"
#include "base/text.h"
#include "engine/network/setting.h"

namespace leitai {

std::string NetworkHash(const v1::Engine& engine) {
  std::string value;
  for (const v1::Setting& setting : engine.settings()) {
    if (EqualsIgnoreCase(setting.name(), network::kSetting)) value = setting.value();
  }
  return engine.has_builtin() && IsSha256(value) ? value : "";
}

v1::Engine WithNetworkFile(v1::Engine engine, const std::string& sha256) {
  google::protobuf::RepeatedPtrField<v1::Setting> settings;
  settings.Add()->set_name(std::string(network::kSetting));
  settings[0].set_value(sha256);
  engine.mutable_builtin()->clear_network_path();
  return WithSettings(std::move(engine), settings);
}

absl::Status LoadNetwork(const std::filesystem::path& path, EngineSetup& engine) {
  const std::string& origin = engine.spec.builtin().network_path();
  ASSIGN_OR_RETURN(auto content,
                   At(engine.spec.name(),
                      network::ReadNetworkFile(
                          *engine.type, path, origin.empty() ? NetworkHash(engine.spec) : origin)));
  engine.settings->set_file_content(std::move(content));
  return absl::OkStatus();
}

}  // namespace leitai
