#include "job/games/results_json.h"

#include <algorithm>

#include "job/report/json.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

void AddScoreJson(const v1::Score& score, Json& json) {
  json["wins"] = score.wins();
  json["draws"] = score.draws();
  json["losses"] = score.losses();
  const uint64_t games = score.wins() + score.draws() + score.losses();
  json["games"] = games;
  json["score"] =
      OrNull(games > 0, (score.wins() + score.draws() / 2.0) / std::max<uint64_t>(games, 1));
}

void AddEstimateJson(const v1::EloEstimate* estimate, Json& json) {
  json.update(MessageJson(estimate != nullptr ? *estimate : v1::EloEstimate::default_instance()));
  if (estimate != nullptr && !estimate->all_pairs_alike()) return;
  for (const char* key : {"elo", "elo_error", "nelo", "nelo_error", "los"}) json[key] = nullptr;
}

void AddTournamentJson(const v1::TournamentReport& report, Json& json) {
  json.update(MessageJson(report));
  for (int i = 0; i < report.standings_size(); ++i)
    AddScoreJson(report.standings(i).score(), json["standings"][i]);
  for (int i = 0; i < report.pairings_size(); ++i) {
    const v1::Pairing& pairing = report.pairings(i);
    Json& row = json["pairings"][i];
    row.erase("estimate");
    AddScoreJson(pairing.score(), row);
    AddEstimateJson(pairing.has_estimate() ? &pairing.estimate() : nullptr, row);
  }
  AddScoreJson(report.first_mover(), json["first_mover"]);
}

}  // namespace leitai
