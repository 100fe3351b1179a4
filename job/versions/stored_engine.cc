#include "job/versions/stored_engine.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "engine/formats/record.h"
#include "engine/game/settings.h"
#include "job/spec/network_file.h"
#include "job/spec/program_files.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/git_source.h"
#include "job/versions/limit_flags.h"
#include "job/versions/network_text.h"
#include "job/versions/program_spec.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

std::vector<v1::Setting> OwnSettings(const EngineSetup& engine) {
  std::vector<v1::Setting> settings(engine.spec.settings().begin(), engine.spec.settings().end());
  if (engine.is_program()) return settings;
  SettingTexts defaults = Settings(engine.type->settings).Texts();
  std::erase_if(settings, [&](const v1::Setting& setting) {
    return defaults[setting.name()] == setting.value();
  });
  return settings;
}

EngineText TextOf(const EngineSetup& engine) {
  const v1::Program& program = engine.spec.program();
  const v1::Bundle& bundle = program.bundle();
  EngineText text{!engine.is_program() ? engine.type->name
                  : program.has_file() ? program.file().path()
                                       : bundle.program()};
  const bool is_launcher = text.source.empty();
  if (is_launcher) text.source = program.via(0);
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) text.pairs.push_back({key, value});
  };
  if (engine.spec.name() != text.source) add("name", engine.spec.name());
  add("git", bundle.repository());
  add("ref", bundle.worktree() ? std::string(kWorktreeRef) : bundle.commit());
  add("build", bundle.build());
  if (program.has_bundle()) add("dir", program.folder());
  if (!is_launcher) add(std::string(kViaKey), ViaText(program));
  for (const std::string& path : program.provided()) add(std::string(kProvidedKey), path);
  if (engine.is_program()) add(std::string(kVersionKey), engine.spec.version());
  add("proto", program.protocol());
  add("ranks", program.dialect().ranks());
  add("letters", program.dialect().letters());
  add("time_unit", program.dialect().time_unit());
  for (const std::string& argument : program.arguments()) text.pairs.push_back({"arg", argument});
  // A name alone takes its value from the stored version.
  for (const std::string& entry : program.environment())
    add("env", program.environment_is_hidden() ? entry.substr(0, entry.find('=')) : entry);
  for (const v1::PinnedFile& file : program.files())
    add(file.option().empty() ? "file" : "file." + file.option(), file.path());
  if (program.threads() > 0) add("threads", std::to_string(program.threads()));
  if (program.memory_bytes() > 0) add("memory", fmt::format("{}MB", program.memory_bytes() >> 20));
  if (program.restart()) add("restart", "on");

  for (const v1::Setting& setting : OwnSettings(engine)) {
    const bool is_network = !setting.value().empty() && setting.value() == NetworkHash(engine.spec);
    text.pairs.push_back({(IsRunnerKey(Lower(setting.name())) ? "option." : "") + setting.name(),
                          is_network ? NetworkText(engine.spec) : std::string(setting.value())});
  }
  return text;
}

RecordedVersion RecordedVersionOf(const EngineSetup& engine) {
  const v1::Bundle& bundle = engine.spec.program().bundle();
  return {.id = engine.spec.version(),
          .commit = bundle.worktree() ? std::string(kWorktreeRef) : bundle.commit(),
          .subject = bundle.worktree() ? "" : bundle.subject(),
          .limits = LimitKeys(LimitPairs(engine.spec.limits()))};
}

std::vector<const v1::PinnedFile*> ListedFiles(const v1::Program& program) {
  std::map<std::pair<bool, std::string>, const v1::PinnedFile*> sorted;
  std::vector<const v1::PinnedFile*> files = PinnedFiles(program);
  for (const v1::PinnedFile& file : program.bundle().files()) files.push_back(&file);
  for (const v1::PinnedFile* file : std::exchange(files, {}))
    sorted.emplace(std::pair(file->path() != MainFile(program), file->path()), file);
  for (const auto& [order, file] : sorted) files.push_back(file);
  return files;
}

}  // namespace leitai
