#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/status.h"
#include "job/versions/engine_text.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr std::string_view kViaKey = "run.via";
inline constexpr std::string_view kProvidedKey = "run.provided";
inline constexpr std::string_view kVersionKey = "run.version";

// Reads the keys that say where a program comes from and how it runs, and packs what must travel.
// The text's paths must be absolute, and `folder` is where it was written. If it names a version
// that is not stored, the engine gets that id, which its files must then be shown to have.
absl::Status ReadProgram(const EngineText& text, const std::filesystem::path& folder,
                         ProgramSources& sources, v1::Engine& engine);

// The value of run.via that gives the program's command.
std::string ViaText(const v1::Program& program);

}  // namespace leitai
