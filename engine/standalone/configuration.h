#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/game/game.h"

namespace leitai::standalone {

// Which built-in engine a program plays with, its settings, the rules and the seed: all under one
// list of names, as protocols have it.
class Configuration {
 public:
  // `arguments` are "[ENGINE] key=value...".
  static absl::StatusOr<Configuration> FromArguments(const GameType& type,
                                                     const std::vector<std::string>& arguments);

  // Everything that Set takes, with the present value as the initial one.
  std::vector<SettingSpec> Options() const;
  bool Has(std::string_view key) const;

  // An error changes nothing. A setting of another engine is kept until that engine is chosen.
  absl::Status Set(std::string_view key, std::string_view value);

  const Game& game() const { return *game_; }
  const EngineType& engine_type() const { return *engine_type_; }
  // Valid until the next Set.
  Engine& engine() { return *engine_; }
  void NewGame() { engine_->NewGame(seed_); }

 private:
  explicit Configuration(const GameType& type);

  SettingSpec EngineSpec() const;
  absl::Status SetEngineSetting(const std::string& key, std::string_view value);
  void MakeEngine();

  const GameType* type_;
  std::unique_ptr<Game> game_;
  const EngineType* engine_type_;
  // By engine.
  std::map<std::string, SettingTexts> settings_;
  // What was in the last network file that was named.
  std::shared_ptr<const std::string> network_file_;
  int seed_ = 0;
  std::unique_ptr<Engine> engine_;
};

}  // namespace leitai::standalone
