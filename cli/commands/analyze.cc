// One engine in one position.
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/commands/command_cores.h"
#include "cli/commands/commands.h"
#include "cli/commands/lone_engine.h"
#include "cli/job/engine_spec.h"
#include "cli/job/game_flags.h"
#include "cli/output/position_json.h"
#include "cli/output/table.h"
#include "worker/play/referee.h"
#include "worker/players/program_player.h"

namespace leitai {
namespace {

constexpr Duration kUsualAnalysisTime = 1s;

absl::StatusOr<Analysis> AskProgram(JobSetup& setup, const Position& position,
                                    LoneEngineHost& host) {
  const EngineSetup& engine = setup.engines.front();
  if (position.LegalMoves().empty()) return Analysis{};
  ASSIGN_OR_RETURN(const ProtocolChoice choice, host.Examine(setup));
  const CommandCores cores({.threads = setup.threads()});
  const std::unique_ptr<Player> player =
      MakeProgramPlayer(setup, engine, choice, host.surroundings());
  RETURN_IF_ERROR(player->NewGame(position, engine.limits, setup.spec.seed()));
  ASSIGN_OR_RETURN(const Reply reply, player->Think({.position = position,
                                                     .limits = engine.limits,
                                                     .allowance = Allowance(setup, engine.limits) +
                                                                  setup.move_timeout}));
  if (IsForfeit(reply.loss)) {
    return WithEvidence(Broken("{} {}", engine.spec.name(), reply.detail), player->evidence());
  }
  return Analysis{{reply.move, reply.figures, reply.pv}, reply.time};
}

std::string AnalysisText(const Analysis& analysis, const Position& position) {
  constexpr size_t kCellsShown = 8;
  const Thought& thought = analysis.thought;
  const Figures& figures = thought.figures;
  std::string text =
      fmt::format("move   {}\n", thought.move ? position.MoveText(*thought.move) : "none");
  if (figures.mate) {
    text += fmt::format("score  {} in {} plies\n", *figures.mate > 0 ? "wins" : "loses",
                        std::abs(*figures.mate));
  } else if (figures.score) {
    text += fmt::format("score  {:+} for the side to move\n", *figures.score);
  }
  if (figures.depth) text += fmt::format("depth  {}\n", *figures.depth);
  if (figures.nodes) text += fmt::format("nodes  {}\n", *figures.nodes);
  text += fmt::format("time   {}\n", DurationText(analysis.time));
  std::string line;
  for (const Move move : thought.pv) AppendWord(line, position.MoveText(move));
  if (thought.pv.size() > 1) text += fmt::format("line   {}\n", line);
  if (!analysis.terms.empty()) {
    text += "terms ";
    for (const auto& [term, value] : analysis.terms)
      text += fmt::format(" {}={:+}", term, std::lround(value));
    text += "\n";
  }
  if (thought.weights) {
    auto cells = *thought.weights;
    std::ranges::stable_sort(cells, std::greater(), &std::pair<Move, int>::second);
    cells.resize(std::min(cells.size(), kCellsShown));
    text += "cells ";
    for (const auto& [point, weight] : cells)
      text += fmt::format(" {}={}", position.MoveText(point), weight);
    text += "\n";
  }
  return text;
}

absl::StatusOr<ExitStatus> AnalyzePosition(const Arguments& given) {
  // Depth 0 is no limit that a job could have, so it is kept from the readers of those.
  const bool static_only = ToInt(given.Text("depth")) == 0;
  Arguments arguments = given;
  if (static_only) arguments.Add("depth", {"1", "--depth"});
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  LoneEngineHost host(arguments);
  ASSIGN_OR_RETURN(JobSetup setup, ReadLoneEngine(*game, arguments, host.sources()));
  EngineSetup& engine = setup.engines.front();
  if (static_only && engine.is_program()) return BadInput("--depth 0 is for built-in engines");
  if (static_only) engine.limits = {.depth = 0};
  if (!engine.limits.any()) engine.limits.move_time = kUsualAnalysisTime;
  std::optional<CommandCores> cores;
  if (!engine.is_program()) cores.emplace(CoreRequest{});
  ASSIGN_OR_RETURN(const Analysis analysis, engine.is_program()
                                                ? AskProgram(setup, *position, host)
                                                : Analyze(*engine.type, *engine.settings, *position,
                                                          engine.limits, setup.spec.seed()));
  return PrintResult(arguments, AnalysisJson(analysis, *position),
                     AnalysisText(analysis, *position));
}

}  // namespace

Command AnalyzeCommand() {
  return {
      .name = "analyze",
      .summary = "Ask an engine about one position; --depth 0 gives its static evaluation",
      .example = "leitai analyze classic,threats=on --moves 'h2e2 h9g7' --depth 5",
      .operands = Flag{kEngineOperands.name, "ENGINE",
                       "a built-in engine or a program, then ,key=value pairs"},
      .flags =
          PositionFlags() + GameFlags() + LimitFlags() +
          Flags{{"seed", "N", "for the engine's random choices (0)"}, kLogEnginesFlag, kJsonFlag},
      .run = AnalyzePosition};
}

}  // namespace leitai
