#include "job/kinds/generate/kind.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "engine/formats/book.h"
#include "engine/formats/notations.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/openings.h"
#include "engine/game/types.h"
#include "job/games/match_flags.h"
#include "job/kinds/generate/plan.h"
#include "job/kinds/kind.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/job_reader.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/versions/limit_flags.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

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

const TypedFlag<std::pair<int, int>> kScoreFlag(
    {.name = "score",
     .help = "the engine's score for the side that starts: within N of 0, or in this range",
     .placeholder = "N|MIN..MAX",
     .usual = "50",
     .stored = [](const v1::JobSpec& spec) -> std::vector<std::string> {
       if (spec.engines().empty()) return {};
       return {fmt::format("{}..{}", spec.generate().min_score(), spec.generate().max_score())};
     }},
    ParseWindow);

const auto kCountFlag =
    IntegerFlag(1, kMaxOpenings,
                {.name = "count", .help = "how many openings to make", .field = "generate.count"});

absl::Status ReadGenerate(const JobRequest& request, Submission& submission) {
  if (!request.arguments.Has(kCountFlag))
    return BadInput("say how many openings to make, with --count");
  Arguments arguments = request.arguments;
  v1::JobSpec& spec = submission.spec;
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(arguments));
  if (!arguments.Has(kEngineOperands) && !arguments.Has(kScoreFlag)) {
    spec.MergeFrom(SpecForGame(*game));
    for (const Flag& flag : LimitFlags()) {
      if (!arguments.Has(flag)) continue;
      submission.remarks.push_back(Warning(
          "unused_flag", "{subject} affects no engine, since none is named and there is no --score",
          {{"subject", "--" + flag.name}}));
    }
    return absl::OkStatus();
  }
  if (!arguments.Has(kEngineOperands)) {
    arguments.Add(GameFlag(), {game->type().name});
    // Not the strongest, so that a seed's book does not change with each new network.
    arguments.Add(kEngineOperands, {"modern"});
  }
  RETURN_IF_ERROR(ReadGameAndEngines(arguments, request.sources, submission).status());
  spec.mutable_generate()->set_min_score(arguments.Get(kScoreFlag).first);
  spec.mutable_generate()->set_max_score(arguments.Get(kScoreFlag).second);
  v1::Engine& judge = *spec.mutable_engines(0);
  if (!LimitPairs(judge.limits()).empty()) return absl::OkStatus();
  return judge.has_program() ? SetLimit("depth", "8", *judge.mutable_limits())
                             : SetLimit("nodes", "20000", *judge.mutable_limits());
}

Extent GenerateExtent(const v1::Job& job) {
  const uint64_t done = job.generate().count();
  const uint64_t all = job.spec().generate().count();
  if (done >= all) return {Amount(done, "opening")};
  return {Say("{n} of {all}", {{"n", Thousands(done)}, {"all", Amount(all, "opening")}}), done,
          all - done, "opening"};
}

void AddGenerateResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::Generate& terms = job.spec().generate();
  report.answer = Say("{openings} from {proposals}",
                      {{"openings", Amount(job.generate().count(), "opening")},
                       {"proposals", Amount(job.generate().proposals(), "proposal")}});
  report.facts.push_back(
      {Say("Kept"), setup.engines.empty()
                        ? Say("those that pass the game's own test of balance")
                        : Say("those that {a} scores from {min} to {max} for {side}",
                              {{"a", setup.spec.engines(0).name()},
                               {"min", std::to_string(terms.min_score())},
                               {"max", std::to_string(terms.max_score())},
                               {"side", Word(setup.game->type().side_names[kFirst])}})});
  report.sections.push_back({Say("What next"),
                             {Say("`leitai job report {id} --format book` gives the book.",
                                  {{"id", std::to_string(job.id())}})}});
}

absl::StatusOr<ResultFile> GeneratedBook(const v1::Job& job, JobReader& jobs,
                                         const std::optional<std::filesystem::path>& /*path*/) {
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  ResultFile file{.keys = {{"openings", Json::array()}}};
  RETURN_IF_ERROR(jobs.Export(UnitsOf(job), [&](const v1::StoredUnit& unit) {
    if (unit.number() >= job.units() || !IsKept(setup.spec, unit.result().search(), unit.repeat()))
      return absl::OkStatus();
    const std::string line =
        OpeningLine(setup.game->type(), {.moves = unit.result().search().moves()});
    file.text += line + "\n";
    file.keys["openings"].push_back(line);
    return absl::OkStatus();
  }));
  return file;
}

}  // namespace

JobKind GenerateKind() {
  Flag judge = kEngineOperands;
  judge.help = "the engine that scores the openings";
  judge.otherwise = "modern if --score is given, and otherwise none";
  return {
      .name = "generate",
      .command = {"openings", "generate"},
      .purpose = kToTrain,
      .summary = "Make a book of distinct, balanced openings",
      .example =
          "leitai openings generate --game gomoku --rule renju --count 1000 --output book.txt",
      .operands = judge,
      .flags = Flags{kCountFlag,
                     IntegerFlag(1, kMaxGeneratedPlies,
                                 {.name = "opening-plies",
                                  .help = "the length of each opening",
                                  .otherwise = "the game's usual length",
                                  .field = "openings.generated.plies"}),
                     kScoreFlag} +
               LimitFlags() + EngineJobFlags(),
      .report_flags = {kResultFlag},
      .read = ReadGenerate,
      .sample = [](const GameType&) { return std::string("count = 1000\n"); },
      .has_games = false,
      .workload =
          [](const v1::JobSpec&) {
            v1::Workload workload;
            workload.set_needs_scores("--" + kScoreFlag.name);
            return workload;
          },
      .make = MakeGenerate,
      .extent = GenerateExtent,
      .add_json = [](const v1::Job& job, Json& json) { json.update(MessageJson(job.generate())); },
      .add_results = AddGenerateResults,
      .result =
          ResultFormat{
              .name = "book", .extension = ".txt", .is_printed = true, .make = GeneratedBook}};
}

}  // namespace leitai
