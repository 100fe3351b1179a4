#include "job/spec/setup.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/status.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/openings.h"
#include "engine/game/settings.h"
#include "engine/game/time_control.h"
#include "engine/registry.h"
#include "job/spec/pins.h"
#include "job/spec/program_check.h"
#include "job/spec/program_files.h"
#include "job/spec/seeds.h"
#include "job/spec/version.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr size_t kMaxNameLength = 200;
constexpr size_t kMaxNoteLength = 2000;

absl::Status CheckRange(std::string_view what, int64_t value, int64_t min, int64_t max) {
  if (value >= min && value <= max) return absl::OkStatus();
  return BadInput("{} is {}, but must be from {} to {}", what, value, min, max);
}

absl::Status CheckTime(std::string_view what, Duration time, Duration least) {
  if (time >= least && time <= kMaxDuration) return absl::OkStatus();
  return BadInput("{} must be from {} to a week", what, DurationText(least));
}

absl::Status CheckName(std::string_view name) {
  if (name.size() > kMaxNameLength) {
    return BadInput("the name {} is longer than {} bytes", Quoted(name), kMaxNameLength);
  }
  return CheckPlainText("the name", name);
}

absl::StatusOr<Limits> ReadLimits(const v1::Limits& given, int max_depth) {
  Limits limits;
  RETURN_IF_ERROR(CheckRange("the depth", given.depth(), 0, max_depth));
  RETURN_IF_ERROR(CheckRange("the node limit", static_cast<int64_t>(given.nodes()), 0, INT64_MAX));
  if (given.depth() > 0) limits.depth = given.depth();
  if (given.nodes() > 0) limits.nodes = given.nodes();
  if (const Duration time = FromWire(given.move_time()); time != Duration::zero()) {
    RETURN_IF_ERROR(CheckTime("the move time", time, 1ms));
    limits.move_time = time;
  }
  if (given.has_time_control()) {
    const TimeControl control = FromWire(given.time_control());
    RETURN_IF_ERROR(CheckTime("the base time", control.base, 1ms));
    RETURN_IF_ERROR(CheckTime("the increment", control.increment, 0ms));
    RETURN_IF_ERROR(CheckRange("the period", control.period_moves, 0, 1000));
    limits.clock = Clock(control);
  }
  return limits;
}

// An interpreter belongs to each machine, also where a job names it as the program's file.
void LeaveLauncherToMachine(v1::Program& program) {
  const std::filesystem::path file = program.file().path();
  if (!program.via().empty() || !program.bundle().program().empty() || !IsLauncher(file)) return;
  program.add_via(file);
  if (program.folder().empty()) program.set_folder(file.parent_path());
  program.clear_file();
}

absl::Status ReadEngines(JobSetup& setup) {
  RETURN_IF_ERROR(CheckRange("the number of engines", setup.spec.engines_size(), 0, kMaxEngines));
  std::set<std::string> names;
  for (const v1::Engine& engine : setup.spec.engines()) {
    if (engine.name().empty()) return BadInput("an engine has no name");
    if (!names.insert(engine.name()).second) {
      return BadInput("two engines are named {}; tell them apart with name=",
                      Quoted(engine.name()));
    }
    ASSIGN_OR_RETURN(setup.engines.emplace_back(), ReadEngine(setup.game->type(), engine));
  }
  return absl::OkStatus();
}

absl::Status ReadReferee(JobSetup& setup) {
  const v1::Adjudication& rules = setup.spec.adjudication();
  for (const uint32_t count :
       {rules.max_plies(), rules.resign_moves(), rules.draw_moves(), rules.draw_after()}) {
    RETURN_IF_ERROR(CheckRange("an adjudication's count", count, 0, kMaxGamePlies));
  }
  RETURN_IF_ERROR(CheckRange("the resign score", rules.resign_score(),
                             rules.resign_moves() > 0 ? 1 : 0, kMateScore));
  RETURN_IF_ERROR(CheckRange("the draw score", rules.draw_score(), 0, kMateScore));
  setup.adjudication = {.max_plies = static_cast<int>(rules.max_plies()),
                        .resign_moves = static_cast<int>(rules.resign_moves()),
                        .resign_score = static_cast<int>(rules.resign_score()),
                        .draw_moves = static_cast<int>(rules.draw_moves()),
                        .draw_score = static_cast<int>(rules.draw_score()),
                        .draw_after = static_cast<int>(rules.draw_after())};
  const v1::Timing& timing = setup.spec.timing();
  setup.margin = FromWire(timing.margin());
  setup.move_timeout = FromWire(timing.move_timeout());
  setup.startup_timeout = FromWire(timing.startup_timeout());
  RETURN_IF_ERROR(CheckTime("the margin", setup.margin, 0ms));
  RETURN_IF_ERROR(CheckTime("the move timeout", setup.move_timeout, 1ms));
  return CheckTime("the startup timeout", setup.startup_timeout, 1ms);
}

void FillDefaults(const Game& game, v1::JobSpec& spec) {
  spec.clear_rules();
  spec.MergeFrom(SpecForGame(game));
  spec.set_rules_version(game.type().rules_version);
  spec.set_openings_version(game.type().openings_version);
  if (!spec.has_seed()) spec.set_seed(JobSeed(SecretNumber()));
  v1::Openings& openings = *spec.mutable_openings();
  if (!openings.has_book() && !openings.has_none() && openings.generated().plies() == 0) {
    openings.mutable_generated()->set_plies(game.type().default_opening_plies);
  }
  if (spec.placement().share() == 0) spec.mutable_placement()->set_share(1);
  v1::Timing& timing = *spec.mutable_timing();
  if (!timing.has_margin()) *timing.mutable_margin() = ToWire(kDefaultMargin);
  if (!timing.has_move_timeout()) *timing.mutable_move_timeout() = ToWire(kDefaultMoveTimeout);
  if (!timing.has_startup_timeout())
    *timing.mutable_startup_timeout() = ToWire(kDefaultStartupTimeout);
}

absl::Status CompleteBuiltin(const Game& game, const EngineSetup& setup, v1::Engine& engine) {
  engine.mutable_builtin()->set_name(setup.type->name);
  engine.clear_settings();
  for (const auto& [name, value] : setup.settings->Texts()) {
    v1::Setting& setting = *engine.add_settings();
    setting.set_name(name);
    setting.set_value(value);
  }
  const std::string ours = EngineSignature(game, setup);
  if (engine.builtin().signature().empty()) engine.mutable_builtin()->set_signature(ours);
  // Rules are no part of a version, so its id has the signature under the usual ones.
  v1::Engine usual = engine;
  if (engine.builtin().signature() == ours) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Game> usual_game, MakeGame(game.type().name));
    usual.mutable_builtin()->set_signature(EngineSignature(*usual_game, setup));
  }
  engine.set_version(VersionId(usual));
  return absl::OkStatus();
}

absl::Status CheckPlacement(const v1::Placement& placement) {
  RETURN_IF_ERROR(CheckRange("the priority", placement.priority(), -kMaxPriority, kMaxPriority));
  RETURN_IF_ERROR(CheckRange("the share", placement.share(), 0, kMaxShare));
  return CheckLabels({placement.labels().begin(), placement.labels().end()});
}

// To pass over what a newer Leitai asked for would be to play another job.
absl::Status CheckNothingIsUnknown(const v1::JobSpec& spec) {
  v1::JobSpec known = spec;
  known.DiscardUnknownFields();
  if (known.ByteSizeLong() == spec.ByteSizeLong()) return absl::OkStatus();
  return BadInput("the job uses something that Leitai {} does not know; it needs a newer one",
                  LeitaiVersion());
}

absl::StatusOr<std::shared_ptr<const Game>> GameOf(const v1::JobSpec& spec) {
  return MakeGame(spec.game(), {spec.rules().begin(), spec.rules().end()});
}

}  // namespace

absl::Status CheckLabels(const std::vector<std::string>& labels) {
  constexpr size_t kMaxLabels = 64;
  if (labels.size() > kMaxLabels) return BadInput("there may be {} labels at most", kMaxLabels);
  for (const std::string& label : labels) {
    RETURN_IF_ERROR(CheckName(label));
    if (Words(label, " ,") != std::vector<std::string_view>{label}) {
      return BadInput("the label {} must be one word, with no comma", Quoted(label));
    }
  }
  return absl::OkStatus();
}

bool JobSetup::reproducible() const {
  return !timed() && !workload.varies() && std::ranges::none_of(engines, &EngineSetup::is_program);
}

bool JobSetup::timed() const {
  return std::ranges::any_of(engines, &Limits::timed, &EngineSetup::limits);
}

int ThreadsOf(const v1::Engine& engine) {
  int64_t most = std::max(engine.program().threads(), 1U);
  for (const v1::Setting& setting : engine.settings()) {
    const std::string name = Lower(setting.name());
    if (name == "threads" || name == "thread_num" || name == "cores") {
      most = std::max(most, ToInt(setting.value()).value_or(1));
    }
  }
  return static_cast<int>(std::min<int64_t>(most, kMaxThreads));
}

int JobSetup::threads() const {
  int most = 1;
  for (const v1::Engine& engine : spec.engines()) most = std::max(most, ThreadsOf(engine));
  return most;
}

void CopyLabels(const v1::JobSpec& from, v1::JobSpec& to) {
  to.set_name(from.name());
  to.set_note(from.note());
  *to.mutable_placement() = from.placement();
}

v1::JobSpec SpecForGame(const Game& game) {
  v1::JobSpec spec;
  spec.set_game(game.type().name);
  for (const auto& [name, value] : game.rules().Texts()) (*spec.mutable_rules())[name] = value;
  return spec;
}

absl::StatusOr<EngineSetup> ReadEngine(const GameType& game, const v1::Engine& engine) {
  RETURN_IF_ERROR(CheckName(engine.name()));
  EngineSetup setup{.spec = engine};
  ASSIGN_OR_RETURN(
      setup.limits,
      At(engine.name(),
         ReadLimits(engine.limits(), engine.has_program() ? kMaxProgramDepth : kMaxDepth)));
  if (engine.has_program()) {
    RETURN_IF_ERROR(
        At(engine.name(), CheckRange("threads", engine.program().threads(), 0, kMaxThreads)));
    RETURN_IF_ERROR(At(engine.name(), CheckProgram(engine)));
    LeaveLauncherToMachine(*setup.spec.mutable_program());
    return setup;
  }
  ASSIGN_OR_RETURN(setup.type, game.FindEngine(engine.builtin().name()));
  SettingTexts given;
  for (const v1::Setting& setting : engine.settings())
    given[Lower(setting.name())] = setting.value();
  ASSIGN_OR_RETURN(setup.settings,
                   Settings::Resolve(setup.type->settings, given, setup.type->name));
  if (const std::string& file = setup.settings->file_name(); !file.empty() && !IsSha256(file))
    return BadInput("{}: in a job a network is named by its SHA-256, not as {}", engine.name(),
                    Quoted(file));
  return setup;
}

v1::Engine WithSettings(v1::Engine engine,
                        const google::protobuf::RepeatedPtrField<v1::Setting>& settings) {
  auto& own = *engine.mutable_settings();
  for (const v1::Setting& setting : settings) {
    const auto same = std::ranges::find_if(
        own, [&](const v1::Setting& old) { return EqualsIgnoreCase(old.name(), setting.name()); });
    *(same == own.end() ? own.Add() : &*same) = setting;
  }
  return engine;
}

absl::StatusOr<JobSetup> CompleteSpec(v1::JobSpec spec) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, GameOf(spec));
  FillDefaults(*game, spec);
  ASSIGN_OR_RETURN(const JobSetup draft, ReadSpec(spec));
  for (int i = 0; i < spec.engines_size(); ++i) {
    v1::Engine& engine = *spec.mutable_engines(i);
    if (engine.has_program()) {
      engine.set_version(VersionId(engine));
    } else {
      RETURN_IF_ERROR(CompleteBuiltin(*game, draft.engines[i], engine));
    }
  }
  return ReadSpec(spec);
}

absl::StatusOr<JobSetup> ReadSpec(const v1::JobSpec& spec) {
  JobSetup setup{.spec = spec};
  RETURN_IF_ERROR(CheckNothingIsUnknown(spec));
  RETURN_IF_ERROR(CheckName(spec.name()));
  if (spec.note().size() > kMaxNoteLength)
    return BadInput("a note is limited to {} bytes", kMaxNoteLength);
  RETURN_IF_ERROR(CheckPlainText("the note", spec.note()));
  RETURN_IF_ERROR(CheckPlacement(spec.placement()));
  ASSIGN_OR_RETURN(setup.game, GameOf(spec));
  RETURN_IF_ERROR(ReadEngines(setup));
  RETURN_IF_ERROR(ReadReferee(setup));
  if (spec.timing().scale_clock() && !setup.timed())
    return BadInput("--scale-clock needs --tc or --movetime");
  if (spec.openings().has_generated()) {
    RETURN_IF_ERROR(CheckRange("the length of generated openings",
                               spec.openings().generated().plies(), 1, kMaxGeneratedPlies));
  }
  return setup;
}

}  // namespace leitai
