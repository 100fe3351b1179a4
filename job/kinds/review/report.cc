#include "job/kinds/review/report.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/problems.h"
#include "job/kinds/review/plan.h"
#include "job/report/figures.h"
#include "job/versions/limit_flags.h"
#include "job/versions/stored_engine.h"

namespace leitai {
namespace {

constexpr int kMaxShownBlunders = 20;
constexpr int kMaxShownCommands = 3;

std::string LossText(const v1::MeanLoss& mean) {
  return mean.has_loss_error() ? fmt::format("{:.1f} ±{:.1f}", mean.loss(), mean.loss_error())
                               : fmt::format("{:.1f}", mean.loss());
}

Wording JudgeScore(int score) {
  if (std::abs(score) > kMaxEvaluation) return score > 0 ? Say("wins") : Say("loses");
  return fmt::format("{:+}", score);
}

// It makes the very search that found the better move.
std::string ShowingCommand(const JobSetup& setup, const v1::Blunder& blunder) {
  const EngineSetup& judge = setup.engines.front();
  std::string command = fmt::format("leitai analyze {} --game {}",
                                    ShellWord(TextOf(judge).ToString()), setup.game->type().name);
  const SettingTexts usual = Settings(setup.game->type().rules).Texts();
  std::vector<EnginePair> flags = LimitPairs(judge.spec.limits());
  for (const auto& [name, value] : setup.game->rules().Texts()) {
    if (value != usual.at(name)) flags.push_back({FlagName(name), value});
  }
  if (setup.spec.seed() != 0) flags.push_back({"seed", std::to_string(setup.spec.seed())});
  if (!blunder.fen().empty()) flags.push_back({"fen", blunder.fen()});
  if (!blunder.moves().empty()) flags.push_back({"moves", blunder.moves()});
  for (const auto& [name, value] : flags)
    command += fmt::format(" --{} {}", name, ShellWord(value));
  return command;
}

Wording PlaceOf(const v1::Job& job, const v1::Blunder& blunder) {
  const std::vector<std::pair<std::string, Wording>> values = {
      {"id", std::to_string(blunder.job())},
      {"game", std::to_string(blunder.game())},
      {"ply", std::to_string(blunder.ply())}};
  return blunder.job() == job.spec().review().job()
             ? Say("game {game}, ply {ply}", values)
             : Say("job {id}, game {game}, ply {ply}", values);
}

Wording ReviewAnswer(const v1::ReviewReport& review) {
  const v1::MeanLoss* most = nullptr;
  for (const v1::MeanLoss& mean : review.losses()) {
    if (mean.phase() == "all" && (most == nullptr || mean.loss() > most->loss())) most = &mean;
  }
  if (most == nullptr) return Say("no move has been judged");
  const auto is_rival = [&](const v1::MeanLoss& other) {
    return other.phase() == "all" && &other != most &&
           (!other.has_loss_error() || !most->has_loss_error() ||
            most->loss() - other.loss() <= std::hypot(most->loss_error(), other.loss_error()));
  };
  const std::vector<std::pair<std::string, Wording>> values = {{"a", most->engine()},
                                                               {"loss", LossText(*most)}};
  if (std::ranges::count(review.losses(), "all", &v1::MeanLoss::phase) == 1)
    return Say("{a} loses {loss} a move", values);
  return std::ranges::any_of(review.losses(), is_rival)
             ? Say("{a} loses the most, {loss} a move, but not clearly", values)
             : Say("{a} loses the most, {loss} a move", values);
}

Section MeanLosses(const v1::ReviewReport& review) {
  Table table{{{Say("Engine")},
               {Say("Phase")},
               Numbers(Say("Moves")),
               Numbers(Say("Mean loss")),
               Numbers(Say("As the judge")),
               Numbers(Say("Blunders"))}};
  for (const v1::MeanLoss& mean : review.losses()) {
    const bool is_whole = mean.phase() == "all";
    table.rows.push_back({Styled("name", mean.engine()),
                          is_whole                       ? Say("all")
                          : mean.phase() == "opening"    ? Say("opening")
                          : mean.phase() == "middlegame" ? Say("middlegame")
                                                         : Say("endgame"),
                          Thousands(mean.moves()), Styled(is_whole ? "strong" : "", LossText(mean)),
                          Percent(static_cast<double>(mean.agreed()) / mean.moves()),
                          Thousands(mean.blunders())});
  }
  return {Say("Mean loss"),
          {table, Say("A loss is in the judge's units, and a blunder loses {blunder} or more. The "
                      "means are over moves made before either side led by {cap}.",
                      {{"cap", Thousands(kDecisiveScore)}, {"blunder", Thousands(kBlunderLoss)}})}};
}

Section WorstMoves(const v1::Job& job, const JobSetup& setup) {
  const auto& blunders = job.review().blunders();
  Table table{{Numbers("#"),
               {Say("Position")},
               {Say("Engine")},
               {Say("Move")},
               Numbers(Say("Score")),
               {Say("Better")},
               Numbers(Say("Score")),
               Numbers(Say("Loss"))}};
  std::vector<std::string> commands;
  for (int i = 0; i < std::min(blunders.size(), kMaxShownBlunders); ++i) {
    const v1::Blunder& blunder = blunders[i];
    table.rows.push_back(
        {std::to_string(i + 1),
         LinkedToGame(blunder.job(), blunder.game(), blunder.ply() - 1, PlaceOf(job, blunder)),
         Styled("name", blunder.engine()), blunder.move(), JudgeScore(blunder.move_score()),
         blunder.best(), JudgeScore(blunder.best_score()), Thousands(blunder.loss())});
    if (i < kMaxShownCommands) commands.push_back(ShowingCommand(setup, blunder));
  }
  return {Say("The worst moves"),
          {table,
           Say("These show the first of them. `leitai job report {id} --format epd` gives them all "
               "as a suite, each with its command.",
               {{"id", std::to_string(job.id())}}),
           Verbatim{Join(commands, "\n")}}};
}

}  // namespace

Extent ReviewExtent(const v1::Job& job) {
  v1::Job judged;
  judged.set_state(job.state());
  judged.set_games(job.units());
  judged.set_planned_games(job.planned_units());
  return GamesExtent(judged);
}

void AddReviewJson(const v1::Job& job, Json& json) {
  json["reviewed_job"] = job.spec().review().job();
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  if (!job.has_review() || !setup.ok()) return;
  json.update(MessageJson(job.review()));
  for (int i = 0; i < job.review().blunders_size(); ++i) {
    const v1::Blunder& blunder = job.review().blunders(i);
    json["blunders"][i].update(
        {{"moves", Words(blunder.moves())}, {"command", ShowingCommand(*setup, blunder)}});
  }
}

void AddReviewResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  const v1::ReviewReport& review = job.review();
  const uint64_t source = job.spec().review().job();
  report.answer = ReviewAnswer(review);
  report.facts.push_back(
      {Say("Judged"),
       Say("{moves} in {games} of {job}",
           {{"moves", Amount(review.moves(), "move")},
            {"games", Amount(review.reviewed_games(), "game")},
            {"job", LinkedToJob(source, Say("job {id}", {{"id", std::to_string(source)}}))}})});
  if (!review.losses().empty()) report.sections.push_back(MeanLosses(review));
  if (!review.blunders().empty()) report.sections.push_back(WorstMoves(job, setup));
}

Json ReviewAnnotations(const v1::UnitResult& result) {
  Json moves = Json::array();
  int64_t ply = result.review().game().opening_plies();
  for (const v1::JudgedMove& move : result.review().moves()) {
    ++ply;
    if (move.best().empty()) continue;
    moves.push_back({{"ply", ply},
                     {"best", move.best()},
                     {"score", move.move_score()},
                     {"is_forced", std::abs(move.move_score()) > kMaxEvaluation},
                     {"loss", LossOf(move)},
                     {"is_blunder", LossOf(move) >= kBlunderLoss}});
  }
  return {{"played", Words(result.review().game().moves())}, {"moves", std::move(moves)}};
}

absl::StatusOr<ResultFile> BlunderSuite(const v1::Job& job, JobReader& /*jobs*/,
                                        const std::optional<std::filesystem::path>& path) {
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  ResultFile file{fmt::format("# The worst moves of job {}, in {}\n", job.spec().review().job(),
                              setup.game->Title())};
  for (const v1::Blunder& blunder : job.review().blunders()) {
    file.text += fmt::format("# {}\n", Printable(ShowingCommand(setup, blunder)));
    file.text += ProblemLine(setup.game->type(),
                             {{blunder.fen(), blunder.moves()},
                              {blunder.best()},
                              {blunder.move()},
                              PlaceOf(job, blunder).English()},
                             fmt::format("{} lost {}", blunder.engine(), blunder.loss()));
  }
  if (path)
    file.note = Say("{file} has {positions}, for `leitai suite --positions`.",
                    {{"positions", Amount(job.review().blunders_size(), "position")},
                     {"file", path->string()}});
  return file;
}

}  // namespace leitai
