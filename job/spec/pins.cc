#include "job/spec/pins.h"

#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "base/mutex.h"
#include "base/random.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/network/setting.h"

namespace leitai {
namespace {

std::string PlayForSignature(const Game& game, const EngineSetup& engine) {
  constexpr int kGames = 3;
  constexpr int kPlies = 30;
  std::string trace = fmt::format("{} {}", engine.type->name, engine.type->revision);
  Settings settings = *engine.settings;
  if (engine.type->network != nullptr)
    trace += network::StandInForSignature(engine.type->network(), settings);
  const std::unique_ptr<Engine> player = engine.type->create(settings);
  for (int seed = 0; seed < kGames; ++seed) {
    Random random(seed);
    const std::unique_ptr<Position> position = game.ProposeOpening(random, 2 * seed);
    player->NewGame(seed);
    while (position->plies() < kPlies && !position->outcome().over()) {
      const Thought thought = player->Think(*position, {.nodes = 1500}, {});
      if (!thought.move) break;
      trace += fmt::format(" {} {} {} {}", position->MoveText(*thought.move),
                           thought.figures.score.value_or(0), thought.figures.depth.value_or(0),
                           thought.figures.nodes.value_or(0));
      position->Play(*thought.move);
    }
  }
  return Sha256(trace).substr(0, 16);
}

}  // namespace

std::string EngineSignature(const Game& game, const EngineSetup& engine) {
  constexpr size_t kMaxKept = 256;
  static Mutex mutex;
  static std::map<std::tuple<const EngineType*, SettingTexts, SettingTexts>, std::string> known;
  const MutexLock lock(mutex);
  if (known.size() >= kMaxKept) known.clear();
  std::string& signature = known[{engine.type, game.rules().Texts(), engine.settings->Texts()}];
  if (signature.empty()) signature = PlayForSignature(game, engine);
  return signature;
}

absl::Status CheckVersions(const JobSetup& job) {
  const GameType& type = job.game->type();
  const auto differs = [](std::string_view what, int64_t wanted, int64_t ours) {
    return absl::FailedPreconditionError(fmt::format(
        "the job uses version {} of the {}, and this Leitai has version {}", wanted, what, ours));
  };
  if (std::cmp_not_equal(job.spec.rules_version(), type.rules_version)) {
    return differs("rules", job.spec.rules_version(), type.rules_version);
  }
  if (job.spec.openings().has_generated() &&
      std::cmp_not_equal(job.spec.openings_version(), type.openings_version)) {
    return differs("opening generator", job.spec.openings_version(), type.openings_version);
  }
  return absl::OkStatus();
}

absl::Status CheckBuiltinEngines(const JobSetup& job) {
  for (const EngineSetup& engine : job.engines) {
    if (engine.is_program()) continue;
    const std::string ours = EngineSignature(*job.game, engine);
    if (ours != engine.spec.builtin().signature()) {
      return absl::FailedPreconditionError(
          fmt::format("{} plays differently in this build of Leitai: its signature is {}, and the "
                      "job's is {}",
                      engine.spec.name(), ours, engine.spec.builtin().signature()));
    }
  }
  return absl::OkStatus();
}

}  // namespace leitai
