#include "cli/job/selfplay_flags.h"

#include "cli/job/engine_spec.h"
#include "coordinator/jobs/selfplay.h"

namespace leitai {
namespace {

absl::Status ReadSelfPlay(const Game& game, const Arguments& arguments, Submission& submission) {
  RETURN_IF_ERROR(NeedsFlag(arguments, "near-best-plies", "near-best"));
  ASSIGN_OR_RETURN(const auto games, arguments.Int("games", 1, kMostSelfPlayGames));
  ASSIGN_OR_RETURN(const auto positions, arguments.Int("positions", 1, 1'000'000'000'000));
  ASSIGN_OR_RETURN(const auto random_plies, arguments.Int("random-plies", 0, kMostVariedPlies));
  ASSIGN_OR_RETURN(const auto window, arguments.Int("near-best", 0, kMateScore));
  ASSIGN_OR_RETURN(const auto near_best_plies,
                   arguments.Int("near-best-plies", 1, kMostVariedPlies));
  v1::SelfPlay& selfplay = *submission.spec.mutable_selfplay();
  selfplay.set_games(games.value_or(positions ? 0 : 1000));
  selfplay.set_positions(positions.value_or(0));
  selfplay.set_random_plies(random_plies.value_or(0));
  if (window) {
    selfplay.set_near_best_window(*window);
    selfplay.set_near_best_plies(near_best_plies.value_or(8));
  }
  return ReadMatchFlags(game, arguments, submission);
}

}  // namespace

JobKind SelfPlayKind() {
  return {
      .command =
          {.name = "selfplay",
           .summary = "Play an engine against itself, for games and training samples",
           .example = "leitai selfplay classic --depth 3 --positions 1000000",
           .operands = kEngineOperands,
           .flags =
               Flags{{"games", "N", "stop after this many games (1000)"},
                     {"positions", "N", "stop after this many positions that give samples"},
                     {"random-plies", "N", "after the opening, play this many random legal moves"},
                     {"near-best", "SCORE", "then draw moves from those this near to the best"},
                     {"near-best-plies", "N", "the plies that --near-best adds (8)"}} +
               MatchFlags()},
      .read = ReadSelfPlay};
}

}  // namespace leitai
