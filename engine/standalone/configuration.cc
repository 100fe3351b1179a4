#include "engine/standalone/configuration.h"

#include <algorithm>

#include "base/text.h"
#include "engine/network/setting.h"

namespace leitai::standalone {
namespace {

const SettingSpec* FindSpec(const std::vector<SettingSpec>& specs, std::string_view name) {
  const auto found = std::ranges::find(specs, name, &SettingSpec::name);
  return found == specs.end() ? nullptr : &*found;
}

SettingSpec SeedSpec(int seed) {
  return SettingSpec::Number("seed", seed, 0, INT32_MAX, "decides every random choice");
}

}  // namespace

Configuration::Configuration(const GameType& type)
    : type_(&type),
      game_(type.create(type, Settings(type.rules))),
      engine_type_(*type.FindEngine(type.strongest_engine)) {
  MakeEngine();
}

absl::StatusOr<Configuration> Configuration::FromArguments(
    const GameType& type, const std::vector<std::string>& arguments) {
  Configuration configuration(type);
  const std::string line = Join(arguments, ",");
  std::vector<std::string_view> words = Words(line, ", ");
  if (!words.empty() && words.front().find('=') == std::string_view::npos) {
    RETURN_IF_ERROR(configuration.Set("engine", words.front()));
    words.erase(words.begin());
  }
  for (const std::string_view word : words) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos) return BadInput("{} is not key=value", Quoted(word));
    RETURN_IF_ERROR(configuration.Set(word.substr(0, equals), word.substr(equals + 1)));
  }
  for (const auto& [engine, settings] : configuration.settings_) {
    for (const auto& [key, value] : settings) {
      if (FindSpec(configuration.engine_type_->settings, key) == nullptr) {
        return BadInput("'{}' is a setting of {}, not of {}", key, engine,
                        configuration.engine_type_->name);
      }
    }
  }
  return configuration;
}

SettingSpec Configuration::EngineSpec() const {
  std::vector<std::string> names(type_->engines.size());
  std::ranges::transform(type_->engines, names.begin(), &EngineType::name);
  SettingSpec spec = SettingSpec::Choice("engine", std::move(names), "the built-in engine");
  spec.initial = static_cast<int>(engine_type_ - type_->engines.data());
  return spec;
}

std::vector<SettingSpec> Configuration::Options() const {
  std::vector<SettingSpec> options = {EngineSpec(), SeedSpec(seed_)};
  const auto add = [&](const std::vector<SettingSpec>& specs, const SettingTexts& values) {
    for (SettingSpec spec : specs) {
      if (FindSpec(options, spec.name) != nullptr) continue;
      if (values.contains(spec.name)) {
        spec.initial = *spec.Parse(values.at(spec.name));
        if (spec.initial > spec.max) spec.choices.push_back(values.at(spec.name));
      }
      options.push_back(std::move(spec));
    }
  };
  const auto add_engine = [&](const EngineType& engine) {
    const auto given = settings_.find(engine.name);
    add(engine.settings, given == settings_.end() ? SettingTexts{} : given->second);
  };
  add(type_->rules, game_->rules().Texts());
  add_engine(*engine_type_);
  std::ranges::for_each(type_->engines, add_engine);
  return options;
}

bool Configuration::Has(std::string_view key) const {
  const std::string name = Lower(key);
  return name == "engine" || name == "seed" || FindSpec(type_->rules, name) != nullptr ||
         std::ranges::any_of(type_->engines, [&](const EngineType& engine) {
           return FindSpec(engine.settings, name) != nullptr;
         });
}

absl::Status Configuration::Set(std::string_view key, std::string_view value) {
  const std::string name = Lower(key);
  if (!Has(name)) {
    std::vector<std::string> known;
    for (const SettingSpec& option : Options()) known.push_back(option.name);
    return BadInput("there is no option {}; {}", Quoted(key), Suggestion(key, known));
  }
  if (FindSpec(type_->rules, name) != nullptr) {
    SettingTexts texts = game_->rules().Texts();
    texts[name] = value;
    ASSIGN_OR_RETURN(const Settings rules,
                     Settings::Resolve(type_->rules, texts, type_->name, "option"));
    game_ = type_->create(*type_, rules);
  } else if (name == "engine") {
    ASSIGN_OR_RETURN(engine_type_, type_->FindEngine(value));
  } else if (name == "seed") {
    ASSIGN_OR_RETURN(seed_, At(name, SeedSpec(seed_).Parse(value)));
  } else {
    RETURN_IF_ERROR(At(name, SetEngineSetting(name, value)));
  }
  MakeEngine();
  return absl::OkStatus();
}

absl::Status Configuration::SetEngineSetting(const std::string& key, std::string_view value) {
  if (const SettingSpec* own = FindSpec(engine_type_->settings, key)) {
    RETURN_IF_ERROR(own->Parse(value).status());
  }
  absl::Status refusal;
  bool taken = false;
  for (const EngineType& engine : type_->engines) {
    const SettingSpec* spec = FindSpec(engine.settings, key);
    if (spec == nullptr) continue;
    refusal = spec->Parse(value).status();
    if (!refusal.ok()) continue;
    if (key == network::kSetting && network::NamesFile(value)) {
      ASSIGN_OR_RETURN(network_file_, network::ReadNetworkFile(engine, value, value));
    }
    settings_[engine.name][key] = value;
    taken = true;
  }
  return taken ? absl::OkStatus() : refusal;
}

void Configuration::MakeEngine() {
  // Each value was checked as it came.
  Settings settings =
      *Settings::Resolve(engine_type_->settings, settings_[engine_type_->name], engine_type_->name);
  settings.set_file_content(network_file_);
  engine_ = engine_type_->create(settings);
  NewGame();
}

}  // namespace leitai::standalone
