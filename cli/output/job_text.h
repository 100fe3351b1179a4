// Jobs and reports, for people.
#pragma once

#include <string>
#include <vector>

#include "cli/output/document.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// "running", "finished" and so on.
std::string StateName(v1::JobState state);
// "tournament".
std::string KindName(const v1::JobSpec& spec);
// "2026-01-31T12:00:00Z".
std::string TimeText(const google::protobuf::Timestamp& time);

// "passed", "failed" or "inconclusive"; empty if there is none.
std::string VerdictName(v1::Verdict verdict);

Document JobDocument(const v1::Job& job);
std::string JobListText(const std::vector<v1::Job>& jobs);

// `first_side` is what the game calls the side that starts.
void AddTournament(const v1::TournamentReport& report, std::string_view first_side,
                   Document& document);

// Nodes per second, mean depth and time for a move.
std::vector<std::string> PaceCells(const v1::Standing& standing);
inline constexpr const char* kShortSearchesNote =
    "Searches that are too short are mostly overhead, so they give no nodes a second; `leitai "
    "speed` measures that.";
// How games ended, and the first mover's score.
std::string EndingsText(const google::protobuf::Map<std::string, uint64_t>& endings,
                        const v1::Score& first_mover, std::string_view first_side);

void AddSelfPlay(const v1::Job& job, std::string_view first_side, Document& document);
void AddTune(const v1::Job& job, Document& document);

void AddSpeed(const v1::JobSpec& spec, const v1::SpeedReport& report, Document& document);
// What a comparison with the first engine found, in a sentence.
std::string ComparisonText(const v1::JobSpec& spec, const v1::EngineSpeed& row);
std::string SpeedCsv(const v1::SpeedReport& report);

// "normalized Elo [0, 5], alpha 0.05, beta 0.05".
std::string HypothesesText(const v1::Sprt& sprt);
// "LLR 1.20 (-2.94, 2.94) after 310 pairs; " and the hypotheses.
std::string LlrText(const v1::Sprt& sprt, const v1::SprtReport& report);
// "normalized" or "logistic".
std::string_view ModelName(const v1::Sprt& sprt);

// "120 of 300 games", "20 samples".
std::string ExtentText(const v1::Job& job);

// "+12.5 ± 8.1", or the bounds when the estimate is an artefact.
std::string EloText(const v1::EloEstimate& estimate);

}  // namespace leitai
