#include "job/versions/program_spec.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iomanip>
#include <sstream>

#include "base/files.h"
#include "base/status.h"
#include "base/system/process.h"
#include "base/system/url.h"
#include "base/text.h"
#include "job/spec/program_files.h"
#include "job/spec/setup.h"
#include "job/spec/windows_program.h"
#include "job/versions/git_source.h"
#include "job/versions/settings_file.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

absl::Status SetVia(const std::string& command, const fs::path& folder, v1::Program& program) {
  std::istringstream words(command);
  for (std::string word; words >> std::quoted(word);) {
    const bool is_path = program.via().empty() && word.find('/') != std::string::npos;
    program.add_via(is_path ? ResolvePath(word, folder).string() : word);
  }
  return program.via().empty() ? BadInput("name a command, such as java -jar") : absl::OkStatus();
}

// Passes over the keys that are not about how a program runs.
absl::Status SetProgramKey(const std::string& key, const std::string& value, const fs::path& folder,
                           v1::Program& program) {
  if (key == "proto") {
    program.set_protocol(Lower(value));
  } else if (key == "arg") {
    program.add_arguments(value);
  } else if (key == "env") {
    if (value.empty() || value.starts_with('=')) return BadInput("write env=NAME=VALUE");
    program.add_environment(value);
  } else if (key == "threads") {
    ASSIGN_OR_RETURN(const int64_t threads, ParseInt(value, 1, kMaxThreads));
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
    file.set_path(value);
  } else if (key == kViaKey) {
    return SetVia(value, folder, program);
  } else if (key == kProvidedKey) {
    program.add_provided(FollowLinks(value, {}));
  } else if (key.starts_with("run.") && key != kSettingsKey && key != kVersionKey) {
    return BadInput("this Leitai has no such key; write option.{} for a setting of the engine",
                    key);
  }
  return absl::OkStatus();
}

// "python3,arg=-u,arg=eng.py" is eng.py, started by "python3 -u". Moves the launcher and the
// arguments before the first that `is_file` takes to `via`, and gives that one. If there is none,
// the launcher finds the program itself.
std::string TakeLaunchedFile(const std::string& launcher,
                             const std::function<bool(const std::string&)>& is_file,
                             v1::Program& program) {
  program.add_via(launcher);
  auto& arguments = *program.mutable_arguments();
  const auto found = std::ranges::find_if(arguments, is_file);
  if (found == arguments.end()) return "";
  std::string file = *found;
  program.mutable_via()->Add(arguments.begin(), found);
  arguments.erase(arguments.begin(), found + 1);
  return file;
}

absl::Status PlaceInRepository(const EngineText& text, v1::Program& program) {
  if (!text.Find("dir").empty())
    return BadInput("dir= does not go with git=: the program runs in its own folder");
  std::string source = text.source;
  if (IsLauncher(source) && program.via().empty() && !program.arguments().empty()) {
    const auto is_file = [](const std::string& argument) { return !argument.starts_with('-'); };
    source = TakeLaunchedFile(source, is_file, program);
  }
  if (source.empty() || !StaysInside(source)) {
    return BadInput(
        "with git=, name the program by its path in the repository, such as src/engine");
  }
  v1::Bundle& bundle = *program.mutable_bundle();
  bundle.set_repository(WithoutCredentials(text.Find("git")));
  bundle.set_program(fs::path(source).lexically_normal());
  bundle.set_build(text.Find("build"));
  return absl::OkStatus();
}

absl::Status PlaceOnDisk(const EngineText& text, const fs::path& folder, v1::Program& program) {
  if (!text.Find("ref").empty() || !text.Find("build").empty())
    return BadInput("ref= and build= need git=");
  const std::string dir = text.Find("dir");
  std::string source = text.source;
  if (IsLauncher(source) && program.via().empty() && !IsWithin(source, dir)) {
    const fs::path home = dir.empty() ? folder : fs::path(dir);
    const auto is_file = [&](const std::string& argument) {
      std::error_code missing;
      return fs::is_regular_file(ResolvePath(argument, home), missing);
    };
    source = TakeLaunchedFile(source, is_file, program);
    if (source.empty()) program.set_folder(ResolvePath(".", home));
    if (!source.empty()) source = ResolvePath(source, home);
  }
  if (!source.empty()) program.mutable_file()->set_path(source);
  if (!dir.empty()) program.set_folder(dir);
  return absl::OkStatus();
}

std::string RefOf(const EngineText& text) {
  return text.Find("ref").empty() ? "HEAD" : text.Find("ref");
}

// Whether a stored program came from where the text says.
bool HasOrigin(const v1::Program& stored, const v1::Program& wanted, const EngineText& text) {
  const v1::Bundle& bundle = stored.bundle();
  if (!std::ranges::equal(stored.via(), wanted.via())) return false;
  if (!wanted.has_bundle()) {
    return !IsFromRepository(stored) && stored.file().path() == wanted.file().path() &&
           (stored.has_bundle() ? stored.folder() : "") == text.Find("dir");
  }
  return bundle.program() == wanted.bundle().program() &&
         bundle.build() == wanted.bundle().build() &&
         (bundle.worktree() ? kWorktreeRef : bundle.commit()) == RefOf(text);
}

void TakeStoredFiles(const v1::Program& stored, v1::Program& program) {
  if (stored.has_file()) *program.mutable_file() = stored.file();
  if (stored.has_bundle()) *program.mutable_bundle() = stored.bundle();
  if (stored.has_found()) *program.mutable_found() = stored.found();
  program.set_folder(stored.folder());
  for (v1::PinnedFile& file : *program.mutable_files()) {
    const std::vector<const v1::PinnedFile*> known = PinnedFiles(stored);
    const auto same = std::ranges::find(known, file.path(), &v1::PinnedFile::path);
    if (same != known.end()) file.set_sha256((*same)->sha256());
    if (const auto unnamed = std::ranges::find(program.found().unnamed(), file.path());
        unnamed != program.found().unnamed().end()) {
      program.mutable_found()->mutable_unnamed()->erase(unnamed);
    }
  }
}

// Gives each variable that has only a name the value that it has in `stored`, or else for us.
absl::Status FillVariables(const v1::Program& stored, v1::Program& program) {
  std::vector<std::string> known = EnvironmentWithoutOurs();
  known.insert(known.end(), stored.environment().begin(), stored.environment().end());
  for (std::string& entry : *program.mutable_environment()) {
    if (entry.find('=') != std::string::npos) continue;
    const auto found = std::find_if(known.rbegin(), known.rend(), [&](const std::string& other) {
      return other.starts_with(entry + "=");
    });
    if (found == known.rend())
      return BadInput("env: {} is not set here; export it, or write env=NAME=VALUE", Quoted(entry));
    entry = *found;
  }
  return absl::OkStatus();
}

absl::Status PackFiles(const EngineText& text, ProgramSources& sources, v1::Program& program) {
  const ProgramSources::LeftOut provided(program.provided().begin(), program.provided().end());
  if (program.has_bundle()) {
    ASSIGN_OR_RETURN(const v1::Bundle packed,
                     sources.PackRef(text.Find("git"), RefOf(text), provided));
    program.mutable_bundle()->MergeFrom(packed);
    return absl::OkStatus();
  }
  const std::string file = program.file().path();
  if (!file.empty()) RETURN_IF_ERROR(sources.Pin(*program.mutable_file()));
  if (program.via().empty() && access(file.c_str(), X_OK) != 0 && WindowsBitsOf(file) == 0)
    return BadInput("{} is not executable; if it needs an interpreter, give {}=", file, kViaKey);
  if (text.Find("dir").empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(*program.mutable_bundle(),
                   At("dir", sources.PackFolder(program.folder(), provided)));
  // A link to a program elsewhere would lead nowhere on another machine, so links are followed.
  std::error_code ignored;
  const fs::path inside = fs::relative(file, program.folder(), ignored);
  if (!file.empty() && StaysInside(inside)) program.mutable_bundle()->set_program(inside);
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadProgram(const EngineText& text, const fs::path& folder, ProgramSources& sources,
                         v1::Engine& engine) {
  v1::Program& program = *engine.mutable_program();
  for (const auto& [key, value] : text.pairs)
    RETURN_IF_ERROR(At(key, SetProgramKey(key, value, folder, program)));

  RETURN_IF_ERROR(text.Find("git").empty() ? PlaceOnDisk(text, folder, program)
                                           : PlaceInRepository(text, program));
  std::vector<v1::Program> stored;
  if (const std::string version = text.Find(kVersionKey); !version.empty()) {
    ASSIGN_OR_RETURN(stored, sources.StoredPrograms(version));
    std::erase_if(stored, [&](const v1::Program& one) { return !HasOrigin(one, program, text); });
    if (stored.empty()) engine.set_version(version);
  }
  if (stored.empty()) RETURN_IF_ERROR(sources.CheckMayReadHere());
  RETURN_IF_ERROR(FillVariables(stored.empty() ? v1::Program() : stored.back(), program));
  if (stored.empty()) {
    RETURN_IF_ERROR(PackFiles(text, sources, program));
  } else {
    TakeStoredFiles(stored.back(), program);
  }
  for (v1::PinnedFile& file : *program.mutable_files()) {
    if (!file.sha256().empty()) continue;
    RETURN_IF_ERROR(
        At(file.option().empty() ? "file" : "file." + file.option(), sources.Pin(file)));
  }
  return absl::OkStatus();
}

std::string ViaText(const v1::Program& program) {
  std::ostringstream text;
  for (const std::string& word : program.via()) {
    if (text.tellp() > 0) text << ' ';
    if (word.empty() || word.find_first_of(" \t\"") != std::string::npos) {
      text << std::quoted(word);
    } else {
      text << word;
    }
  }
  return text.str();
}

}  // namespace leitai
