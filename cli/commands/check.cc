// A conformance report on a program.
#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/lone_engine.h"
#include "cli/job/engine_spec.h"
#include "cli/job/game_flags.h"
#include "engine/registry.h"
#include "worker/copies/file_finder.h"
#include "worker/play/conformance.h"

namespace leitai {
namespace {

// The program under each game that its arguments fit.
absl::StatusOr<std::vector<JobSetup>> PossibleSetups(const Arguments& arguments,
                                                     ProgramSources& sources) {
  std::vector<JobSetup> setups;
  absl::Status failure;
  for (const GameType* type : GameTypes()) {
    if (arguments.Has("game") && type != GameTypes().front()) break;
    Arguments chosen = arguments;
    if (!arguments.Has("game")) chosen.Add("game", {type->name});
    const auto game = ReadGame(chosen);
    absl::StatusOr<JobSetup> setup =
        game.ok() ? ReadLoneEngine(**game, chosen, sources) : game.status();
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
  Surroundings surroundings = host.surroundings();
  surroundings.installer = &finder;
  std::vector<Finding> failures;
  // A program is often silent at another game's protocols, so each game first gets a short try.
  for (const bool brief : {true, false}) {
    failures.clear();
    for (const JobSetup& setup : setups) {
      JobSetup trial = setup;
      if (brief) trial.startup_timeout = std::min<Duration>(trial.startup_timeout, 1s);
      const absl::StatusOr<Detection> known = DetectProtocol(trial, trial.engines[0], surroundings);
      if (known.ok()) {
        std::vector<Finding> findings = CheckConformance(setup, *known, surroundings);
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
          .operands = Flag{kEngineOperands.name, "PROGRAM", "a program, then ,key=value pairs"},
          .flags = GameFlags() +
                   Flags{{"startup-timeout", "TIME", "how long it may take to get ready (10s)"},
                         kLogEnginesFlag,
                         kJsonFlag},
          .run = CheckEngine};
}

}  // namespace leitai
