#include "job/versions/engine_spec.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.h"
#include "base/status.h"
#include "base/system/url.h"
#include "base/text.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/spec/program_files.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/spec/version.h"
#include "job/versions/engine_names.h"
#include "job/versions/git_source.h"
#include "job/versions/limit_flags.h"
#include "job/versions/network_text.h"
#include "job/versions/program_spec.h"
#include "job/versions/settings_file.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// An engine's text for a message, up to its first variable, whose value may be a secret.
std::string WithoutSecrets(std::string_view text) {
  const size_t variable = Lower(text).find(",env=");
  return WithoutCredentials(text.substr(0, variable)) +
         (variable == std::string::npos ? "" : ",env=...");
}

// A word without a slash is a built-in engine, or else a program on the PATH.
absl::StatusOr<std::string> LocateSource(const GameType& game, const EngineText& engine,
                                         const fs::path& folder) {
  const std::string& source = engine.source;
  if (!engine.Find("git").empty()) return source;
  const std::string dir = engine.Find("dir");
  const bool bare = source.find('/') == std::string::npos;
  const absl::StatusOr<const EngineType*> builtin = game.FindEngine(source);
  if (bare && builtin.ok() && dir.empty()) return (*builtin)->name;
  if (!dir.empty() && IsFile(ResolvePath(source, dir))) return ResolvePath(source, dir).string();
  if (!bare || (!engine.Find(kViaKey).empty() && IsFile(folder / source)))
    return ResolvePath(source, folder).string();
  // Each machine looks for its own.
  if (IsLauncher(source)) return source;
  // Debian keeps engines in /usr/games, which is not on root's PATH.
  if (const fs::path found = FindOnPath(source, "/usr/games"); !found.empty())
    return found.string();
  if (builtin.ok()) return (*builtin)->name;
  if (IsFile(folder / source)) return BadInput("to run the file {0}, write ./{0}", source);
  return builtin.status();
}

// An interpreter will run in its script's folder, but is given its files as a shell would give
// them.
void LocateLaunchedFiles(EngineText& engine, const fs::path& folder) {
  if (!IsLauncher(engine.source) || !engine.Find("dir").empty() || !engine.Find("git").empty())
    return;
  for (auto& [key, value] : engine.pairs) {
    if (key == "arg" && IsFile(folder / value)) value = ResolvePath(value, folder);
  }
}

absl::StatusOr<std::vector<EngineText>> ExpandGiven(const Given& given,
                                                    std::string_view prefix = "") {
  ASSIGN_OR_RETURN(const std::vector<std::string> texts,
                   ExpandSweeps(std::string(prefix) + given.text));
  std::vector<EngineText> engines;
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(engines.emplace_back(), ParseEngineText(text));
    for (auto& [key, value] : engines.back().pairs) {
      if ((key == "git" && !IsGitUrl(value)) || key == "dir" || key == "file" ||
          key == kSettingsKey || key == kProvidedKey || key.starts_with("file.") ||
          value.starts_with("~/")) {
        value = ResolvePath(value, given.folder);
      }
    }
  }
  return engines;
}

// The engine's own pairs win.
EngineText WithCommonPairs(EngineText engine, const EngineText& common) {
  std::vector<EnginePair> taken = common.pairs;
  std::erase_if(taken, [&](const EnginePair& pair) {
    const auto same_key = [&](const EnginePair& own) {
      return EqualsIgnoreCase(own.key, pair.key);
    };
    return !IsListKey(pair.key) && std::ranges::any_of(engine.pairs, same_key);
  });
  engine.pairs.insert(engine.pairs.begin(), taken.begin(), taken.end());
  return engine;
}

absl::Status SetKey(const EnginePair& pair, v1::Engine& engine) {
  const auto& [key, value] = pair;
  if (key == "name" || key == kSettingsKey) return absl::OkStatus();
  if (IsLimitKey(key)) {
    return SetLimit(key, value, *engine.mutable_limits());
  }
  if (IsRunnerKey(key)) {
    if (key == kVersionKey && !IsVersionId(value))
      return BadInput("{} is not a version's id, which has 16 hexadecimal digits", Quoted(value));
    if (engine.has_program()) return absl::OkStatus();
    if (key == kVersionKey) {
      engine.set_version(value);
      return absl::OkStatus();
    }
    // A built-in engine has one thread and starts afresh anyway, so --each may say that of all.
    if (key == "restart" || key == "memory" || (key == "threads" && value == "1"))
      return absl::OkStatus();
    return BadInput("this is for programs, and {} is built in", engine.builtin().name());
  }
  v1::Setting& setting = *engine.add_settings();
  setting.set_name(key.starts_with("option.") ? key.substr(key.find('.') + 1) : key);
  setting.set_value(value);
  return absl::OkStatus();
}

// The engine's own pairs win.
absl::Status AddFiledSettings(const GameType& game, const fs::path& file, ProgramSources& sources,
                              v1::Engine& engine) {
  ASSIGN_OR_RETURN(const std::vector<FiledSetting> filed, ReadSettingsFile(file));
  const auto own = engine.settings();
  engine.clear_settings();
  google::protobuf::RepeatedPtrField<v1::Setting> taken;
  for (const auto& [setting, place] : filed) {
    v1::Engine trial = engine;
    trial.clear_settings();
    *trial.add_settings() = setting;
    RETURN_IF_ERROR(At(place, PinNetwork(game, file.parent_path(), sources, trial)));
    RETURN_IF_ERROR(At(place, ReadEngine(game, trial).status()));
    taken.Add()->Swap(trial.mutable_settings(0));
    if (engine.has_builtin() && engine.builtin().network_path().empty())
      *engine.mutable_builtin() = trial.builtin();
  }
  *engine.mutable_settings() = std::move(taken);
  engine = WithSettings(engine, own);
  return absl::OkStatus();
}

// A built-in engine's memory is its hash table, if it has one. Its own `hash` wins.
absl::Status SetBuiltinMemory(const GameType& game, std::string_view size, v1::Engine& engine) {
  ASSIGN_OR_RETURN(const uint64_t bytes, ParseSize(size));
  ASSIGN_OR_RETURN(const EngineType* type, game.FindEngine(engine.builtin().name()));
  const auto hash = std::ranges::find(type->settings, "hash", &SettingSpec::name);
  const auto is_hash = [](const v1::Setting& own) { return EqualsIgnoreCase(own.name(), "hash"); };
  if (hash == type->settings.end() || std::ranges::any_of(engine.settings(), is_hash))
    return absl::OkStatus();
  const uint64_t megabytes = std::min<uint64_t>(bytes / kMebibyte, hash->max);
  return SetKey({hash->name, std::to_string(megabytes)}, engine);
}

absl::Status FillEngine(const GameType& game, const WrittenEngine& written, ProgramSources& sources,
                        v1::Engine& engine) {
  const EngineText& text = written.text;
  if (text.source.starts_with('/') || IsLauncher(text.source) || !text.Find("git").empty()) {
    RETURN_IF_ERROR(At(engine.name(), ReadProgram(text, written.folder, sources, engine)));
  } else {
    engine.mutable_builtin()->set_name(text.source);
  }
  for (const EnginePair& pair : text.pairs) {
    RETURN_IF_ERROR(At(fmt::format("{}: {}", engine.name(), pair.key), SetKey(pair, engine)));
  }
  if (const std::string size = text.Find("memory"); !size.empty() && engine.has_builtin())
    RETURN_IF_ERROR(At(engine.name() + ": memory", SetBuiltinMemory(game, size, engine)));
  RETURN_IF_ERROR(At(engine.name(), PinNetwork(game, written.folder, sources, engine)));
  if (const std::string file = text.Find(kSettingsKey); !file.empty())
    RETURN_IF_ERROR(AddFiledSettings(game, file, sources, engine));
  return ReadEngine(game, engine).status();
}

}  // namespace

absl::StatusOr<std::vector<WrittenEngine>> ReadWrittenEngines(const GameType& game,
                                                              const Arguments& arguments) {
  std::vector<WrittenEngine> written;
  for (const Given& given : arguments.All(kEngineOperands)) {
    const std::string place =
        given.place.empty() ? "the engine " + Quoted(WithoutSecrets(given.text)) : given.place;
    ASSIGN_OR_RETURN(std::vector<EngineText> engines, At(place, ExpandGiven(given)));
    for (auto each = arguments.All(kEachFlag).rbegin(); each != arguments.All(kEachFlag).rend();
         ++each) {
      ASSIGN_OR_RETURN(const std::vector<EngineText> commons,
                       At(each->place, ExpandGiven(*each, ",")));
      for (const EngineText& engine : std::exchange(engines, {})) {
        for (EngineText common : commons) {
          for (EnginePair& pair : common.pairs) {
            if (NamesNetwork(game, engine.source, pair))
              pair.value = LocateNetwork(pair.value, each->folder);
          }
          engines.push_back(WithCommonPairs(engine, common));
        }
      }
      if (engines.size() > kMaxEngines) break;
    }
    for (EngineText& engine : engines) {
      ASSIGN_OR_RETURN(engine.source, At(given.place, LocateSource(game, engine, given.folder)));
      LocateLaunchedFiles(engine, given.folder);
      written.push_back({std::move(engine), given.place, given.folder});
    }
    if (written.size() > kMaxEngines)
      return BadInput("a job is limited to {} engines", kMaxEngines);
  }
  return written;
}

absl::StatusOr<std::vector<v1::Engine>> ReadEngineSpecs(const GameType& game,
                                                        const Arguments& arguments,
                                                        ProgramSources& sources) {
  const v1::Limits common = CommonLimits(arguments);
  ASSIGN_OR_RETURN(const std::vector<WrittenEngine> written, ReadWrittenEngines(game, arguments));
  std::vector<EngineText> texts(written.size());
  std::ranges::transform(written, texts.begin(), &WrittenEngine::text);
  const std::vector<std::string> names = NameEngines(texts);
  std::vector<v1::Engine> engines(written.size());
  for (size_t i = 0; i < engines.size(); ++i) {
    engines[i].set_name(names[i]);
    *engines[i].mutable_limits() = common;
    RETURN_IF_ERROR(At(written[i].place, FillEngine(game, written[i], sources, engines[i])));
  }
  return engines;
}

std::vector<v1::Remark> OverriddenFlagWarnings(const GameType& game, const Arguments& arguments) {
  std::vector<v1::Remark> warnings;
  const auto check = [&](const Arguments& writing, const std::string& key,
                         const std::string& flag) {
    const auto has_key = [&](const WrittenEngine& engine) {
      return std::ranges::any_of(engine.text.pairs, [&](const EnginePair& pair) {
        return EqualsIgnoreCase(pair.key, key);
      });
    };
    const absl::StatusOr<std::vector<WrittenEngine>> engines = ReadWrittenEngines(game, writing);
    if (!engines.ok() || engines->empty() || !std::ranges::all_of(*engines, has_key)) return;
    warnings.push_back(Warning("unused_flag",
                               "{subject} affects no engine, since each has its own {text}=",
                               {{"subject", flag}, {"text", key}}));
  };
  for (const Flag& flag : LimitFlags()) {
    if (arguments.Has(flag)) check(arguments, flag.name, "--" + flag.name);
  }
  Arguments alone;
  for (const Given& given : arguments.All(kEngineOperands)) alone.Add(kEngineOperands, given);
  for (const Given& given : arguments.All(kEachFlag)) {
    const absl::StatusOr<std::vector<EngineText>> commons = ExpandGiven(given, ",");
    if (!commons.ok()) continue;
    for (const EnginePair& pair : commons->front().pairs) {
      if (!IsListKey(pair.key)) check(alone, pair.key, "--each " + pair.key);
    }
  }
  return warnings;
}

absl::StatusOr<JobSetup> ReadLoneEngine(const Game& game, const Arguments& arguments,
                                        ProgramSources& sources) {
  ASSIGN_OR_RETURN(const std::vector<v1::Engine> engines,
                   ReadEngineSpecs(game.type(), arguments, sources));
  if (engines.size() != 1) return BadInput("name one engine");
  v1::JobSpec spec = SpecForGame(game);
  *spec.add_engines() = engines.front();
  spec.set_seed(0);
  *spec.mutable_timing()->mutable_startup_timeout() = ToWire(arguments.Get(kStartupTimeoutFlag));
  ASSIGN_OR_RETURN(JobSetup setup, CompleteSpec(spec));
  // A program's id is known only once it has been examined, and must then be the one that was
  // named.
  if (engines.front().has_program())
    setup.spec.mutable_engines(0)->set_version(engines.front().version());
  return setup;
}

}  // namespace leitai
