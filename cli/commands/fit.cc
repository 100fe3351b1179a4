// `leitai fit`.
#include "base/text.h"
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
    Parcels parcels;
    ASSIGN_OR_RETURN(const JobSetup setup, ReadLoneEngine(*job.game, named, parcels));
    engine = setup.engines.front();
  }
  if (engine.is_program())
    return BadInput(
        "{} is a program; name a built-in engine to fit with --engine, or use `leitai tune`",
        engine.spec.name());
  return engine;
}

absl::Status Learn(ControlClient& control, uint64_t id, const Game& game, fit::Fitter& fitter) {
  v1::ExportUnitsRequest request;
  request.set_id(id);
  const absl::Status status =
      control.Export(request, [&](const v1::StoredUnit& unit) -> absl::Status {
        for (const v1::GameRecord& record : unit.result().games()) {
          if (unit.repeat() || IsForfeit(record.reason())) continue;
          ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(game, record));
          std::vector<fit::PlayedMove> moves;
          moves.reserve(played.moves.size());
          for (const Move move : played.moves)
            moves.push_back(
                {move, FiguresAt(record.figures(), static_cast<int>(moves.size())).score});
          fitter.AddGame(*played.position, moves, FromWire(record.result()));
        }
        return fitter.full() ? absl::CancelledError() : absl::OkStatus();
      });
  return fitter.full() ? absl::OkStatus() : status;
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

absl::StatusOr<ExitStatus> FitEngine(const Arguments& arguments, Venue& venue, uint64_t id) {
  const std::optional<std::filesystem::path> path = arguments.Path("output");
  if (!path || *path == "-") return BadInput("name a file for the settings, with --output");
  ASSIGN_OR_RETURN(const fit::Options options, ReadFitOptions(arguments));
  ASSIGN_OR_RETURN(const v1::Job job, venue.control().Get(id));
  if (job.games() == 0) return BadInput("job {} has no games to learn from", job.id());
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  ASSIGN_OR_RETURN(const EngineSetup engine, EngineToFit(arguments, setup));
  ASSIGN_OR_RETURN(fit::Fitter fitter,
                   fit::Fitter::Create(*engine.type, *engine.settings, options));
  RETURN_IF_ERROR(Learn(venue.control(), job.id(), *setup.game, fitter));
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
      .summary = "Fit a built-in evaluation's weights to the results of a job's games",
      .example = "leitai fit 1 --output fitted.toml",
      .operands = kAnyJob,
      .flags =
          Flags{
              {"output", "FILE", "where to write the settings"},
              {"engine", "ENGINE", "what to fit, and start from (the job's first engine)"},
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
      .run = AtVenue(FitEngine)};
}

}  // namespace leitai
