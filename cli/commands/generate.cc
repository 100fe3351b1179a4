// `leitai openings generate`.
#include "base/machine.h"
#include "base/sha256.h"
#include "base/text.h"
#include "cli/commands/command_cores.h"
#include "cli/commands/commands.h"
#include "cli/commands/lone_engine.h"
#include "cli/job/engine_spec.h"
#include "cli/job/game_flags.h"
#include "cli/output/output_file.h"
#include "engine/formats/book.h"
#include "engine/game/openings.h"
#include "worker/play/book_maker.h"
#include "worker/players/program_player.h"

namespace leitai {
namespace {

// "50" for -50..50, or "30..120".
absl::StatusOr<std::pair<int, int>> ParseWindow(std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    ASSIGN_OR_RETURN(const int reach, ParseInt(text, 0, kMateScore));
    return std::pair(-reach, reach);
  }
  ASSIGN_OR_RETURN(const int low, ParseInt(text.substr(0, dots), -kMateScore, kMateScore));
  ASSIGN_OR_RETURN(const int high, ParseInt(text.substr(dots + 2), low, kMateScore));
  return std::pair(low, high);
}

absl::StatusOr<BookTerms> ReadBookTerms(const Game& game, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto count, arguments.Int("count", 1, kMostOpenings));
  ASSIGN_OR_RETURN(const auto plies, arguments.Int("opening-plies", 1, kMaxGeneratedPlies));
  ASSIGN_OR_RETURN(const auto seed, arguments.Int("seed", 0, INT64_MAX));
  if (!count) return BadInput("say how many openings to make, with --count");
  BookTerms terms{*count, static_cast<int>(plies.value_or(game.type().default_opening_plies)),
                  seed ? *seed : SecretNumber() % 1'000'000'000};
  if (arguments.Has("score") || arguments.Has(kEngineOperands.name)) {
    ASSIGN_OR_RETURN(terms.window, At("--score", ParseWindow(arguments.Text("score", "50"))));
  }
  return terms;
}

absl::StatusOr<JobSetup> ReadJudge(const Game& game, Arguments arguments, LoneEngineHost& host) {
  if (!arguments.Has(kEngineOperands.name))
    arguments.Add(kEngineOperands.name, {game.type().strongest_engine});
  ASSIGN_OR_RETURN(JobSetup job, ReadLoneEngine(game, arguments, host.sources()));
  EngineSetup& engine = job.engines.front();
  if (!engine.is_program() && !engine.type->searches)
    return BadInput("{} gives no scores", engine.spec.name());
  if (!engine.limits.any() && engine.is_program()) engine.limits.depth = 8;
  if (!engine.limits.any()) engine.limits.nodes = 20'000;
  return job;
}

absl::StatusOr<std::vector<std::unique_ptr<Player>>> MakeJudges(JobSetup& job, int64_t count,
                                                                LoneEngineHost& host) {
  const EngineSetup& engine = job.engines.front();
  ProtocolChoice choice;
  if (engine.is_program()) {
    ASSIGN_OR_RETURN(choice, host.Examine(job));
  }
  std::vector<std::unique_ptr<Player>> judges(count);
  for (std::unique_ptr<Player>& judge : judges) {
    judge = engine.is_program() ? MakeProgramPlayer(job, engine, choice, host.surroundings())
                                : MakeBuiltinPlayer(engine, host.surroundings());
  }
  return judges;
}

absl::StatusOr<ExitStatus> GenerateBook(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const BookTerms terms, ReadBookTerms(*game, arguments));
  ASSIGN_OR_RETURN(const auto concurrency, arguments.Int("concurrency", 1, kMostSlots));
  const std::optional<std::filesystem::path> path = arguments.Path("output");
  if (path) RETURN_IF_ERROR(OutputFile::CheckWritable(*path));
  LoneEngineHost host(arguments);
  ASSIGN_OR_RETURN(JobSetup job, ReadJudge(*game, arguments, host));
  ASSIGN_OR_RETURN(
      const auto judges,
      MakeJudges(
          job, terms.window ? concurrency.value_or(std::max(1, UsableCores() / job.threads())) : 0,
          host));
  const CommandCores cores({.threads = std::max<int>(judges.size(), 1) * job.threads(),
                            .timed = job.timed(),
                            .machine_threads = static_cast<int>(concurrency.value_or(0))});
  TimePoint last_word = Now();
  ASSIGN_OR_RETURN(
      const MadeBook book, MakeBook(job, terms, judges, [&](const MadeBook& so_far) {
        if (Now() - last_word < 5s) return;
        last_word = Now();
        PrintNotice(fmt::format("{} of {} openings", so_far.openings.size(), terms.count));
      }));
  // Gomoku's runners write points with nothing between them.
  const bool spaced = !(*game->Start(""))->start_fen().empty();
  std::string text;
  Json lines = Json::array();
  for (Opening opening : book.openings) {
    if (!spaced) std::erase(opening.moves, ' ');
    text += opening.moves + "\n";
    lines.push_back(opening.moves);
  }
  PrintNotice(fmt::format("{} for {}, from {}; seed {}", Count(terms.count, "opening"),
                          game->Title(), Count(book.proposals, "proposal"), terms.seed));
  if (path) RETURN_IF_ERROR(OutputFile::WriteWhole(path, std::exchange(text, "")));
  return PrintResult(arguments,
                     {{"count", terms.count},
                      {"seed", terms.seed},
                      {"proposals", book.proposals},
                      {"openings", lines}},
                     text);
}

}  // namespace

Command GenerateCommand() {
  Flag judge = kEngineOperands;
  judge.help = "the engine that scores them (modern, if --score is given)";
  return {
      .name = "generate",
      .summary = "Make a book of distinct, balanced openings",
      .example =
          "leitai openings generate --game gomoku --rule renju --count 1000 --output book.txt",
      .operands = judge,
      .flags = GameFlags() +
               Flags{{"count", "N", "how many to make"},
                     {"opening-plies", "N", "their length (8 in Xiangqi, 5 in Gomoku)"},
                     {"score", "N|MIN..MAX",
                      "the engine's score for Red or Black: within N of 0, or in this range (50)"},
                     {"seed", "N", "what they follow from (drawn and printed)"},
                     {"output", "FILE", "where to write (standard output)"},
                     {"concurrency", "N", "searches at once (one for each core)"}} +
               LimitFlags() + Flags{kJsonFlag},
      .run = GenerateBook};
}

}  // namespace leitai
