// The commands about books.
#include <filesystem>
#include <memory>
#include <optional>

#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "engine/formats/book.h"
#include "engine/game/adjudication.h"
#include "engine/game/game.h"
#include "job/games/job_book.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"

namespace leitai {
namespace {

const Flag kBookOperand = PathFlag({.name = "file", .help = "the book"});
const auto kCutFlag = IntegerFlag(
    0, kMaxGamePlies, {.name = "opening-plies", .help = "cut each opening to this length"});

absl::StatusOr<ExitStatus> CheckBook(const Arguments& arguments) {
  const std::optional<std::filesystem::path> path = arguments.Path(kBookOperand);
  if (!path) return BadInput("name the book's file");
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  const absl::StatusOr<Book> book =
      ReadPlayableBook(*game, *path, arguments.Find(kCutFlag), arguments.Get(kEncodingFlag));
  if (!book.ok() && !arguments.Has(GameFlag())) {
    return BadInput("{} (read as {}; --game chooses)", MessageOf(book.status()), game->type().name);
  }
  RETURN_IF_ERROR(book.status());
  return PrintResult(
      arguments,
      {{"count", book->openings.size()},
       {"duplicates", book->duplicates},
       {"decided", book->decided}},
      fmt::format("{} for {}; {}, {} already decided\n",
                  Count(std::ssize(book->openings), "distinct, playable opening"), game->Title(),
                  Count(book->duplicates, "duplicate"), book->decided),
      BookWarnings(*book, path->filename().string()));
}

}  // namespace

Command OpeningsCommand() {
  Command command{.name = "openings",
                  .summary = "Check or make a book of openings",
                  .example = "leitai openings generate --count 1000 --output book.txt"};
  command.subcommands = KindCommands({command.name});
  command.subcommands.push_back(
      {.name = "check",
       .summary = "Check every opening in a book, and count duplicates",
       .example = "leitai openings check --game gomoku --size 20 openings.txt",
       .operands = kBookOperand,
       .flags = GameFlags() + Flags{kCutFlag, kEncodingFlag, kJsonFlag},
       .run = CheckBook});
  return command;
}

}  // namespace leitai
