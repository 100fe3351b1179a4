// Jobs and reports, for programs. docs/json.md lists every key, and none may change its meaning.
#pragma once

#include "cli/output/print.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

Json JobJson(const v1::Job& job);

// Each adds its keys to an object.
void AddTournamentJson(const v1::TournamentReport& report, Json& json);
void AddSprtJson(const v1::Sprt& sprt, const v1::SprtReport& report, Json& json);
// `estimate` may be null.
void AddEstimateJson(const v1::EloEstimate* estimate, Json& json);

// The options of a game's rules, with numbers as numbers.
Json RulesJson(const google::protobuf::Map<std::string, std::string>& rules);

}  // namespace leitai
