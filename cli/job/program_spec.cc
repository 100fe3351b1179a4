#include "cli/job/program_spec.h"

#include <unistd.h>

#include "base/text.h"
#include "cli/job/settings_file.h"
#include "worker/players/protocol.h"

namespace leitai {
namespace {

// Passes over the keys that are not about how a program runs.
absl::Status SetProgramKey(const std::string& key, const std::string& value, Parcels& parcels,
                           v1::Program& program) {
  if (key == "proto") {
    program.set_protocol(Lower(value));
  } else if (key == "arg") {
    program.add_arguments(value);
  } else if (key == "env") {
    if (value.find('=') == std::string::npos) return BadInput("write env=NAME=VALUE");
    program.add_environment(value);
  } else if (key == "threads") {
    ASSIGN_OR_RETURN(const int64_t threads, ParseInt(value, 1, kMostThreads));
    program.set_threads(threads);
  } else if (key == "memory") {
    ASSIGN_OR_RETURN(const uint64_t bytes, ParseSize(value));
    program.set_memory_bytes(bytes);
  } else if (key == "restart") {
    ASSIGN_OR_RETURN(const bool restart, ParseSwitch(value));
    program.set_restart(restart);
  } else if (key == "ranks") {
    program.mutable_dialect()->set_ranks(value == "0" ? "0-9" : value == "1" ? "1-10" : value);
  } else if (key == "letters") {
    program.mutable_dialect()->set_letters(Lower(value));
  } else if (key == "time_unit") {
    program.mutable_dialect()->set_time_unit(Lower(value));
  } else if (key == "file" || key.starts_with("file.")) {
    v1::PinnedFile& file = *program.add_files();
    if (key != "file") file.set_option(key.substr(key.find('.') + 1));
    return parcels.Pin(value, file);
  } else if (key.starts_with("run.") && key != kSettingsKey) {
    return BadInput("this Leitai has no such key; write option.{} for a setting of the engine",
                    key);
  }
  return absl::OkStatus();
}

absl::Status ReadCommitted(const EngineText& text, Parcels& parcels, v1::Program& program) {
  if (!text.Find("dir").empty())
    return BadInput("dir= does not go with git=: the program runs in its own folder");
  if (text.source.empty() || !StaysInside(text.source)) {
    return BadInput(
        "with git=, name the program by its path in the repository, such as src/engine");
  }
  const std::string ref = text.Find("ref");
  ASSIGN_OR_RETURN(*program.mutable_bundle(),
                   parcels.PackCommit(text.Find("git"), ref.empty() ? "HEAD" : ref));
  program.mutable_bundle()->set_program(std::filesystem::path(text.source).lexically_normal());
  program.mutable_bundle()->set_build(text.Find("build"));
  return absl::OkStatus();
}

absl::Status ReadPlain(const EngineText& text, Parcels& parcels, v1::Program& program) {
  if (!text.Find("ref").empty() || !text.Find("build").empty())
    return BadInput("ref= and build= need git=");
  RETURN_IF_ERROR(parcels.Pin(text.source, *program.mutable_file()));
  if (access(text.source.c_str(), X_OK) != 0) return BadInput("{} is not executable", text.source);
  const std::string folder = text.Find("dir");
  if (folder.empty()) return absl::OkStatus();
  program.set_folder(folder);
  ASSIGN_OR_RETURN(*program.mutable_bundle()->mutable_sha256(),
                   At("dir", parcels.PackTree(folder)));
  // A link to a program elsewhere would lead nowhere on another machine, so links are followed.
  std::error_code ignored;
  const std::filesystem::path inside = std::filesystem::relative(text.source, folder, ignored);
  if (StaysInside(inside)) program.mutable_bundle()->set_program(inside);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Program> ReadProgram(const GameType& game, const EngineText& text,
                                        Parcels& parcels) {
  v1::Program program;
  for (const auto& [key, value] : text.pairs)
    RETURN_IF_ERROR(At(key, SetProgramKey(key, value, parcels, program)));
  RETURN_IF_ERROR(CandidateProtocols(game, program).status());
  RETURN_IF_ERROR(text.Find("git").empty() ? ReadPlain(text, parcels, program)
                                           : ReadCommitted(text, parcels, program));
  return program;
}

}  // namespace leitai
