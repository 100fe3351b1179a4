#include "cli/job/job_flags.h"

#include "base/encoding.h"
#include "base/text.h"
#include "cli/job/engine_spec.h"
#include "cli/job/game_flags.h"
#include "cli/job/selfplay_flags.h"
#include "cli/job/speed_flags.h"
#include "cli/job/sprt_flags.h"
#include "cli/job/tune_flags.h"
#include "coordinator/jobs/game_plan.h"
#include "engine/game/adjudication.h"
#include "engine/game/openings.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

Flags OpeningFlags() {
  return Grouped(
      "Openings",
      {{"openings", "FILE|none", "a book, or none for the normal start (made from the seed)"},
       {"opening-plies", "N", "the length of openings made from the seed, or to cut a book's to"},
       {"encoding", "NAME", "the book's encoding, such as gbk or big5 (detected)"},
       {"opening-order", "random|sequential", "the order in which a book is played (random)"},
       {"opening-symmetries", "", "once a book is played out, play it turned and mirrored"}});
}

Flags RefereeFlags() {
  return Grouped(
      "The referee",
      {{"max-plies", "N", "draw a game at this many plies, the opening's included"},
       {"resign-score", "N", "end a game once both engines put one side this far behind"},
       {"resign-moves", "N", "the moves each for which they must (3)"},
       {"draw-score", "N", "draw a game once both engines score this near to 0"},
       {"draw-moves", "N", "the moves each for which they must (8)"},
       {"draw-after", "N", "the move before which no game is so drawn (30)"},
       {"scale-clock", "", "stretch times by how much slower than a reference each worker is"},
       {"margin", "TIME", "how far past its time an engine may go (100ms)"},
       {"move-timeout", "TIME", "when a program with no time limit counts as hung (60s)"}});
}

absl::Status ReadAdjudication(const Arguments& arguments, v1::Adjudication& rules) {
  RETURN_IF_ERROR(NeedsFlag(arguments, "resign-moves", "resign-score"));
  RETURN_IF_ERROR(NeedsFlag(arguments, "draw-moves", "draw-score"));
  RETURN_IF_ERROR(NeedsFlag(arguments, "draw-after", "draw-score"));
  ASSIGN_OR_RETURN(const auto max_plies, arguments.Int("max-plies", 1, kLongestGame));
  ASSIGN_OR_RETURN(const auto resign_score, arguments.Int("resign-score", 1, kMateScore));
  ASSIGN_OR_RETURN(const auto resign_moves, arguments.Int("resign-moves", 1, kLongestGame));
  ASSIGN_OR_RETURN(const auto draw_score, arguments.Int("draw-score", 0, kMateScore));
  ASSIGN_OR_RETURN(const auto draw_moves, arguments.Int("draw-moves", 1, kLongestGame));
  ASSIGN_OR_RETURN(const auto draw_after, arguments.Int("draw-after", 0, kLongestGame));
  rules.set_max_plies(max_plies.value_or(0));
  if (resign_score) {
    rules.set_resign_score(*resign_score);
    rules.set_resign_moves(resign_moves.value_or(3));
  }
  if (draw_score) {
    rules.set_draw_score(*draw_score);
    rules.set_draw_moves(draw_moves.value_or(8));
    rules.set_draw_after(draw_after.value_or(30));
  }
  return absl::OkStatus();
}

absl::Status ReadTiming(const Arguments& arguments, v1::Timing& timing) {
  ASSIGN_OR_RETURN(const auto margin, arguments.Time("margin"));
  ASSIGN_OR_RETURN(const auto move_timeout, arguments.Time("move-timeout"));
  ASSIGN_OR_RETURN(const auto startup_timeout, arguments.Time("startup-timeout"));
  ASSIGN_OR_RETURN(const bool scale_clock, arguments.Switch("scale-clock"));
  timing.set_scale_clock(scale_clock);
  if (margin) *timing.mutable_margin() = ToWire(*margin);
  if (move_timeout) *timing.mutable_move_timeout() = ToWire(*move_timeout);
  if (startup_timeout) *timing.mutable_startup_timeout() = ToWire(*startup_timeout);
  return absl::OkStatus();
}

absl::Status ReadOpenings(const Game& game, const Arguments& arguments, Submission& submission) {
  v1::Openings& openings = *submission.spec.mutable_openings();
  ASSIGN_OR_RETURN(const std::string order,
                   arguments.Choice("opening-order", {"random", "sequential"}));
  ASSIGN_OR_RETURN(const bool symmetries, arguments.Switch("opening-symmetries"));
  const bool none = EqualsIgnoreCase(arguments.Text("openings"), "none");
  ASSIGN_OR_RETURN(const auto plies,
                   arguments.Int("opening-plies", 0,
                                 none                        ? 0
                                 : arguments.Has("openings") ? kLongestGame
                                                             : kMaxGeneratedPlies));
  if (none || (!arguments.Has("openings") && plies == 0)) {
    openings.mutable_none();
    return absl::OkStatus();
  }
  if (!arguments.Has("openings")) {
    openings.mutable_generated()->set_plies(plies.value_or(0));
    return absl::OkStatus();
  }
  openings.mutable_book()->set_sequential(order == "sequential");
  openings.mutable_book()->set_symmetries(symmetries);
  return ReadBookInto(game, *arguments.Path("openings"), plies, arguments.Text("encoding"),
                      submission);
}

absl::Status ReadPlacement(const Arguments& arguments, v1::Placement& placement) {
  v1::UpdateJobRequest share;
  RETURN_IF_ERROR(ReadShare(arguments, share));
  placement.set_priority(share.priority());
  placement.set_share(share.share());
  ASSIGN_OR_RETURN(const std::vector<std::string> labels, ReadLabels(arguments, "require"));
  placement.mutable_labels()->Assign(labels.begin(), labels.end());
  return absl::OkStatus();
}

JobKind TournamentKind() {
  return {
      .command = {.name = "tournament",
                  .alias = "match",
                  .summary = "Play a round robin or a gauntlet, and rate the engines",
                  .example = "leitai tournament --game xiangqi "
                             "'classic,depth={3,4},threats={off,on}' --games 200",
                  .operands = kEngineOperands,
                  .flags = Flags{{"games", "N", "games for each pairing (100)"},
                                 {"gauntlet", "", "only the first engine meets the others"},
                                 {"anchor", "NAME", "the engine that is rated 0 (the mean is)"}} +
                           MatchFlags()},
      .read = [](const Game& game, const Arguments& arguments,
                 Submission& submission) -> absl::Status {
        ASSIGN_OR_RETURN(const uint64_t pairs,
                         ReadPairs(arguments, "games", 100, submission.warnings));
        ASSIGN_OR_RETURN(const bool gauntlet, arguments.Switch("gauntlet"));
        v1::Tournament& tournament = *submission.spec.mutable_tournament();
        tournament.set_pairs(pairs);
        tournament.set_gauntlet(gauntlet);
        tournament.set_anchor(arguments.Text("anchor"));
        return ReadMatchFlags(game, arguments, submission);
      }};
}

}  // namespace

absl::Status NeedsFlag(const Arguments& arguments, const std::string& name,
                       const std::string& needed) {
  if (!arguments.Has(name) || arguments.Has(needed)) return absl::OkStatus();
  return BadInput("{}: this has no effect without --{}", arguments.Find(name)->place, needed);
}

Flags ShareFlags() {
  return {{"priority", "N", "jobs of higher priority get the workers first (0)"},
          {"share", "N", "its weight among jobs of its own priority (1)"}};
}

absl::Status ReadShare(const Arguments& arguments, v1::UpdateJobRequest& share) {
  ASSIGN_OR_RETURN(const auto priority, arguments.Int("priority", -kMostPriority, kMostPriority));
  ASSIGN_OR_RETURN(const auto weight, arguments.Int("share", 1, kMostShare));
  if (priority) share.set_priority(static_cast<int>(*priority));
  if (weight) share.set_share(*weight);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ReadLabels(const Arguments& arguments,
                                                    const std::string& flag) {
  std::vector<std::string> labels;
  for (const Given& given : arguments.All(flag)) {
    for (const std::string_view label : Words(given.text, ", ")) labels.emplace_back(label);
    RETURN_IF_ERROR(At(given.place, CheckLabels(labels)));
  }
  return labels;
}

Flags CommonJobFlags() {
  return GameFlags() +
         Flags{{"seed", "N", "what every random choice follows from (drawn and printed)"},
               {"name", "TEXT", "a label for the job"},
               {"startup-timeout", "TIME", "how long a program may take to get ready (10s)"}} +
         Grouped("In a fleet",
                 ShareFlags() +
                     Flags{{"require", "LABEL", "only workers with this label play it", true}});
}

Flags MatchFlags() { return LimitFlags() + CommonJobFlags() + OpeningFlags() + RefereeFlags(); }

absl::Status ReadMatchFlags(const Game& game, const Arguments& arguments, Submission& submission) {
  RETURN_IF_ERROR(ReadAdjudication(arguments, *submission.spec.mutable_adjudication()));
  return ReadOpenings(game, arguments, submission);
}

absl::StatusOr<uint64_t> ReadPairs(const Arguments& arguments, const std::string& flag,
                                   int64_t usual, std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(const auto given, arguments.Int(flag, 1, 2 * kMostPairs));
  const int64_t games = given.value_or(usual);
  if (games % 2 != 0) {
    warnings.push_back(
        fmt::format("games are played in pairs, so {} is rounded up to {}", games, games + 1));
  }
  return (games + 1) / 2;
}

absl::Status ReadBookInto(const Game& game, const std::filesystem::path& path,
                          std::optional<int> plies, const std::string& encoding,
                          Submission& submission) {
  ASSIGN_OR_RETURN(Book book, ReadPlayableBook(game, path, plies, encoding));
  v1::Book& spec = *submission.spec.mutable_openings()->mutable_book();
  spec.set_name(Printable(path.filename().string()));
  spec.set_path(Printable(ResolvePath(path.string()).string()));
  if (plies) spec.set_cut_to_plies(*plies);
  spec.set_encoding(encoding);
  std::ranges::move(BookWarnings(book, spec.name()), std::back_inserter(submission.warnings));
  submission.book = std::move(book.openings);
  return absl::OkStatus();
}

const std::vector<JobKind>& JobKinds() {
  static const std::vector<JobKind> kKinds = {TournamentKind(), SprtKind(), SpeedKind(),
                                              SelfPlayKind(), TuneKind()};
  return kKinds;
}

absl::StatusOr<Book> ReadPlayableBook(const Game& game, const std::filesystem::path& path,
                                      std::optional<int> plies, const std::string& encoding) {
  ASSIGN_OR_RETURN(Book book, ReadBook(game, path, plies, encoding));
  if (book.openings.empty()) {
    return BadInput(
        "{}: there is no playable opening in it{}", path.string(),
        book.decided > 0 ? "; each is already decided, and --opening-plies would cut them" : "");
  }
  return book;
}

std::vector<std::string> BookWarnings(const Book& book, std::string_view name) {
  std::vector<std::string> warnings;
  if (book.duplicates > 0) {
    warnings.push_back(
        fmt::format("{}: {} left out", name, Count(book.duplicates, "duplicate opening")));
  }
  if (book.decided > 0) {
    warnings.push_back(fmt::format("{}: {} skipped as already decided, the first on line {}", name,
                                   Count(book.decided, "opening"), book.first_decided_line));
  }
  if (book.wrong_variations > 0) {
    warnings.push_back(fmt::format("{} left out, the first at {}",
                                   Count(book.wrong_variations, "variation"),
                                   book.first_wrong_variation));
  }
  return warnings;
}

absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const Arguments& arguments,
                                          ProgramSources& sources) {
  Submission submission;
  v1::JobSpec& spec = submission.spec;
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  spec = SpecForGame(*game);
  spec.set_name(arguments.Text("name"));
  ASSIGN_OR_RETURN(const auto seed, arguments.Int("seed", 0, INT64_MAX));
  if (seed) spec.set_seed(*seed);
  if (!arguments.Has(kEngineOperands.name))
    return BadInput("name the engines; `leitai engines` lists ours");
  ASSIGN_OR_RETURN(const std::vector<v1::Engine> engines,
                   ReadEngineSpecs(game->type(), arguments, sources));
  spec.mutable_engines()->Assign(engines.begin(), engines.end());
  submission.warnings = sources.warnings();
  RETURN_IF_ERROR(kind.read(*game, arguments, submission));
  RETURN_IF_ERROR(ReadTiming(arguments, *spec.mutable_timing()));
  RETURN_IF_ERROR(ReadPlacement(arguments, *spec.mutable_placement()));
  // On a copy: it is the coordinator's build that the job pins.
  Submission trial = submission;
  RETURN_IF_ERROR(CompleteSubmission(trial));
  return submission;
}

}  // namespace leitai
