// Jobs and reports, for people.
#pragma once

#include <string>
#include <vector>

#include "leitai/v1/control.pb.h"

namespace leitai {

// "running", "finished" and so on.
std::string StateName(v1::JobState state);
// "tournament".
std::string KindName(const v1::JobSpec& spec);
// "2026-01-31T12:00:00Z".
std::string TimeText(const google::protobuf::Timestamp& time);

std::string JobText(const v1::Job& job);
std::string JobListText(const std::vector<v1::Job>& jobs);

// `first_side` is what the game calls the side that starts.
std::string TournamentText(const v1::TournamentReport& report, std::string_view first_side);

// "+12.5 ± 8.1", or the bounds when the estimate is an artefact.
std::string EloText(const v1::EloEstimate& estimate);

}  // namespace leitai
