#include "job/kinds/suite/kind.h"

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/formats/problems.h"
#include "engine/registry.h"
#include "job/games/job_book.h"
#include "job/games/match_flags.h"
#include "job/kinds/suite/plan.h"
#include "job/kinds/suite/report.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

constexpr const char* kForcedWinsName = "Leitai's forced wins";

const Flag kProblemsFlag =
    PathFlag({.name = "positions",
              .help = "a file of positions, each with its best moves or those to avoid",
              .otherwise = kForcedWinsName,
              .outdates = {"encoding"},
              .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
                if (spec.openings().book().name() == kForcedWinsName) return {};
                return {spec.openings().book().path()};
              }});

absl::StatusOr<std::vector<Problem>> ReadProblems(const Game& game, const JobRequest& request,
                                                  v1::Book& origin) {
  const std::optional<std::filesystem::path> path = request.arguments.Path(kProblemsFlag);
  if (!path) {
    if (game.ForcedWins().empty())
      return BadInput("{} are not proved for {}; name a file with --positions", kForcedWinsName,
                      game.Title());
    origin.set_name(kForcedWinsName);
    return ParseProblems(game, game.ForcedWins(), kForcedWinsName);
  }
  const BookFile file = LocateBook(*path, request.sources, origin);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file.path, kMaxProblemFileBytes));
  return ParseProblems(game, bytes, path->string(), file.encoding);
}

absl::Status ReadSuite(const JobRequest& request, Submission& submission) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game,
                   ReadGameAndEngines(request.arguments, request.sources, submission));
  ASSIGN_OR_RETURN(
      const std::vector<Problem> problems,
      ReadProblems(*game, request, *submission.spec.mutable_openings()->mutable_book()));
  for (const Problem& problem : problems)
    *submission.spec.mutable_suite()->add_problems() = ToWire(problem);
  return absl::OkStatus();
}

std::string SuiteText(const v1::JobSpec& spec) {
  const absl::StatusOr<const GameType*> game = FindGameType(spec.game());
  std::string text;
  for (const v1::Problem& problem : spec.suite().problems()) {
    if (game.ok()) text += ProblemLine(**game, FromWire(problem));
  }
  return text;
}

}  // namespace

JobKind SuiteKind() {
  return {.name = "suite",
          .command = {"suite"},
          .purpose = kToExplain,
          .summary = "Try engines on positions with known best or bad moves",
          .example = "leitai suite --game xiangqi modern classic --nodes 100000",
          .flags = Flags{kProblemsFlag, BookEncodingFlag()} + LimitFlags() + EngineJobFlags() +
                   Flags{kMarginFlag, kMoveTimeoutFlag},
          .read = ReadSuite,
          .sample =
              [](const GameType& game) {
                return fmt::format("nodes = 100000\nengines = [\"{}\", \"{}\"]\n",
                                   game.strongest_engine, game.reference_engine);
              },
          .has_games = false,
          .complete = CheckSuite,
          .book_text = SuiteText,
          .workload =
              [](const v1::JobSpec&) {
                v1::Workload workload;
                workload.set_programs_at_once(1);
                return workload;
              },
          .make = MakeSuite,
          .extent = SuiteExtent,
          .add_json = AddSuiteJson,
          .add_results = AddSuiteResults};
}

}  // namespace leitai
