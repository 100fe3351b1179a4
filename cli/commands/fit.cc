// `leitai fit`.
#include <set>

#include "base/text.h"
#include "cli/commands/command_cores.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_action.h"
#include "cli/job/engine_spec.h"
#include "cli/job/settings_file.h"
#include "cli/output/output_file.h"
#include "cli/output/samples.h"
#include "cli/output/table.h"
#include "engine/fit/fitter.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

absl::StatusOr<fit::Options> ReadFitOptions(const Arguments& arguments) {
  fit::Options options;
  for (const Given& given : arguments.All("only")) {
    for (const std::string_view name : Words(given.text, ", ")) options.only.push_back(Lower(name));
  }
  ASSIGN_OR_RETURN(const auto held_out, arguments.Fraction("held-out"));
  ASSIGN_OR_RETURN(const auto score_share, arguments.Fraction("score-share"));
  ASSIGN_OR_RETURN(const auto score_decay, arguments.Number("score-decay", 0, 1));
  ASSIGN_OR_RETURN(const auto prior, arguments.Number("prior", 0, 1e9));
  ASSIGN_OR_RETURN(const auto most, arguments.Int("max-positions", 100, 1'000'000'000));
  ASSIGN_OR_RETURN(const auto seed, arguments.Int("seed", 0, INT64_MAX));
  if (held_out >= 1 || score_share > 1)
    return BadInput("--held-out must be below 100%, and --score-share at most that");
  options.held_out_share = held_out.value_or(options.held_out_share);
  options.score_share = score_share.value_or(options.score_share);
  options.score_decay = score_decay.value_or(options.score_decay);
  options.prior = prior.value_or(options.prior);
  options.most_positions = most.value_or(options.most_positions);
  options.seed = seed.value_or(0);
  return options;
}

absl::StatusOr<EngineSetup> EngineToFit(const Arguments& arguments, const JobSetup& job) {
  EngineSetup engine = job.engines.front();
  if (const Given* given = arguments.Find("engine")) {
    Arguments named;
    named.Add(kEngineOperands.name, *given);
    ProgramSources sources;
    ASSIGN_OR_RETURN(const JobSetup setup, ReadLoneEngine(*job.game, named, sources));
    engine = setup.engines.front();
  }
  if (engine.is_program())
    return BadInput(
        "{} is a program; name a built-in engine to fit with --engine, or use `leitai tune`",
        engine.spec.name());
  return engine;
}

// The jobs to learn from, and the first one's setup. They must all be of one game.
struct Sources {
  std::vector<uint64_t> ids;
  JobSetup setup;
};

absl::StatusOr<Sources> FindSources(ControlClient& control, const std::vector<uint64_t>& ids) {
  Sources sources;
  for (const uint64_t id : ids) {
    ASSIGN_OR_RETURN(const v1::Job job, control.Get(id));
    if (job.games() == 0) return BadInput("job {} has no games to learn from", job.id());
    ASSIGN_OR_RETURN(JobSetup setup, ReadSpec(job.spec()));
    if (sources.ids.empty()) {
      sources.setup = std::move(setup);
    } else if (setup.game->Title() != sources.setup.game->Title()) {
      return BadInput("job {} is of {} but job {} is of {}; name jobs of one game and its rules",
                      job.id(), setup.game->Title(), sources.ids.front(),
                      sources.setup.game->Title());
    }
    sources.ids.push_back(job.id());
  }
  return sources;
}

absl::Status Learn(const Game& game, const v1::GameRecord& record, fit::Fitter& fitter) {
  ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(game, record));
  std::vector<fit::PlayedMove> moves;
  moves.reserve(played.moves.size());
  for (const Move move : played.moves)
    moves.push_back({move, FiguresAt(record.figures(), static_cast<int>(moves.size())).score});
  fitter.AddGame(*played.position, moves, FromWire(record.result()));
  return absl::OkStatus();
}

// A game counts once, or it could be both fitted to and held out.
absl::Status Learn(ControlClient& control, const Sources& sources, fit::Fitter& fitter) {
  std::set<size_t> seen;
  const auto learn = [&](const v1::StoredUnit& unit) -> absl::Status {
    for (const v1::GameRecord& record : unit.result().games()) {
      if (unit.repeat() || IsForfeit(record.reason())) continue;
      if (!seen.insert(std::hash<std::string>()(record.fen() + "\n" + record.moves())).second)
        continue;
      RETURN_IF_ERROR(Learn(*sources.setup.game, record, fitter));
    }
    return fitter.full() ? absl::CancelledError() : absl::OkStatus();
  };
  for (const uint64_t id : sources.ids) {
    v1::ExportUnitsRequest request;
    request.set_id(id);
    const absl::Status status = control.Export(request, learn);
    if (fitter.full()) break;
    RETURN_IF_ERROR(status);
  }
  return absl::OkStatus();
}

// All that differ from the defaults, so that the file alone gives the fitted engine.
std::vector<v1::Setting> FittedSettings(const EngineSetup& engine, const fit::Report& report) {
  SettingTexts start = engine.settings->Texts();
  std::vector<v1::Setting> settings;
  for (const SettingSpec& spec : engine.type->settings) {
    const bool changed = report.changed.contains(spec.name);
    if (!changed && start[spec.name] == spec.Text(spec.initial)) continue;
    settings.emplace_back().set_name(spec.name);
    settings.back().set_value(changed ? report.changed.at(spec.name) : start[spec.name]);
  }
  return settings;
}

Json LossJson(const fit::Loss& loss) {
  return {{"games", loss.games},
          {"positions", loss.positions},
          {"loss_before", loss.before},
          {"loss_after", loss.after}};
}

std::string FitText(const EngineSetup& engine, const fit::Report& report) {
  constexpr size_t kMostListed = 40;
  Table weights({"Weight", ">Before", ">After"});
  for (const auto& [name, value] : report.changed)
    weights.AddRow({name, std::to_string(engine.settings->Get(name)), value});
  Table losses({"Games", ">Count", ">Positions", ">Loss before", ">Loss after"});
  const auto add = [&](const char* part, const fit::Loss& loss) {
    losses.AddRow({part, std::to_string(loss.games), std::to_string(loss.positions),
                   fmt::format("{:.5f}", loss.before), fmt::format("{:.5f}", loss.after)});
  };
  add("fitted to", report.training);
  if (report.held_out) add("held out", *report.held_out);
  return fmt::format("{}\n{}\n",
                     report.changed.size() > kMostListed
                         ? Count(std::ssize(report.changed), "weight") + " changed\n"
                         : weights.Text(),
                     losses.Text());
}

absl::StatusOr<ExitStatus> FitEngine(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::vector<uint64_t> ids, ReadJobIds(arguments));
  const std::optional<std::filesystem::path> path = arguments.Path("output");
  if (!path || *path == "-") return BadInput("name a file for the settings, with --output");
  ASSIGN_OR_RETURN(const fit::Options options, ReadFitOptions(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments));
  ASSIGN_OR_RETURN(const Sources sources, FindSources(venue->control(), ids));
  const JobSetup& setup = sources.setup;
  ASSIGN_OR_RETURN(const EngineSetup engine, EngineToFit(arguments, setup));
  ASSIGN_OR_RETURN(fit::Fitter fitter,
                   fit::Fitter::Create(*engine.type, *engine.settings, options));
  const CommandCores cores({});
  RETURN_IF_ERROR(Learn(venue->control(), sources, fitter));
  std::vector<std::string> warnings;
  if (fitter.full())
    warnings.push_back(fmt::format("only the first {} positions were used; see --max-positions",
                                   options.most_positions));
  ASSIGN_OR_RETURN(const fit::Report report, std::move(fitter).Fit());
  if (report.changed.empty())
    return BadInput("the games give no reason to change any weight, so nothing is written");
  if (!report.held_out) {
    warnings.emplace_back(
        "no game was held out, so nothing shows that the fit holds for other games");
  } else if (report.held_out->after >= report.held_out->before) {
    warnings.emplace_back(
        "the fit is no better on the games that were held out; it needs more games");
  }
  const std::vector<v1::Setting> settings = FittedSettings(engine, report);
  RETURN_IF_ERROR(OutputFile::WriteWhole(
      path, SettingsFileText(fmt::format("{} for {}, fitted to {}.", engine.type->name,
                                         setup.game->Title(), Count(report.training.games, "game")),
                             settings)));
  const std::string fitted =
      EngineText{engine.type->name, {{std::string(kSettingsKey), path->string()}}}.ToString();
  Json json = {{"engine", fitted},
               {"scale", report.scale},
               {"training", LossJson(report.training)},
               {"held_out", report.held_out ? LossJson(*report.held_out) : Json()},
               {"weights", Json::object()}};
  for (const auto& [name, value] : report.changed) json["weights"][name] = OrNull(ToInt(value));
  return PrintResult(arguments, json,
                     fmt::format("{}The fitted engine is {}\nA lower loss does not show that it is "
                                 "stronger; `leitai sprt` does.\n",
                                 FitText(engine, report), ShellWord(fitted)),
                     warnings);
}

}  // namespace

Command FitCommand() {
  return {
      .name = "fit",
      .summary = "Fit a built-in evaluation's weights to the results of jobs' games",
      .example = "leitai fit 1 --output fitted.toml",
      .operands = Flag{"id", "ID", "a job to learn from (the newest job)", true},
      .flags =
          Flags{
              {"output", "FILE", "where to write the settings"},
              {"engine", "ENGINE", "what to fit, and start from (the first job's first engine)"},
              {"only", "NAME", "a weight to fit (all)", true},
              {"held-out", "PERCENT", "the games that are kept from the fit, to judge it by (10%)"},
              {"seed", "N", "what chooses those (0)"},
              {"prior", "N", "how firmly weights keep their start, in positions' worth (500)"},
              {"score-share", "PERCENT",
               "how far to aim at the search's scores in place of results (0%)"},
              {"score-decay", "X",
               "take each score as a mean of the later ones, which count this much less a ply (0)"},
              {"max-positions", "N", "read no more than this many (1000000)"}} +
          VenueFlags() + Flags{kJsonFlag},
      .run = FitEngine};
}

}  // namespace leitai
