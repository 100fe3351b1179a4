#include "cli/output/job_json.h"

#include <map>

#include "base/text.h"
#include "cli/output/job_text.h"
#include "cli/output/reproduce.h"
#include "cli/output/version_text.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

Json NumberOrText(const std::string& text) {
  const std::optional<int64_t> number = ToInt(text);
  return number ? Json(*number) : Json(text);
}

void AddScoreJson(const v1::Score& score, Json& json) {
  json["wins"] = score.wins();
  json["draws"] = score.draws();
  json["losses"] = score.losses();
  const uint64_t games = score.wins() + score.draws() + score.losses();
  json["games"] = games;
  json["score"] =
      OrNull(games > 0, (score.wins() + score.draws() / 2.0) / std::max<uint64_t>(games, 1));
}

Json StandingJson(const v1::Standing& standing) {
  const std::array<std::string_view, 4> bounds = {"", "lower", "upper", "both"};
  Json json = {{"name", standing.name()},
               {"version", OrNull(std::string_view(standing.version()))},
               {"elo", OrNull(standing.has_elo(), standing.elo())},
               {"elo_error", OrNull(standing.has_elo_error(), standing.elo_error())},
               {"bound", OrNull(bounds[standing.bound() % bounds.size()])},
               {"elo_min", OrNull(standing.has_elo_min(), standing.elo_min())},
               {"elo_max", OrNull(standing.has_elo_max(), standing.elo_max())}};
  AddScoreJson(standing.score(), json);
  json["forfeits"] = standing.forfeits();
  json["nps"] = OrNull(standing.has_nps(), standing.nps());
  json["searches_too_short"] = standing.searches_too_short();
  json["mean_depth"] = OrNull(standing.has_mean_depth(), standing.mean_depth());
  json["seconds_per_move"] = OrNull(standing.has_seconds_per_move(), standing.seconds_per_move());
  return json;
}

Json PairingJson(const v1::Pairing& pairing) {
  Json json = {{"engine", pairing.engine()}, {"opponent", pairing.opponent()}};
  AddScoreJson(pairing.score(), json);
  json["pentanomial"] = pairing.pentanomial();
  AddEstimateJson(pairing.has_estimate() ? &pairing.estimate() : nullptr, json);
  return json;
}

Json EngineJson(const v1::Engine& engine) {
  Json settings = Json::object();
  for (const v1::Setting& setting : engine.settings())
    settings[setting.name()] = NumberOrText(setting.value());
  const v1::Limits& limits = engine.limits();
  const v1::Bundle& bundle = engine.program().bundle();
  Json files = Json::array();
  for (const v1::PinnedFile* file : ListedFiles(engine.program()))
    files.push_back({{"path", file->path()}, {"sha256", file->sha256()}});
  Json variables = Json::object();
  for (const std::string& entry : engine.program().environment()) {
    const size_t sign = entry.find('=');
    variables[entry.substr(0, sign)] =
        OrNull(!engine.program().environment_is_hidden(), entry.substr(sign + 1));
  }
  const bool is_commit = !bundle.commit().empty() && !bundle.worktree();
  return {{"name", engine.name()},
          {"version", engine.version()},
          {"builtin", OrNull(std::string_view(engine.builtin().name()))},
          {"signature", OrNull(std::string_view(engine.builtin().signature()))},
          {"program", OrNull(std::string_view(engine.program().file().path()))},
          {"sha256", OrNull(std::string_view(engine.program().file().sha256()))},
          {"files", files},
          {"env", variables},
          {"commit", OrNull(is_commit, bundle.commit())},
          {"subject", OrNull(is_commit && !bundle.subject().empty(), bundle.subject())},
          {"worktree", bundle.worktree()},
          {"depth", OrNull(limits.depth() > 0, limits.depth())},
          {"nodes", OrNull(limits.nodes() > 0, limits.nodes())},
          {"movetime", OrNull(limits.has_move_time(), Seconds(FromWire(limits.move_time())))},
          {"tc", OrNull(limits.has_time_control(), FromWire(limits.time_control()).Text())},
          {"settings", settings}};
}

void AddSpeedJson(const v1::SpeedReport& report, Json& json) {
  json["depths"] = Json::array();
  for (const v1::DepthSpeed& row : report.depths()) {
    json["depths"].push_back({{"engine", row.engine()},
                              {"cpu", row.cpu()},
                              {"depth", row.depth()},
                              {"samples", row.samples()},
                              {"cut_off", row.cut_off()},
                              {"nodes", OrNull(row.has_nodes(), row.nodes())},
                              {"seconds", OrNull(row.has_seconds(), row.seconds())},
                              {"nps", OrNull(row.has_nps(), row.nps())},
                              {"branching", OrNull(row.has_branching(), row.branching())},
                              {"ratio", OrNull(row.has_ratio(), row.ratio())},
                              {"ratio_error", OrNull(row.has_ratio_error(), row.ratio_error())}});
  }
  json["summaries"] = Json::array();
  for (const v1::EngineSpeed& row : report.engines()) {
    json["summaries"].push_back(
        {{"engine", row.engine()},
         {"cpu", row.cpu()},
         {"samples", row.samples()},
         {"budget_depth", OrNull(row.has_budget_depth(), row.budget_depth())},
         {"depth", OrNull(row.has_depth(), row.depth())},
         {"ratio", OrNull(row.has_ratio(), row.ratio())},
         {"ratio_error", OrNull(row.has_ratio_error(), row.ratio_error())},
         {"nodes_changed", OrNull(row.has_nodes_changed(), row.nodes_changed())},
         {"verdict", OrNull(std::string_view(VerdictName(row.verdict())))}});
  }
}

void AddEndingsJson(const auto& report, Json& json) {
  json["endings"] =
      std::map<std::string, uint64_t>(report.endings().begin(), report.endings().end());
  AddScoreJson(report.first_mover(), json["first_mover"]);
}

void AddSelfPlayJson(const v1::SelfPlayReport& report, Json& json) {
  json.update({{"positions", report.positions()}, {"repeats", report.repeats()}});
  if (!report.has_engine()) return;
  AddEndingsJson(report, json);
  const Json engine = StandingJson(report.engine());
  for (const char* key :
       {"forfeits", "nps", "searches_too_short", "mean_depth", "seconds_per_move"})
    json[key] = engine[key];
}

void AddTuneJson(const v1::Job& job, Json& json) {
  const v1::TuneReport& report = job.tune();
  const TuningResult result = ResultOfTuning(job);
  json.update({{"lag", job.spec().tune().lag()},
               {"tuned_engine", result.engine},
               {"sprt_command", result.confirming_command},
               {"path_pairs", report.path_pairs()}});
  for (int i = 0; i < report.parameters_size(); ++i) {
    const v1::TuneParameter& given = job.spec().tune().parameters(i);
    const v1::TunedParameter& tuned = report.parameters(i);
    json["parameters"].push_back({{"name", tuned.name()},
                                  {"min", given.min()},
                                  {"max", given.max()},
                                  {"start", given.start()},
                                  {"c_end", given.c_end()},
                                  {"r_end", given.r_end()},
                                  {"value", tuned.value()},
                                  {"path", tuned.path()}});
  }
}

void AddFleetJson(const v1::Job& job, Json& json) {
  const v1::Placement& placement = job.spec().placement();
  const v1::Incidents& incidents = job.incidents();
  const auto& discarded = incidents.discarded_units();
  json.update(
      {{"priority", placement.priority()},
       {"share", placement.share()},
       {"require", std::vector(placement.labels().begin(), placement.labels().end())},
       {"revoked_attempts", incidents.revoked_attempts()},
       {"verified_units", incidents.verified_units()},
       {"mismatched_units", incidents.mismatched_units()},
       {"discarded_units", std::map<std::string, uint64_t>(discarded.begin(), discarded.end())},
       {"excluded_workers", Json::array()},
       {"flagged_workers", Json::array()}});
  for (const auto& [name, cause] : std::map<std::string, std::string>(
           incidents.exclusions().begin(), incidents.exclusions().end())) {
    json["excluded_workers"].push_back({{"name", name}, {"cause", cause}});
  }
  for (const v1::FlaggedWorker& worker : job.flagged_workers())
    json["flagged_workers"].push_back({{"name", worker.name()}, {"cause", worker.cause()}});
}

}  // namespace

void AddSprtJson(const v1::Sprt& sprt, const v1::SprtReport& report, Json& json) {
  json.update({{"model", ModelName(sprt)},
               {"elo0", sprt.elo0()},
               {"elo1", sprt.elo1()},
               {"alpha", sprt.alpha()},
               {"beta", sprt.beta()},
               {"llr", report.llr()},
               {"lower_bound", report.lower_bound()},
               {"upper_bound", report.upper_bound()},
               {"pairs", report.pairs()},
               {"games_left", OrNull(report.has_games_left(), report.games_left())}});
}

Json RulesJson(const google::protobuf::Map<std::string, std::string>& rules) {
  Json json = Json::object();
  for (const auto& [name, value] : std::map<std::string, std::string>(rules.begin(), rules.end())) {
    json[name] = NumberOrText(value);
  }
  return json;
}

void AddEstimateJson(const v1::EloEstimate* estimate, Json& json) {
  const v1::EloEstimate& figures =
      estimate != nullptr ? *estimate : v1::EloEstimate::default_instance();
  const bool known = estimate != nullptr && !figures.all_pairs_alike();
  json["elo"] = OrNull(known, figures.elo());
  json["elo_error"] = OrNull(known, figures.elo_error());
  json["nelo"] = OrNull(known, figures.nelo());
  json["nelo_error"] = OrNull(known, figures.nelo_error());
  json["los"] = OrNull(known, figures.los());
  json["all_pairs_alike"] = figures.all_pairs_alike();
  json["elo_min"] = OrNull(figures.has_elo_min(), figures.elo_min());
  json["elo_max"] = OrNull(figures.has_elo_max(), figures.elo_max());
}

void AddTournamentJson(const v1::TournamentReport& report, Json& json) {
  json["standings"] = Json::array();
  for (const v1::Standing& standing : report.standings())
    json["standings"].push_back(StandingJson(standing));
  json["pairings"] = Json::array();
  for (const v1::Pairing& pairing : report.pairings())
    json["pairings"].push_back(PairingJson(pairing));
  AddEndingsJson(report, json);
  json["repeats"] = report.repeats();
}

Json JobJson(const v1::Job& job) {
  const v1::JobSpec& spec = job.spec();
  Json json = {{"id", job.id()},
               {"state", StateName(job.state())},
               {"kind", KindName(spec)},
               {"name", OrNull(std::string_view(spec.name()))},
               {"created", TimeText(job.create_time())},
               {"game", spec.game()},
               {"rules", RulesJson(spec.rules())},
               {"seed", spec.seed()},
               {"games", job.games()},
               {"planned_games", job.planned_games()},
               {"error", OrNull(std::string_view(job.error()))},
               {"waiting", OrNull(std::string_view(job.waiting()))},
               {"warnings", std::vector(job.warnings().begin(), job.warnings().end())},
               {"notes", std::vector(job.notes().begin(), job.notes().end())}};
  json["engines"] = Json::array();
  for (const v1::Engine& engine : spec.engines()) json["engines"].push_back(EngineJson(engine));
  json["verdict"] = OrNull(std::string_view(VerdictName(job.verdict())));
  AddFleetJson(job, json);
  if (job.has_tournament()) AddTournamentJson(job.tournament(), json);
  if (job.has_sprt()) AddSprtJson(spec.sprt(), job.sprt(), json);
  if (job.sprt().has_match()) {
    AddTournamentJson(job.sprt().match(), json);
    json.update({{"path_pairs", job.sprt().path_pairs()}, {"llr_path", job.sprt().llr_path()}});
  }
  if (spec.has_speed()) json["samples"] = job.units();
  if (job.has_speed()) AddSpeedJson(job.speed(), json);
  if (job.has_selfplay()) AddSelfPlayJson(job.selfplay(), json);
  if (job.has_tune()) AddTuneJson(job, json);
  return json;
}

}  // namespace leitai
