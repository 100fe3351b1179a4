// The commands about books.
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/job/game_flags.h"
#include "cli/job/job_flags.h"
#include "engine/game/adjudication.h"

namespace leitai {
namespace {

absl::StatusOr<ExitStatus> CheckBook(const Arguments& arguments) {
  const std::optional<std::filesystem::path> path = arguments.Path("file");
  if (!path) return BadInput("name the book's file");
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  ASSIGN_OR_RETURN(const auto plies, arguments.Int("opening-plies", 0, kLongestGame));
  const absl::StatusOr<Book> book =
      ReadPlayableBook(*game, *path, plies, arguments.Text("encoding"));
  if (!book.ok() && !arguments.Has("game")) {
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
  return {.name = "openings",
          .summary = "Check or make a book of openings",
          .example = "leitai openings generate --count 1000 --output book.txt",
          .subcommands = {{.name = "check",
                           .summary = "Check every opening in a book, and count duplicates",
                           .example = "leitai openings check --game gomoku --size 20 openings.txt",
                           .operands = Flag{"file", "FILE", "the book"},
                           .flags = GameFlags() +
                                    Flags{{"opening-plies", "N", "cut each opening to this length"},
                                          kEncodingFlag,
                                          kJsonFlag},
                           .run = CheckBook},
                          GenerateCommand()}};
}

}  // namespace leitai
