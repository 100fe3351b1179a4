#include "cli/output/reproduce.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/args/command.h"
#include "cli/job/engine_text.h"
#include "cli/job/program_spec.h"
#include "cli/job/speed_flags.h"
#include "cli/job/tune_flags.h"
#include "cli/output/job_text.h"
#include "cli/output/version_text.h"
#include "coordinator/jobs/tune_terms.h"
#include "proto/wire/convert.h"
#include "proto/wire/setup.h"

namespace leitai {
namespace {

// A book that came through an API was no file.
const std::string& PlaceOf(const v1::Book& book) {
  return book.path().empty() ? book.name() : book.path();
}

// All but those that a built-in engine has anyway.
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
  std::ranges::move(LimitPairs(engine.limits), std::back_inserter(text.pairs));
  for (const v1::Setting& setting : OwnSettings(engine)) {
    text.pairs.push_back(
        {(IsRunnerKey(Lower(setting.name())) ? "option." : "") + setting.name(), setting.value()});
  }
  return text;
}

class CommandLine {
 public:
  void Word(std::string_view word) { AppendWord(text_, ShellWord(word)); }
  void Switch(std::string_view flag, bool on) {
    if (on) Word(fmt::format("--{}", flag));
  }
  template <typename T>
  void Flag(std::string_view flag, const T& value, bool wanted = true) {
    Switch(flag, wanted);
    if (wanted) Word(fmt::format("{}", value));
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void AddKindFlags(const v1::JobSpec& spec, CommandLine& line) {
  if (spec.has_tournament()) {
    line.Flag("games", 2 * spec.tournament().pairs());
    line.Switch("gauntlet", spec.tournament().gauntlet());
    line.Flag("anchor", spec.tournament().anchor(), !spec.tournament().anchor().empty());
  }
  if (const v1::Sprt& sprt = spec.sprt(); spec.has_sprt()) {
    line.Flag("model", ModelName(sprt));
    line.Flag("elo0", sprt.elo0());
    line.Flag("elo1", sprt.elo1());
    line.Flag("alpha", sprt.alpha());
    line.Flag("beta", sprt.beta());
    line.Flag("max-games", 2 * sprt.max_pairs());
    line.Switch("reuse-openings", sprt.reuse_openings());
  }
  if (const v1::SelfPlay& selfplay = spec.selfplay(); spec.has_selfplay()) {
    line.Flag("games", selfplay.games(), selfplay.games() > 0);
    line.Flag("positions", selfplay.positions(), selfplay.positions() > 0);
    line.Flag("random-plies", selfplay.random_plies(), selfplay.random_plies() > 0);
    line.Flag("near-best", selfplay.near_best_window(), selfplay.near_best_plies() > 0);
    line.Flag("near-best-plies", selfplay.near_best_plies(), selfplay.near_best_plies() > 0);
  }
  if (const v1::Tune& tune = spec.tune(); spec.has_tune()) {
    for (const v1::TuneParameter& parameter : tune.parameters())
      line.Flag("param", ParameterText(parameter));
    line.Flag("games", 2 * tune.pairs());
    line.Flag("lag", tune.lag());
  }
  if (const v1::Speed& speed = spec.speed(); spec.has_speed()) {
    const int first = static_cast<int>(speed.depths(0));
    const int last = static_cast<int>(*speed.depths().rbegin());
    line.Flag("depths", last - first + 1 == speed.depths_size()
                            ? fmt::format("{}-{}", first, last)
                            : fmt::format("{}", fmt::join(speed.depths(), ",")));
    line.Flag("budget", ExactTime(FromWire(speed.budget())), speed.has_budget());
    line.Flag("cutoff", ExactTime(FromWire(speed.cutoff())));
    line.Flag("precision", fmt::format("{:g}%", 100 * speed.precision()));
    line.Flag("max-samples", speed.max_samples());
    line.Flag("max-time", ExactTime(FromWire(speed.max_time())));
    line.Flag("max-slowdown", fmt::format("{:g}%", 100 * speed.max_slowdown()),
              speed.has_max_slowdown());
    const std::string& book = PlaceOf(spec.openings().book());
    line.Flag("positions", book, book != kSuiteName);
  }
}

void AddMatchFlags(const JobSetup& setup, CommandLine& line) {
  const v1::Openings& openings = setup.spec.openings();
  const v1::Book& book = openings.book();
  line.Flag("openings", openings.has_none() ? "none" : PlaceOf(book), !openings.has_generated());
  line.Flag("opening-plies",
            openings.has_book() ? book.cut_to_plies() : openings.generated().plies(),
            openings.has_generated() || book.has_cut_to_plies());
  line.Flag("encoding", book.encoding(), !book.encoding().empty());
  line.Flag("opening-order", "sequential", book.sequential());
  line.Switch("opening-symmetries", book.symmetries());
  const AdjudicationRules& rules = setup.adjudication;
  line.Flag("max-plies", rules.max_plies, rules.max_plies > 0);
  line.Flag("resign-score", rules.resign_score, rules.resign_moves > 0);
  line.Flag("resign-moves", rules.resign_moves, rules.resign_moves > 0);
  line.Flag("draw-score", rules.draw_score, rules.draw_moves > 0);
  line.Flag("draw-moves", rules.draw_moves, rules.draw_moves > 0);
  line.Flag("draw-after", rules.draw_after, rules.draw_moves > 0);
  line.Flag("margin", ExactTime(setup.margin), setup.timed());
  line.Switch("scale-clock", setup.spec.timing().scale_clock());
  line.Flag("move-timeout", ExactTime(setup.move_timeout),
            setup.move_timeout != kDefaultMoveTimeout);
}

std::string EngineWord(const JobSetup& setup, const v1::Engine& engine) {
  const absl::StatusOr<EngineSetup> read = ReadEngine(setup.game->type(), engine);
  return read.ok() ? TextOf(*read).ToString() : engine.name();
}

// The command with these engines, under the job's conditions; but with its kind's own flags and its
// seed only if it is of that kind.
std::string CommandText(const JobSetup& setup, const std::string& kind,
                        const std::vector<v1::Engine>& engines) {
  const v1::JobSpec& spec = setup.spec;
  CommandLine line;
  line.Word("leitai");
  line.Word(kind);
  for (const v1::Engine& engine : engines) line.Word(EngineWord(setup, engine));
  line.Flag("game", spec.game());
  const SettingTexts defaults = Settings(setup.game->type().rules).Texts();
  for (const auto& [name, value] : setup.game->rules().Texts())
    line.Flag(FlagName(name), value, value != defaults.at(name));
  if (kind == KindName(spec)) AddKindFlags(spec, line);
  if (!spec.has_speed()) AddMatchFlags(setup, line);
  line.Flag("startup-timeout", ExactTime(setup.startup_timeout),
            setup.startup_timeout != kDefaultStartupTimeout);
  line.Flag("seed", spec.seed(), kind == KindName(spec));
  return line.text();
}

}  // namespace

std::string ReproducingCommand(const v1::JobSpec& spec) {
  const absl::StatusOr<JobSetup> setup = ReadSpec(spec);
  if (!setup.ok()) return "# this Leitai cannot read the job: " + MessageOf(setup.status());
  return CommandText(*setup, KindName(spec),
                     spec.has_tune() ? std::vector{TunedEngine(spec)}
                                     : std::vector(spec.engines().begin(), spec.engines().end()));
}

TuningResult ResultOfTuning(const v1::Job& job) {
  absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  if (!setup.ok()) return {};
  v1::Engine base = TunedEngine(job.spec());
  base.set_name("base");
  // These are for use from now on, with the program as it then is.
  base.clear_version();
  google::protobuf::RepeatedPtrField<v1::Setting> found;
  for (const v1::TunedParameter& parameter : job.tune().parameters()) {
    v1::Setting& setting = *found.Add();
    setting.set_name(parameter.name());
    setting.set_value(parameter.setting());
  }
  v1::Engine tuned = WithSettings(base, found);
  tuned.set_name("tuned");
  // The book's openings were used for tuning.
  if (setup->spec.openings().has_book())
    setup->spec.mutable_openings()->mutable_generated()->set_plies(
        setup->game->type().default_opening_plies);
  const std::string command = CommandText(*setup, "sprt", {tuned, base});
  tuned.clear_limits();
  v1::Engine own = base;
  const std::vector<v1::Setting> before = OwnSettings(setup->engines.front());
  own.mutable_settings()->Assign(before.begin(), before.end());
  own = WithSettings(own, found);
  return {EngineWord(*setup, tuned), command, {own.settings().begin(), own.settings().end()}};
}

}  // namespace leitai
