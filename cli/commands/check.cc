// A conformance report on a program.
#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "cli/commands/examiner.h"
#include "cli/commands/lone_engine.h"
#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/json.h"
#include "job/spec/setup.h"
#include "job/versions/engine_spec.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/file_finder.h"
#include "worker/play/conformance.h"
#include "worker/players/player.h"
#include "worker/players/probe.h"
#include "worker/players/protocol.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

// The program under each game that its arguments fit.
absl::StatusOr<std::vector<JobSetup>> PossibleSetups(const Arguments& arguments,
                                                     ProgramSources& sources) {
  std::vector<JobSetup> setups;
  absl::Status failure;
  for (const GameType* type : GameTypes()) {
    if (arguments.Has(GameFlag()) && type != GameTypes().front()) break;
    Arguments chosen = arguments;
    if (!arguments.Has(GameFlag())) chosen.Add(GameFlag(), {type->name});
    const auto game = ReadGame(chosen);
    absl::StatusOr<JobSetup> setup =
        game.ok() ? ReadLoneEngine(**game, chosen, sources) : game.status();
    if (setup.ok()) {
      if (const absl::Status fits = CheckProtocols(setup->spec); !fits.ok()) setup = fits;
    }
    failure.Update(setup.status());
    if (!setup.ok()) continue;
    if (!setup->engines[0].is_program())
      return BadInput("{} is built in; name a program", setup->spec.engines(0).name());
    // So that its unit of time is looked for.
    setup->engines[0].limits = {.move_time = 100ms};
    setups.push_back(*std::move(setup));
  }
  if (setups.empty()) return failure;
  return setups;
}

absl::StatusOr<ExitStatus> PrintFindings(const Arguments& arguments,
                                         const std::vector<Finding>& findings,
                                         const Detection* known) {
  const bool plays = std::ranges::count(findings, Finding::Grade::kFailed, &Finding::grade) == 0;
  const Detection none;
  const ProtocolChoice& choice = (known != nullptr ? *known : none).choice;
  const Identity& identity = (known != nullptr ? *known : none).identity;
  Json json = {{"ok", plays},
               {"game", known != nullptr ? Json(choice.protocol->game) : Json()},
               {"protocol", known != nullptr ? Json(choice.protocol->name) : Json()},
               {"name", OrNull(std::string_view(identity.name))},
               {"ranks", OrNull(std::string_view(choice.dialect.ranks()))},
               {"letters", OrNull(std::string_view(choice.dialect.letters()))},
               {"time_unit", OrNull(std::string_view(choice.dialect.time_unit()))}};
  std::string text;
  for (const auto& [check, grade, detail] : findings) {
    const char* word = std::array{"ok", "warning", "failed"}[static_cast<int>(grade)];
    json["checks"].push_back({{"check", check}, {"status", word}, {"detail", detail}});
    text += fmt::format("{:8} {:10} {}\n", word, check, PrintableLines(detail));
  }
  text += plays ? "\nIt can play.\n"
                : "\nIt cannot play yet. --log-engines DIR keeps all that was said.\n";
  return PrintResult(arguments, json, text, plays ? kExitDone : kExitTestFailed);
}

Finding FilesFinding(const FileFinder& finder) {
  const v1::FoundFiles found = finder.Found();
  std::vector<std::string> paths;
  for (const v1::PinnedFile& file : found.files()) paths.push_back(file.path());
  return {"files", Finding::Grade::kOk,
          paths.empty() ? "it reads no others of its own" : "it also reads " + Join(paths, ", ")};
}

absl::StatusOr<ExitStatus> CheckEngine(const Arguments& arguments) {
  LoneEngineHost host(arguments);
  ASSIGN_OR_RETURN(const std::vector<JobSetup> setups, PossibleSetups(arguments, host.sources()));
  // It gets each file as it asks for it, whatever it is tried with.
  FileFinder finder(setups.front().engines[0].spec.program(), host.examiner().cache(),
                    host.examiner().holds());
  PlayerContext player_context = host.player_context();
  player_context.installer = &finder;
  std::vector<Finding> failures;
  // A program is often silent at another game's protocols, so each game first gets a short try.
  for (const bool brief : {true, false}) {
    failures.clear();
    for (const JobSetup& setup : setups) {
      JobSetup trial = setup;
      if (brief) trial.startup_timeout = std::min<Duration>(trial.startup_timeout, 1s);
      const absl::StatusOr<Detection> known =
          DetectProtocol(trial, trial.engines[0], player_context);
      if (known.ok()) {
        std::vector<Finding> findings = CheckConformance(setup, *known, player_context);
        findings.push_back(FilesFinding(finder));
        return PrintFindings(arguments, findings, &*known);
      }
      failures.push_back({setup.spec.game(), Finding::Grade::kFailed, MessageOf(known.status())});
    }
  }
  return PrintFindings(arguments, failures, nullptr);
}

}  // namespace

Command CheckEngineCommand() {
  return {.name = "check",
          .summary = "Report how a program starts, talks, keeps limits, plays and quits",
          .example = "leitai engines check /usr/games/fairy-stockfish",
          .operands = TextFlag({.name = kEngineOperands.name,
                                .help = "a program, then ,key=value pairs",
                                .placeholder = "PROGRAM"}),
          .flags = GameFlags() + Flags{kStartupTimeoutFlag, kLogEnginesFlag, kJsonFlag},
          .run = CheckEngine};
}

}  // namespace leitai
