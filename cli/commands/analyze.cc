// One engine in one position.
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "base/status.h"
#include "base/system/core_turn.h"
#include "base/text.h"
#include "base/time.h"
#include "cli/args/command.h"
#include "cli/commands/command_cores.h"
#include "cli/commands/commands.h"
#include "cli/commands/lone_engine.h"
#include "engine/game/analysis.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/position_json.h"
#include "job/spec/network_file.h"
#include "job/spec/setup.h"
#include "job/versions/engine_spec.h"
#include "job/versions/limit_flags.h"
#include "worker/play/referee.h"
#include "worker/players/player.h"
#include "worker/players/program_player.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

constexpr Duration kDefaultAnalysisTime = 1s;

const auto kAnalysisSeedFlag = IntegerFlag(
    0, INT64_MAX,
    {.name = "seed", .help = "what the engine's random choices follow from", .usual = "0"});

// Depth 0 is no limit that a job could have, so it is kept from the readers of those.
Flags AnalysisLimitFlags() {
  Flags flags = LimitFlags();
  flags.front().check = [check = flags.front().check](std::string_view text) {
    return ToInt(text) == 0 ? absl::OkStatus() : check(text);
  };
  return flags;
}

absl::StatusOr<Analysis> AskProgram(JobSetup& setup, const Position& position,
                                    LoneEngineHost& host) {
  const EngineSetup& engine = setup.engines.front();
  if (position.LegalMoves().empty()) return Analysis{};
  ASSIGN_OR_RETURN(const ProtocolChoice choice, host.Examine(setup));
  const CommandCores cores({.threads = setup.threads()});
  const std::unique_ptr<Player> player =
      MakeProgramPlayer(setup, engine, choice, host.player_context());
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
  const Flag& depth = LimitFlags().front();
  const bool static_only = given.Has(depth) && ToInt(given.Last(depth)->text) == 0;
  Arguments arguments = given;
  if (static_only) arguments.Add(depth, {"1"});
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, ReadPosition(*game, arguments));
  LoneEngineHost host(arguments);
  ASSIGN_OR_RETURN(JobSetup setup, ReadLoneEngine(*game, arguments, host.sources()));
  setup.spec.set_seed(arguments.Get(kAnalysisSeedFlag));
  EngineSetup& engine = setup.engines.front();
  if (static_only && engine.is_program()) return BadInput("--depth 0 is for built-in engines");
  if (const std::string hash = NetworkHash(engine.spec); !hash.empty()) {
    if (host.sources().PathOf(hash).empty())
      return BadInput(
          "no file here is the network {}; `leitai job report ID --output FILE` writes a job's",
          hash);
    RETURN_IF_ERROR(LoadNetwork(host.sources().PathOf(hash), engine));
  }
  if (static_only) engine.limits = {.depth = 0};
  if (!engine.limits.any()) engine.limits.move_time = kDefaultAnalysisTime;
  std::optional<CommandCores> cores;
  if (!engine.is_program()) cores.emplace(CoreRequest{});
  ASSIGN_OR_RETURN(const Analysis analysis,
                   engine.is_program()
                       ? AskProgram(setup, *position, host)
                       : Analyzer(*game, *engine.type, *engine.settings, setup.spec.seed())
                             .Analyze(*position, engine.limits));
  return PrintResult(arguments, AnalysisJson(analysis, *position),
                     AnalysisText(analysis, *position));
}

}  // namespace

Command AnalyzeCommand() {
  return {.name = "analyze",
          .summary = "Ask an engine about one position; --depth 0 gives its static evaluation",
          .example = "leitai analyze classic,threats=on --moves 'h2e2 h9g7' --depth 5",
          .operands = TextFlag({.name = kEngineOperands.name,
                                .help = "a built-in engine or a program, then ,key=value pairs",
                                .placeholder = "ENGINE"}),
          .flags = Flags{kFenFlag, kMovesFlag} + GameFlags() + AnalysisLimitFlags() +
                   Flags{kEachFlag, kAnalysisSeedFlag, kLogEnginesFlag, kJsonFlag},
          .run = AnalyzePosition};
}

}  // namespace leitai
