// The results of games, for programs. Each adds its keys to an object.
#pragma once

#include "job/report/json.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

void AddTournamentJson(const v1::TournamentReport& report, Json& json);
// `estimate` may be null.
void AddEstimateJson(const v1::EloEstimate* estimate, Json& json);
void AddScoreJson(const v1::Score& score, Json& json);

}  // namespace leitai
