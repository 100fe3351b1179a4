// The network file of a built-in engine. In a job the setting's value is the file's hash.
#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"
#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Empty if the engine names no such file.
std::string NetworkHash(const v1::Engine& engine);

// The engine with the network that has this hash.
v1::Engine WithNetworkFile(v1::Engine engine, const std::string& sha256);

// Reads the engine's file from where this machine has it. Only then can the engine be made.
absl::Status LoadNetwork(const std::filesystem::path& path, EngineSetup& engine);

}  // namespace leitai
