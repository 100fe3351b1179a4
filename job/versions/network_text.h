// How users name a built-in engine's network: FILE, the HASH of one that a job has stored, or
// FILE@HASH, which is that one wherever it is found.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/status.h"
#include "engine/game/game.h"
#include "job/versions/engine_text.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Whether this is the setting of a built-in engine that names a file.
bool NamesNetwork(const GameType& game, std::string_view engine, const EnginePair& pair);

// The value with its path absolute.
std::string LocateNetwork(const std::string& value, const std::filesystem::path& folder);

// If the engine's setting names a file, checks and pins that, and puts its hash in its place.
absl::Status PinNetwork(const GameType& game, const std::filesystem::path& folder,
                        ProgramSources& sources, v1::Engine& engine);

// For an engine that has a NetworkHash.
std::string NetworkText(const v1::Engine& engine);

}  // namespace leitai
