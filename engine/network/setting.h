// The setting by which an engine is given its network.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "engine/game/engine.h"
#include "engine/network/network.h"

namespace leitai::network {

inline constexpr std::string_view kSetting = "network";

// `neural`: the same engine with the setting. The caller gives it its `create`.
EngineType WithNetwork(EngineType type, const Design& (*design)());

// Whether the setting's value names a file.
bool NamesFile(std::string_view value);

bool IsUntrained(const Settings& settings);

// Reads a file, if it is a sound network of this engine's. Errors call it `name`.
absl::StatusOr<std::shared_ptr<const std::string>> ReadNetworkFile(
    const EngineType& type, const std::filesystem::path& path, std::string_view name);

// Nothing if it is untrained.
std::optional<Network> NetworkOf(const Design& design, const Settings& settings);

// A signature is played without the engine's own file, whose hash is among its settings anyway.
// This puts seeded noise in its place. For the shipped network it gives a text that changes with
// it.
std::string StandInForSignature(const Design& design, Settings& settings);

}  // namespace leitai::network
